package heddle.driver;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.api.Statistics;
import heddle.api.Target;
import heddle.clang.FrontEnd;
import heddle.clang.Problem;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.directives.Construct;
import heddle.directives.Constructs;
import heddle.edit.Erasure;
import heddle.edit.Stripped;
import heddle.edit.TrailingBraces;
import heddle.emit.Dialect;
import heddle.emit.Emitter;
import heddle.ir.Global;
import heddle.ir.Unit;
import heddle.syntax.Directive;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.syntax.Variable;
import heddle.translate.Aim;
import heddle.translate.Facts;
import heddle.translate.Translated;
import heddle.translate.Translator;
import heddle.verdict.Finding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Translates one compiled file. Its loops are analysed as if it had no directives; the translator
 * then decides what becomes of those, and the {@link Driver} plans the loops that it is offered.
 */
final class Translating {
  private final Path path;
  private final Options options;
  private final List<Driver.View> views;
  private final Unit unit;
  private final SourceText input;
  private final Stripped stripped;
  private final TrailingBraces braces;
  private final Optional<HmppReading> hmpp;
  private final Departure departure;

  /** {@code stripped} is what was compiled, and has the offsets of the spaced input. */
  Translating(
      Path path, Options options, List<Driver.View> views, SourceText input, Stripped stripped) {
    this.path = path;
    this.options = options;
    Driver.View first = views.get(0);
    this.hmpp =
        Optional.of(first.unit())
            .filter(own -> HmppReading.isNeeded(own.syntax()))
            .map(
                own ->
                    HmppReading.of(
                        first.translation(),
                        Backend.of(options).analysisFlags(first.flags()),
                        own));
    this.departure =
        hmpp.map(own -> Departure.of(first.unit().syntax(), own.text())).orElse(Departure.NONE);
    this.views = departure.happens() ? changed(views, Departure::withoutHmpp) : views;
    this.unit = this.views.get(0).unit();
    this.input = input;
    this.stripped = stripped;
    this.braces = TrailingBraces.of(input);
  }

  FileResult translate(List<String> remarks, int threads) {
    Constructs tree = Constructs.of(unit.syntax());
    String errors =
        Stream.concat(
                tree.mistakes().stream().map(this::describe),
                hmpp.stream().flatMap(own -> own.errors(this::describe).lines()))
            .collect(joining("\n"));
    if (!errors.isEmpty()) {
      return FileResult.failed(path, input.bytes(), Failure.badInput(errors));
    }
    Translator translator = new Translator(tree, factsOf(tree, threads), aimOf(options.target()));
    Translated translated = translator.translate(options::selects, Map.of());
    Map<Integer, String> faults = faultsOf(translated);
    if (!faults.isEmpty()) {
      translated = translator.translate(options::selects, faults);
    }
    FileResult planned = plan(translated, threads);
    // Only writing a kernel shows that CUDA can't have it, and its threads are better than nothing.
    Map<Integer, String> losses = lossesOf(translated, planned);
    if (!losses.isEmpty()) {
      faults.putAll(losses);
      translated = translator.translate(options::selects, faults);
      planned = plan(translated, threads);
    }
    return finish(translated, planned, remarks);
  }

  private Map<Integer, String> lossesOf(Translated translated, FileResult planned) {
    List<Range> ranges = planned.instrumentation().loops();
    return options.target() != Target.CUDA
        ? Map.of()
        : translated.losses(
            range ->
                Optional.of(ranges.indexOf(range))
                    .filter(at -> at >= 0)
                    .flatMap(at -> planned.loops().get(at).reason())
                    .filter(why -> why.code().equals(Cause.NOT_ON_DEVICE.code()))
                    .map(why -> why.message()));
  }

  private String describe(Constructs.Mistake mistake) {
    return braces.spaced().placed(stripped.inputOffset(mistake.offset()), mistake.message());
  }

  private static Aim aimOf(Target target) {
    return switch (target) {
      case OPENMP -> Aim.THREADS;
      case OPENMP_GPU -> Aim.OPENMP_DEVICE;
      case OPENACC -> Aim.OPENACC;
      case CUDA -> Aim.CUDA;
      case API -> Aim.API;
      case PGI -> Aim.PGI;
      case CODELET -> throw new IllegalArgumentException("codelets have a stage of their own");
    };
  }

