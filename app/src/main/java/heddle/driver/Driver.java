package heddle.driver;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import heddle.api.FileResult;
import heddle.api.Instrumentation;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.api.Statistics;
import heddle.clang.FrontEnd;
import heddle.clang.Problem;
import heddle.clang.Translation;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.directives.Conditionals;
import heddle.directives.Pragmas;
import heddle.edit.Insertion;
import heddle.edit.Stripped;
import heddle.emit.Emitter;
import heddle.emit.cuda.CudaWriter;
import heddle.ir.Unit;
import heddle.plan.NewNest;
import heddle.plan.Region;
import heddle.syntax.Expression;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes one compiled file through the other stages: analyse, plan, emit, and compile again. */
final class Driver {
  private final Path path;
  private final Options options;
  private final Backend backend;
  private final List<View> views;
  private final Unit unit;
  private final Emitter emitter;

  /** The file as one compilation sees it: under one list of flags, and through one includer. */
  record View(Translation translation, List<String> flags, Unit unit) {}

  Driver(Path path, Options options, Backend backend, List<View> views) {
    this.path = path;
    this.options = options;
    this.backend = backend;
    this.views = views;
    this.unit = views.get(0).unit();
    this.emitter = new Emitter(unit, backend.dialect());
  }

  /** {@code more} gives the text that goes in beside that of the chosen regions. */
  FileResult annotate(
      SourceText input,
      Stripped stripped,
      List<String> remarks,
      int threads,
      Function<List<Region>, List<Insertion>> more) {
    List<Unit> units =
        views.stream().map(View::unit).filter(Sets.newIdentityHashSet()::add).toList();
    Agreement agreement =
        new Agreement(
            units,
            units.stream()
                .flatMap(
                    each ->
                        new FileAnalysis(each, options, backend.profile(), threads)
                            .meanings().stream())
                .map(this::withoutForbiddenCalls)
                .map(this::withoutUnspellable)
                .toList(),
            emitter);
    Map<Region, Reason> dropped = new LinkedHashMap<>();
    List<Region> compiled = compiling(agreement.regions(), dropped);
    Optional<CudaStage.Version> cuda =
        backend.profile().outlines()
            ? Optional.of(
                new CudaStage(views.get(0), backend, emitter, compiled).choose(options.keepsName()))
            : Optional.empty();
    cuda.ifPresent(version -> dropped.putAll(version.dropped()));
    List<Region> regions =
        withTheirGuests(cuda.map(CudaStage.Version::regions).orElse(compiled), dropped);
    LoopSummaries summaries =
        new LoopSummaries(
            input, stripped, agreement.meaningsDespite(dropped), backend.profile().device());
    List<LoopResult> loops =
        Streams.zip(
                summaries.results().stream(), summaries.outcomes().stream(), Driver::withAssumed)
            .toList();
    List<Outcome> outermost = summaries.outcomes().stream().filter(Outcome::outermost).toList();
    Statistics statistics =
        new Statistics(
            outermost.stream().mapToInt(LoopResults::accessesSeen).sum(),
            outermost.stream().mapToInt(LoopResults::accessesBounded).sum(),
            regions.stream().mapToInt(this::directivesOf).sum(),
            (int) regions.stream().filter(region -> !region.guard().isEmpty()).count());
    CudaWriter.Output output =
        cuda.map(version -> version.writer().write(regions, more.apply(regions)))
            .orElseGet(
                () ->
                    new CudaWriter.Output(
                        emitter.render(spelledForHeader(regions), more.apply(regions)),
                        Optional.empty()));
    boolean launches = cuda.isPresent() && regions.stream().anyMatch(Region::usesDevice);
    List<String> notes = new ArrayList<>(remarks);
    notes.addAll(notes(regions));
    cuda.filter(any -> launches).ifPresent(version -> notes.addAll(version.notesOn(regions)));
    return FileResult.annotated(path, input.bytes(), output.source(), notes, loops, statistics)
        .withCuda(launches && output.kernels().isEmpty(), output.kernels())
        .with(
            new Instrumentation(
                regions.isEmpty() ? new byte[0] : emitter.renderCounting(spelledForHeader(regions)),
                summaries.outcomes().stream().map(each -> each.loop().range()).toList()));
  }

  private int directivesOf(Region region) {
    return emitter.pragmasOf(region).size()
        + (int) region.rewrite().nest().stream().flatMap(NewNest::directives).count();
  }

