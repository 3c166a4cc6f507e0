package heddle.driver;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.api.Options;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.directives.Pragmas;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Nests;
import heddle.loops.Site;
import heddle.plan.Plan;
import heddle.plan.Planner;
import heddle.plan.Profile;
import heddle.plan.Region;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.verdict.Finding;
import heddle.verdict.Subject;
import heddle.z3.Z3Solver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The verdicts and the plan of every function of a file. A fault costs one loop. */
final class FileAnalysis {
  private final Unit unit;
  private final Options options;
  private final Profile profile;
  private final Pragmas pragmas;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<Region> regions = new ArrayList<>();
  private final List<Analysed> functions = new ArrayList<>();

  /** Two loops of one macro can be equal records, so they are told apart by identity. */
  private record Analysed(Subject subject, IdentityHashMap<SourceLoop, Outcome> outcomes) {
    Outcome of(SourceLoop loop) {
      return requireNonNull(outcomes.get(loop));
    }
  }

  FileAnalysis(Unit unit, Options options, Profile profile) {
    this.unit = unit;
    this.options = options;
    this.profile = profile;
    this.pragmas = new Pragmas(unit.syntax());
    ListMultimap<Range, Routine> bodies = MultimapBuilder.hashKeys().arrayListValues().build();
    for (Routine routine : unit.routines().values()) {
      routine.source().ifPresent(source -> bodies.put(source.range(), routine));
    }
    for (SourceFunction function : unit.syntax().functions()) {
      if (!function.loops().isEmpty() && options.selects(function.name())) {
        analyse(function, bodies.get(function.range()));
      }
    }
    functions.forEach(this::plan);
    outcomes.sort(Comparator.comparingInt(outcome -> outcome.loop().range().start()));
    if (profile.device()) {
      dropRegionsInDeviceCode();
    }
  }

  private void plan(Analysed function) {
    Subject subject = function.subject();
    // Each iteration of such a caller would launch this function's kernels anew.
    boolean weighed =
        profile.device()
            && profile.minWork() == 0
            && isCalledByAParallelLoop(subject.body().routine());
    Profile chosen = weighed ? profile.withMinWork(Profile.OPENMP_DEVICE.minWork()) : profile;
    Plan plan = Planner.plan(subject, chosen, loop -> function.of(loop).finding());
    regions.addAll(plan.regions());
    for (SourceLoop loop : loopsOf(subject.function())) {
      outcomes.add(function.of(loop).leftFor(plan.left().get(loop.range().start())));
    }
  }

  private boolean isCalledByAParallelLoop(Routine routine) {
    return functions.stream()
        .flatMap(function -> function.outcomes().values().stream())
        .flatMap(outcome -> outcome.finding().stream())
        .filter(finding -> finding.reason().isEmpty())
        .flatMap(finding -> finding.study().nest().callees().stream())
        .anyMatch(callee -> callee.name().equals(routine.name()));
  }

  /** Offloading doesn't nest, so a function that a kernel calls keeps its own loops serial. */
  private void dropRegionsInDeviceCode() {
    List<Range> callees = regions.stream().flatMap(region -> region.callees().stream()).toList();
    Predicate<Range> onDevice =
        range -> callees.stream().anyMatch(callee -> callee.contains(range));
    regions.removeIf(region -> onDevice.test(region.range()));
    Reason reason = Cause.NOT_ON_DEVICE.at(-1, "a directive in a function that a kernel calls");
    outcomes.replaceAll(
        outcome -> onDevice.test(outcome.loop().range()) ? outcome.leftFor(reason) : outcome);
  }

  List<Outcome> outcomes() {
    return outcomes;
  }

  List<Region> regions() {
    return regions;
  }

  private void analyse(SourceFunction function, List<Routine> candidates) {
    List<Routine> bodies =
        candidates.stream()
            .filter(r -> r.source().orElseThrow().name().equals(function.name()))
            .toList();
    if (function.generic() || bodies.size() != 1) {
      leaveAll(
          function,
          (bodies.isEmpty() && !function.generic() ? Cause.NEVER_REPEATS : Cause.GENERIC).at(-1));
      return;
    }
    Subject subject;
    try {
      Nests nests = new Nests(unit, bodies.get(0));
      SourceFunction source = bodies.get(0).source().orElseThrow();
      subject = new Subject(unit, source, nests, pragmas, new Z3Solver(), options.exactFloat());
    } catch (RuntimeException fault) {
      leaveAll(function, faultOf(fault));
      return;
    }
    IdentityHashMap<SourceLoop, Outcome> found = new IdentityHashMap<>();
    loopsOf(subject.function()).forEach(loop -> found.put(loop, analyse(subject, loop)));
    functions.add(new Analysed(subject, found));
  }

  private static Outcome analyse(Subject subject, SourceLoop loop) {
    Optional<Site> site = subject.siteOf(loop);
    if (site.isEmpty()) {
      Reason reason =
          subject.body().flow().isReducible()
              ? Cause.NEVER_REPEATS.at(-1)
              : Cause.UNSUPPORTED.at(-1, "a jump into a loop of its function");
      return unanalysed(subject.function(), loop, reason);
    }
    try {
      Finding finding = Finding.of(subject, site.get());
      boolean outermost = subject.function().loops().contains(loop);
      return new Outcome(
          subject.function(),
          loop,
          outermost,
          Optional.of(finding),
          finding.footprints(),
          Optional.empty());
    } catch (RuntimeException fault) {
      return unanalysed(subject.function(), loop, faultOf(fault));
    }
  }

  private void leaveAll(SourceFunction function, Reason reason) {
    loopsOf(function).forEach(loop -> outcomes.add(unanalysed(function, loop, reason)));
  }

  private static Outcome unanalysed(SourceFunction function, SourceLoop loop, Reason reason) {
    return new Outcome(function, loop, false, Optional.empty(), List.of(), Optional.of(reason));
  }

  private static Reason faultOf(RuntimeException fault) {
    StackTraceElement[] frames = fault.getStackTrace();
    return Cause.INTERNAL_FAULT.at(-1, fault + (frames.length > 0 ? " at " + frames[0] : ""));
  }

  private static List<SourceLoop> loopsOf(SourceFunction function) {
    return function.loops().stream().flatMap(SourceLoop::andDescendants).toList();
  }
}