  private Facts factsOf(Constructs tree, int threads) {
    if (tree.roots().isEmpty()) {
      return new Facts(unit, List.of(), List.of(), Map.of());
    }
    List<Range> all = tree.all().map(Construct::directive).toList();
    Unit bare = without(unit, all, all, Translator.offeredBy(tree, unit));
    Options eager = options.toBuilder().minWork(0).functions(List.of()).build();
    List<Meaning> meanings =
        new FileAnalysis(bare, eager, Backend.of(eager).profile(), threads).meanings();
    Dialect dialect = Backend.of(eager).dialect();
    Map<Integer, Reason> reasons = new TreeMap<>();
    for (Outcome each : meanings.stream().flatMap(own -> own.outcomes().stream()).toList()) {
      each.finding()
          .flatMap(Finding::reason)
          .or(each::left)
          .ifPresent(why -> reasons.put(each.loop().range().start(), why));
    }
    return new Facts(
        unit,
        meanings.stream()
            .flatMap(meaning -> meaning.outcomes().stream())
            .flatMap(outcome -> outcome.finding().stream())
            .toList(),
        meanings.stream()
            .flatMap(meaning -> meaning.regions().stream())
            .filter(dialect::canSpell)
            .toList(),
        reasons);
  }

  /** A unit whose text lacks some directives, and whose syntax lacks some of those. */
  private Unit without(
      Unit unit, List<Range> erased, List<Range> forgotten, ImmutableSet<Integer> offered) {
    List<Directive> lines =
        unit.syntax().directives().stream()
            .filter(line -> forgotten.stream().noneMatch(range -> range.contains(line.range())))
            .toList();
    List<Range> pragmas =
        unit.syntax().directives().stream()
            .filter(line -> !line.tokens().isEmpty() && line.alone())
            .map(Directive::range)
            .filter(line -> erased.stream().anyMatch(range -> range.contains(line)))
            .distinct()
            .toList();
    List<Variable> shared =
        unit.syntax().directives().stream()
            .filter(line -> pragmas.contains(line.range()))
            .filter(line -> line.tokens().stream().anyMatch(token -> token.is("threadprivate")))
            .flatMap(line -> line.tokens().stream())
            .flatMap(token -> token.variable().stream())
            .toList();
    Unit bare =
        new Unit(
            Erasure.blanked(unit.source(), pragmas),
            unit.syntax().forTranslation(lines, offered),
            unit.routines(),
            ImmutableMap.copyOf(
                Maps.transformValues(unit.globals(), own -> sharedIfIn(shared, own))),
            unit.symbols(),
            unit.linkage(),
            unit.part());
    // No new directive takes the place of one that CUDA forgets, so its function has one thread.
    return options.target() == Target.CUDA ? bare.replacingItsOwn() : bare;
  }

  /** A variable whose {@code threadprivate} goes has one copy. */
  private static Global sharedIfIn(List<Variable> shared, Global global) {
    return global.variable().filter(shared::contains).isEmpty()
        ? global
        : new Global(
            global.name(),
            global.constant(),
            false,
            global.variable(),
            global.internal(),
            global.contents());
  }

  /** Why the new directives of some families don't compile. */
  private Map<Integer, String> faultsOf(Translated translated) {
    Map<Integer, Translated> families = translated.byFamily();
    Map<Integer, String> faults = new TreeMap<>();
    if (translated.directives() > 0 && problemOf(translated).isPresent()) {
      families.forEach(
          (offset, one) ->
              problemOf(one)
                  .ifPresent(
                      error ->
                          faults.put(offset, "its translation doesn't compile (" + error + ")")));
    }
    return faults;
  }

  private Optional<String> problemOf(Translated translated) {
    Backend backend = Backend.of(options);
    List<Range> all = Constructs.of(unit.syntax()).all().map(Construct::directive).toList();
    Unit bare = without(unit, all, all, ImmutableSet.of());
    byte[] text =
        Erasure.finished(
            new Emitter(bare, backend.dialect())
                .render(List.of(), translated.insertions(List.of())),
            false);
    Driver.View view = views.get(0);
    return FrontEnd.check(view.translation().with(text), backend.checkFlags(view.flags())).stream()
        .map(Problem::message)
        .findFirst();
  }

  /** Views that share a unit share its changed form. */
  private static List<Driver.View> changed(List<Driver.View> views, UnaryOperator<Unit> change) {
    IdentityHashMap<Unit, Unit> units = new IdentityHashMap<>();
    return views.stream()
        .map(
            view ->
                new Driver.View(
                    view.translation(), view.flags(), units.computeIfAbsent(view.unit(), change)))
        .toList();
  }

  private boolean isNested(Translated translated) {
    return departure.happens() && translated.directives() > 0 && options.target() != Target.OPENMP;
  }

  /**
   * The user has said that these loops are worth it, and owns what takes their directives' place.
   */
  private boolean isAdopted(Translated translated) {
    return translated.changesDirectives() || departure.happens();
  }

