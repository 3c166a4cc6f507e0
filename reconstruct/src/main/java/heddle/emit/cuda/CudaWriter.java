package heddle.emit.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.edit.Code;
import heddle.edit.Erasure;
import heddle.edit.Insertion;
import heddle.edit.Layout;
import heddle.emit.Emitter;
import heddle.ir.Unit;
import heddle.plan.Profile;
import heddle.plan.Region;
import heddle.plan.Transfer;
import heddle.plan.Tuning;
import heddle.syntax.Closure;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceText;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a file's regions as CUDA, in one of the two forms. */
public final class CudaWriter {
  /** The test for the flag without which a device can't call {@code std::min} and its kin. */
  public static final String RELAXED = "__CUDACC_RELAXED_CONSTEXPR__";

  /** Where the kernels go. */
  public enum Form {
    /** Into the user's file, before their functions. */
    WHOLE,
    /** The same, and the file keeps the names that C gives the linker. */
    WHOLE_WITH_C_LINKAGE,
    /** Into a file beside it. */
    SPLIT
  }

  /** The user's file, and that of the kernels if they are apart. */
  @SuppressWarnings("ArrayRecordComponent") // It is only passed on, and never compared.
  public record Output(byte[] source, Optional<byte[]> kernels) {}

  private record Prepared(Region region, List<Launcher> launchers, Set<String> pitched) {}

  private final Unit unit;
  private final Layout layout;
  private final Conditionals conditionals;
  private final Profile profile;
  private final Form form;
  private final Map<String, Closure> closures;
  private final String hash;

  /** Whether it has launches of its own. A new file of kernels would replace the one they need. */
  private final boolean translated;

  private final Set<String> names = new HashSet<>();
  private final Map<Region, Prepared> prepared = new LinkedHashMap<>();

  /** {@code closures} are those of a {@link Sketch}, with the offsets of the unit. */
  public CudaWriter(Unit unit, Profile profile, Form form, Map<String, Closure> closures) {
    this.unit = unit;
    this.layout = Layout.of(unit.source());
    this.conditionals = new Conditionals(unit);
    this.profile = profile;
    this.form = form;
    this.closures = closures;
    String text =
        CharMatcher.whitespace().removeFrom(new String(unit.source().bytes(), ISO_8859_1));
    this.hash = Hashing.sha256().hashString(text, ISO_8859_1).toString().substring(0, 6);
    this.translated =
        unit.routines().values().stream()
            .flatMap(routine -> routine.blocks().stream())
            .flatMap(block -> block.instructions().stream())
            .anyMatch(step -> step.callee().equals("heddle_begin"));
  }

  /** Makes a region ready for {@link #write}, or refuses it. */
  public void prepare(Region region) throws Refusal {
    if (translated) {
      throw refusal("in a file that `translate` has given kernels, another loop");
    }
    List<Outlined> kernels = Outlined.allOf(region, new Bodies(unit, profile.tunes(Tuning.UNROLL)));
    List<Closure> needs = new ArrayList<>();
    for (Outlined kernel : kernels) {
      needs.add(checked(closures.get(kernel.mark()), region));
    }
    // The syntax doesn't show a destructor's call, or all that a template's instance calls.
    for (Range callee :
        form == Form.SPLIT || kernels.isEmpty() ? List.<Range>of() : region.callees()) {
      if (needs.stream().flatMap(each -> each.callees().stream()).noneMatch(callee::contains)) {
        throw refusal("a call that its text doesn't spell out");
      }
    }
    checkNoMemberInLambda(region);
    Set<String> pitched = pitchedIn(region, needs);
    Signature.Setting setting =
        new Signature.Setting(
            form == Form.SPLIT, region.transfers(), pitched, profile.tunes(Tuning.READ_ONLY));
    String function =
        unit.syntax().functions().stream()
            .filter(each -> each.range().contains(region.range()))
            .map(SourceFunction::name)
            .findFirst()
            .orElseThrow();
    List<Launcher> launchers = new ArrayList<>();
    for (int i = 0; i < kernels.size(); i++) {
      Outlined kernel = kernels.get(i);
      int line = unit.source().line(kernel.text().orElse(region.range()).start());
      launchers.add(
          new Launcher(
              nameFor(function, line),
              "From " + function + ", line " + line + ".",
              kernel,
              needs.get(i),
              new Signature(kernel, needs.get(i), setting)));
    }
    boolean relaxed = needs.stream().anyMatch(Closure::callsConstexpr);
    if (relaxed && (region.isGuest() || !region.residence().guests().isEmpty())) {
      throw refusal("with data that stays across calls, a `constexpr` function of the library");
    }
    prepared.put(
        region,
        new Prepared(
            relaxed ? region.forBuilds(Expression.of("defined(" + RELAXED + ")")) : region,
            launchers,
            pitched));
  }