  private Meaning withoutUnspellable(Meaning meaning) {
    if (backend.profile().outlines() && unit.syntax().header()) {
      return meaning.without(
          Region::usesDevice, Cause.NOT_ON_DEVICE.at(-1, "under CUDA, the loop of a header"));
    }
    return meaning.without(
        region -> !backend.dialect().canSpell(region),
        new Reason(
            Cause.NOT_ON_DEVICE,
            "this dialect can't express the atomics or the transfers that it needs",
            List.of()));
  }

  private static LoopResult withAssumed(LoopResult loop, Outcome outcome) {
    return outcome
        .finding()
        .filter(finding -> finding.reason().isEmpty())
        .map(finding -> loop.assuming(finding.study().stated().used()))
        .orElse(loop);
  }

  private Meaning withoutForbiddenCalls(Meaning meaning) {
    boolean inline =
        meaning.function().loops().stream()
            .anyMatch(loop -> loop.is(SourceLoop.Trait.IN_EXTERNAL_INLINE));
    return meaning.without(
        region -> inline && emitter.callsStatics(region),
        new Reason(
            Cause.NO_GUARD,
            "its guard calls a static function, which an `inline` one that isn't `static` may not",
            List.of()));
  }

  /** The regions with which the file still compiles, found by halving. */
  private List<Region> compiling(List<Region> regions, Map<Region, Reason> dropped) {
    List<Problem> problems = regions.isEmpty() ? List.of() : problemsWith(regions);
    if (problems.isEmpty()) {
      return regions;
    }
    if (regions.size() == 1) {
      String error = problems.get(0).message();
      dropped.put(
          regions.get(0),
          error.startsWith(Emitter.MACRO_ERROR)
              ? Cause.MACRO_IN_DIRECTIVE.at(-1, error.substring(Emitter.MACRO_ERROR.length()))
              : Cause.INTERNAL_FAULT.at(-1, "its directive doesn't compile: " + error));
      return List.of();
    }
    int half = regions.size() / 2;
    return Stream.concat(
            compiling(regions.subList(0, half), dropped).stream(),
            compiling(regions.subList(half, regions.size()), dropped).stream())
        .toList();
  }

  /** A region that keeps data on a device for its callees is wrong unless theirs are all kept. */
  private List<Region> withTheirGuests(List<Region> regions, Map<Region, Reason> dropped) {
    Predicate<Region> kept =
        guest ->
            regions.stream()
                .filter(each -> each.range().equals(guest.range()))
                .anyMatch(each -> emitter.textOf(each).equals(emitter.textOf(guest)));
    List<Region> rest = new ArrayList<>();
    for (Region region : regions) {
      if (region.residence().guests().stream().allMatch(kept)) {
        rest.add(region);
      } else {
        dropped.put(region, Cause.NOT_ON_DEVICE.at(-1, "a call of loops that stay on the host"));
      }
    }
    return rest.size() == regions.size() ? rest : withTheirGuests(rest, dropped);
  }

  private List<Problem> problemsWith(List<Region> regions) {
    byte[] text = emitter.renderForCheck(spelledForHeader(regions));
    return views.stream()
        .map(
            view ->
                FrontEnd.check(
                    view.translation().with(text),
                    backend.checkFlags(view.flags()),
                    emitter.leadingHeaders()))
        .filter(problems -> !problems.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** C may include a {@code .h} that only C++ was seen to, and has no qualified names. */
  private List<Region> spelledForHeader(List<Region> regions) {
    if (!unit.syntax().header() || !path.toString().endsWith(".h")) {
      return regions;
    }
    return regions.stream()
        .map(
            region ->
                region.instances().isEmpty()
                        && emitter.textOf(region).stream()
                            .anyMatch(each -> each.text().contains("::"))
                    ? region.forBuilds(Expression.of("defined(__cplusplus)"))
                    : region)
        .toList();
  }

  private List<String> notes(List<Region> regions) {
    boolean wakes =
        new Pragmas(unit.syntax()).hasDialect(backend.word())
            || new Conditionals(unit).tests(backend.macro());
    List<String> notes = new ArrayList<>();
    regions.stream()
        .filter(Region::isRunOfCalls)
        .forEach(region -> LoopResults.describeSpared(region.residence().spared(), notes));
    if (!regions.isEmpty() && wakes) {
      notes.add(
          "building with "
              + backend.name()
              + " also switches on the directives and the `"
              + backend.macro()
              + "` code that this file already has");
    }
    return notes;
  }
}