  private FileResult plan(Translated translated, int threads) {
    ImmutableSet<Integer> offered =
        ImmutableSet.<Integer>builder()
            .addAll(translated.offered(stripped.annotatedIn(braces.source())))
            .addAll(isNested(translated) ? List.of() : departure.offered())
            .build();
    List<Driver.View> bare =
        changed(views, each -> without(each, translated.erased(), translated.forgotten(), offered));
    Options chosen =
        isAdopted(translated) && options.minWork().isEmpty()
            ? options.toBuilder().minWork(0).build()
            : options;
    // nvcc adds parentheses to `x = x + 1`, and the host's compiler then rejects it as an atomic.
    if (options.target() == Target.CUDA && translated.keepsAnAtomic()) {
      chosen = chosen.toBuilder().keepsName(true).build();
    }
    Driver driver = new Driver(path, chosen, Backend.of(chosen), bare);
    return driver.annotate(
        braces.spaced(),
        stripped,
        List.of(),
        threads,
        regions ->
            Stream.concat(
                    braces.indents(stripped).stream(), translated.insertions(regions).stream())
                .toList());
  }

  private FileResult finish(Translated translated, FileResult planned, List<String> remarks) {
    List<Range> ranges = planned.instrumentation().loops();
    List<LoopResult> loops =
        Streams.zip(
                planned.loops().stream(),
                ranges.stream(),
                (loop, range) -> withDirectives(loop, range, translated.annotated()))
            .toList();
    List<String> notes = new ArrayList<>(remarks);
    if (options.target() == Target.CUDA) {
      notes.addAll(planned.notes());
      if ((planned.isCuda() || planned.kernels().isPresent()) && translated.needsOpenMp()) {
        notes.add("it still uses OpenMP, so give nvcc -Xcompiler -fopenmp");
      }
    }
    if (isNested(translated)) {
      notes.add("the loops of its codelets stay serial, as its other kernels may call them");
    }
    departure
        .firstTransfer()
        .ifPresent(
            first ->
                notes.add(
                    "line "
                        + braces.spaced().line(stripped.inputOffset(first.start()))
                        + ": HMPP's own transfers are dropped, and each call moves what it needs"));
    for (Translated.Remark remark :
        translated.remarks(range -> whySerial(loops, ranges.indexOf(range)))) {
      notes.add(
          "line "
              + braces.spaced().line(stripped.inputOffset(remark.offset()))
              + ": "
              + remark.text());
    }
    Statistics counts = planned.statistics();
    return FileResult.annotated(
            path,
            input.bytes(),
            Erasure.finished(planned.output(), isAdopted(translated)),
            notes,
            loops,
            new Statistics(
                counts.accessesSeen(),
                counts.accessesBounded(),
                counts.directivesInserted() + translated.directives(),
                counts.guardsInserted()))
        .withCuda(planned.isCuda(), planned.kernels());
  }

  private static Optional<String> whySerial(List<LoopResult> loops, int index) {
    return Optional.of(index)
        .filter(at -> at >= 0)
        .map(loops::get)
        .filter(loop -> loop.action() == LoopResult.Action.LEFT)
        .flatMap(loop -> loop.reason().map(why -> why.message() + witnessOf(loop)));
  }

  private static String witnessOf(LoopResult loop) {
    return loop.reason().filter(why -> why.code().equals(Cause.DEPENDENCE.code())).isPresent()
            && !loop.notes().isEmpty()
        ? " (" + loop.notes().get(0) + ")"
        : "";
  }

  /** A loop that keeps a directive on the user's word keeps its verdict, and says so. */
  private static LoopResult withDirectives(LoopResult loop, Range range, List<Range> annotated) {
    if (annotated.stream().noneMatch(each -> each.contains(range))) {
      return loop;
    }
    boolean own = annotated.stream().filter(each -> each.contains(range)).allMatch(range::equals);
    boolean proved = loop.verdict() == LoopResult.Verdict.PARALLEL;
    boolean parallel = proved || loop.verdict() == LoopResult.Verdict.GUARDED;
    return new LoopResult(
        loop.line(),
        loop.column(),
        loop.function(),
        loop.verdict(),
        own ? LoopResult.Action.ANNOTATED : LoopResult.Action.ENCLOSED,
        loop.reason().filter(any -> !parallel),
        parallel ? List.of() : loop.places(),
        parallel ? List.of() : loop.notes(),
        loop.conditions(),
        loop.clauses(),
        loop.bounds(),
        loop.accessesSeen(),
        loop.accessesBounded(),
        loop.internalFault(),
        annotated.contains(range) && !proved
            ? Stream.concat(loop.assumed().stream(), Stream.of("its directive is right")).toList()
            : loop.assumed(),
        loop.transfers(),
        loop.restructured());
  }
}