  private Closure checked(@Nullable Closure closure, Region region) throws Refusal {
    if (closure == null) {
      throw refusal("code that only some builds compile");
    }
    Optional<String> obstacle =
        closure
            .obstacle()
            .or(form == Form.SPLIT ? closure.extract()::obstacle : closure::unmarkable);
    if (obstacle.isPresent()) {
      throw refusal(obstacle.get());
    }
    if (form != Form.SPLIT
        && conditionals.definesIn(new Range(closure.home(), region.range().start()))) {
      throw refusal("a macro that its function defines");
    }
    return closure;
  }

  /** In a lambda, nvcc turns {@code this} under {@code sizeof} or {@code __typeof__} into 0. */
  private void checkNoMemberInLambda(Region region) throws Refusal {
    if (unit.syntax().functions().stream()
            .anyMatch(each -> each.range().contains(region.range()) && !each.outerOwner().isEmpty())
        && Streams.concat(
                new Statement.Block(region.setup()).lines("").stream(),
                new Statement.Block(region.rewrite().before()).lines("").stream(),
                region.guard().stream().map(Expression::print),
                region.transfers().stream().map(Transfer::print))
            .anyMatch(text -> Conditionals.wordsOf(text).contains("this"))) {
      throw refusal("for nvcc, a member in a lambda");
    }
  }

  private static Refusal refusal(String what) {
    return new Refusal(Cause.NOT_ON_DEVICE.at(-1, what));
  }

  /** The linker sees a launcher in a file of its own, and then also that the file is stale. */
  private String nameFor(String function, int line) {
    String word =
        CharMatcher.forPredicate(Character::isLetterOrDigit)
            .negate()
            .trimAndCollapseFrom(function, '_');
    String stem = "heddle_" + (form == Form.SPLIT ? hash + "_" : "") + word + "_" + line;
    String name = stem;
    for (int number = 2; !names.add(name); number++) {
      name = stem + "_" + number;
    }
    return name;
  }

  /** Only the region's own kernels may see a padded array, and only through both its subscripts. */
  private Set<String> pitchedIn(Region region, List<Closure> needs) {
    if (!profile.tunes(Tuning.PITCH)
        || region.isGuest()
        || !region.residence().guests().isEmpty()) {
      return Set.of();
    }
    return region.transfers().stream()
        .filter(transfer -> transfer.section().isPresent())
        .map(Transfer::name)
        .filter(
            name ->
                region.residence().updates().stream()
                    .noneMatch(
                        update ->
                            Conditionals.wordsOf(update.data().name())
                                .contains(Signature.unqualified(name))))
        .filter(
            name -> {
              List<Closure.Capture> all =
                  needs.stream()
                      .flatMap(closure -> closure.captures().stream())
                      .filter(capture -> capture.name().equals(Signature.unqualified(name)))
                      .toList();
              return !all.isEmpty() && all.stream().allMatch(CudaWriter::gainsByPadding);
            })
        .collect(toSet());
  }

  private static boolean gainsByPadding(Closure.Capture array) {
    if (array.rank() != 2 || array.use() != Closure.Use.ELEMENTS || !array.number()) {
      return false;
    }
    long bytes = array.rows().get(0) * array.elementBytes();
    return bytes < 0 || (bytes >= 1024 && (bytes % 32 != 0 || bytes % 2048 == 0));
  }

  /** Whether some region runs on a device only in builds that pass {@link #RELAXED}. */
  public boolean needsRelaxed(List<Region> regions) {
    return launchersOf(regions).stream().anyMatch(each -> each.closure().callsConstexpr());
  }

  /** The files for some regions. Those of the host stay as they are. */
  public Output write(List<Region> regions, List<Insertion> more) {
    HostCode host = new HostCode(layout);
    List<Region> lowered = new ArrayList<>();
    for (Region region : regions) {
      Prepared own = prepared.get(region);
      lowered.add(
          own == null
              ? region
              : host.lower(pinned(own.region()), own.launchers(), pinsOf(region), own.pitched()));
    }
    List<Launcher> launchers = launchersOf(regions);
    List<Insertion> insertions = new ArrayList<>(more);
    Emitter emitter = new Emitter(unit, host);
    if (launchers.isEmpty()) {
      return new Output(emitter.render(lowered, insertions), Optional.empty());
    }
    insertions.addAll(beforeFunctions(regions));
    if (form == Form.SPLIT) {
      String kernels = SideFile.of(launchers, "heddle_" + hash);
      String text =
          new String(
              Erasure.finished(
                  (libraryFor(kernels) + "\n\n" + kernels).getBytes(ISO_8859_1), false),
              ISO_8859_1);
      return new Output(
          emitter.render(lowered, insertions),
          Optional.of(
              new Layout(new SourceText(new byte[0]))
                  .blockAt(0, text)
                  .text()
                  .getBytes(ISO_8859_1)));
    }
    launchers.stream()
        .flatMap(each -> each.closure().callees().stream())
        .distinct()
        .forEach(start -> insertions.add(layout.copyBefore(start, List.of("__host__ __device__"))));
    String library = libraryFor(String.join("\n", Lists.transform(insertions, Insertion::text)));
    if (form == Form.WHOLE_WITH_C_LINKAGE) {
      library += "\n\n#pragma nv_diag_suppress 2949 /* main has no linkage */\nextern \"C\" {";
      int length = unit.source().length();
      int last = new Code(unit.source(), new Range(0, length)).previous(length);
      insertions.add(layout.linesAfter(last + 1, "", List.of("}")));
    }
    return new Output(
        Insertion.apply(
            emitter.render(lowered, insertions),
            List.of(layout.blockAt(unit.source().start(), library))),
        Optional.empty());
  }

  private String libraryFor(String kernels) {
    return Library.usedBy(kernels, profile.tunes(Tuning.SHAPES));
  }

  private List<Launcher> launchersOf(List<Region> regions) {
    return regions.stream()
        .flatMap(region -> Stream.ofNullable(prepared.get(region)))
        .flatMap(own -> own.launchers().stream())
        .toList();
  }

  /**
   * The launchers in a file of their own that a region rests on. A callee can't leave its work to
   * the host while its caller has the data, so the caller tests for both.
   */
  private Stream<Launcher> frozenFor(Region region) {
    return form != Form.SPLIT
        ? Stream.of()
        : Stream.concat(
            prepared.values().stream()
                .filter(own -> own.region().range().equals(region.range()))
                .flatMap(own -> own.launchers().stream()),
            region.residence().guests().stream().flatMap(this::frozenFor));
  }

  private List<String> pinsOf(Region region) {
    return frozenFor(region)
        .flatMap(
            each ->
                Stream.concat(
                    each.closure().extract().pins().stream(), each.signature().pins.stream()))
        .distinct()
        .toList();
  }

  /** The same region, for the builds that have the declarations which its kernels took over. */
  private Region pinned(Region region) {
    List<Range> sources =
        frozenFor(region).flatMap(each -> each.closure().extract().sources().stream()).toList();
    return within(region, conditionals.branchesOf(sources, region.range().start()));
  }

  private static Region within(Region region, List<Expression> tests) {
    List<Expression> known = region.build().map(Expression::conjuncts).orElse(List.of());
    List<Expression> more = tests.stream().distinct().filter(own -> !known.contains(own)).toList();
    return more.isEmpty() ? region : region.forBuilds(Expression.join("&&", more));
  }

  /** The kernels and their launchers, or just the launchers' prototypes. */
  private List<Insertion> beforeFunctions(List<Region> regions) {
    Map<Integer, List<String>> byHome = new TreeMap<>();
    for (Region region : regions) {
      for (Launcher launcher : launchersOf(List.of(region))) {
        List<String> lines =
            byHome.computeIfAbsent(launcher.closure().home(), unused -> new ArrayList<>());
        if (form == Form.SPLIT) {
          launcher.prototype().forEach(line -> lines.add(SourceText.encode(line)));
          continue;
        }
        // The kernel leaves the #if lines that its function has around it.
        Optional<Expression> build =
            within(
                    requireNonNull(prepared.get(region)).region(),
                    conditionals.branchesOf(List.of(region.range()), launcher.closure().home()))
                .build();
        build.ifPresent(test -> lines.add(SourceText.encode("#if " + test.print())));
        lines.addAll(launcher.definitions("static"));
        build.ifPresent(test -> lines.add("#endif"));
        lines.add("");
      }
    }
    List<Insertion> insertions = new ArrayList<>();
    byHome.forEach(
        (home, lines) -> {
          if (form == Form.WHOLE_WITH_C_LINKAGE) {
            lines.add(0, "extern \"C++\" {");
            lines.set(lines.size() - 1, "}");
          }
          insertions.add(layout.copyBefore(layout.aboveComments(home), lines));
        });
    return insertions;
  }
}
