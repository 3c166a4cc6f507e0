package heddle.driver;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Streams;
import heddle.api.Options;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.directives.Pragmas;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.isl.IslScheduler;
import heddle.loops.Body;
import heddle.loops.ControlFlow;
import heddle.loops.Nests;
import heddle.loops.Site;
import heddle.plan.FilePlanner;
import heddle.plan.Plan;
import heddle.plan.Profile;
import heddle.plan.Region;
import heddle.plan.Tuning;
import heddle.restructure.DeviceNests;
import heddle.restructure.Restructurer;
import heddle.syntax.Identity;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Syntax;
import heddle.verdict.Finding;
import heddle.verdict.Subject;
import heddle.z3.Z3Solver;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The verdicts and the plan of every function and instance of a unit. A fault costs one loop. */
final class FileAnalysis {
  /** A nest costs about the fourth power of its depth. */
  private static final int MAX_DEPTH = 12;

  private final Unit unit;
  private final Options options;
  private final Profile profile;
  private final Pragmas pragmas;
  private final Supplier<Set<String>> insideThreads;
  private final List<Meaning> meanings = new ArrayList<>();
  private final List<Analysed> functions = new ArrayList<>();
  private final List<Routine> toAnalyse = new ArrayList<>();

  /** Two loops of one macro can be equal records, so they are told apart by identity. */
  private record Analysed(Subject subject, IdentityHashMap<SourceLoop, Outcome> outcomes) {
    Outcome of(SourceLoop loop) {
      return requireNonNull(outcomes.get(loop));
    }
  }

  FileAnalysis(Unit unit, Options options, Profile profile, int threads) {
    this.unit = unit;
    this.options = options;
    this.profile = profile;
    this.insideThreads =
        Suppliers.memoize(() -> ParallelCalls.onlyCallees(unit, parallelLoops().toList()));
    this.pragmas = new Pragmas(unit.syntax());
    ListMultimap<Range, Routine> bodies = MultimapBuilder.hashKeys().arrayListValues().build();
    for (Routine routine : unit.routines().values()) {
      routine.source().ifPresent(source -> bodies.put(source.range(), routine));
    }
    for (SourceFunction function : unit.syntax().functions()) {
      boolean calls =
          profile.savesCopies() && !function.generic() && !function.callRuns().isEmpty();
      if ((calls || !function.loops().isEmpty()) && options.selects(function.name())) {
        sortOut(function, bodies.get(function.range()));
      }
    }
    // Functions share only what is immutable, so the threads can't change a result.
    Batch.map(toAnalyse, threads, this::analyse).forEach(Runnable::run);
    List<FilePlanner.Task> all = functions.stream().map(this::taskOf).toList();
    List<Plan> plans =
        FilePlanner.plan(unit, all, (tasks, plan) -> Batch.map(tasks, threads, plan));
    if (profile.outlines()
        && profile.tunes(Tuning.REORDER)
        && profile.tunes(Tuning.SWAP)
        && !unit.syntax().header()) {
      plans =
          Batch.map(
              Streams.zip(all.stream(), plans.stream(), Map::entry).toList(),
              threads,
              each -> DeviceNests.improve(each.getKey(), each.getValue(), new IslScheduler()));
    }
    // A translation changes only directives.
    if (options.restructure().orElse(false) && unit.syntax().hints().offered().isEmpty()) {
      plans =
          Batch.map(
              Streams.zip(all.stream(), plans.stream(), Map::entry).toList(),
              threads,
              each -> restructured(each.getKey(), each.getValue()));
    }
    Streams.zip(functions.stream(), plans.stream(), this::meaningOf).forEach(meanings::add);
    if (profile.device()) {
      Reason unseen = Cause.NOT_ON_DEVICE.at(-1, "code that is only stated to be pure");
      meanings.replaceAll(each -> each.without(region -> runsUnseenCode(each, region), unseen));
      dropRegionsInDeviceCode();
    }
  }

  private FilePlanner.Task taskOf(Analysed function) {
    Subject subject = function.subject();
    // Each iteration of such a caller would launch this function's kernels anew.
    boolean weighed =
        profile.device()
            && profile.minWork() == 0
            && isCalledByAParallelLoop(subject.body().routine());
    Profile chosen = weighed ? profile.withMinWork(Profile.OPENMP_DEVICE.minWork()) : profile;
    if (!profile.device() && insideThreads.get().contains(subject.body().routine().name())) {
      chosen = chosen.calledByThreads();
    }
    return new FilePlanner.Task(subject, chosen, loop -> function.of(loop).finding());
  }

  private Plan restructured(FilePlanner.Task task, Plan plan) {
    OptionalInt tile = options.tileOf(task.subject().function().name());
    return tile.equals(OptionalInt.of(0))
        ? plan
        : Restructurer.improve(task, plan, tile, new IslScheduler());
  }

  private Meaning meaningOf(Analysed function, Plan plan) {
    Subject subject = function.subject();
    List<Outcome> outcomes =
        loopsOf(subject.function()).stream()
            .map(loop -> function.of(loop).leftFor(plan.left().get(loop.range().start())))
            .map(each -> each.unmovedFor(plan.unmoved().get(each.loop().range().start())))
            .toList();
    return new Meaning(unit, subject.function(), outcomes, plan.regions());
  }

  private Stream<Finding> parallelLoops() {
    return functions.stream()
        .flatMap(function -> function.outcomes().values().stream())
        .flatMap(outcome -> outcome.finding().stream())
        .filter(finding -> finding.reason().isEmpty());
  }

  private boolean isCalledByAParallelLoop(Routine routine) {
    return parallelLoops()
        .flatMap(finding -> finding.study().nest().callees().stream())
        .anyMatch(callee -> callee.name().equals(routine.name()));
  }

  /** Offloading doesn't nest, so a function that a kernel calls keeps its own loops serial. */
  private void dropRegionsInDeviceCode() {
    if (unit.syntax().inclusions().stream().anyMatch(Syntax.Inclusion::hasLoops)) {
      Reason nested = Cause.NOT_ON_DEVICE.at(-1, "a header's function that may launch kernels");
      meanings.replaceAll(each -> each.without(region -> callsAHeadersLoop(each, region), nested));
    }
    List<Range> callees =
        meanings.stream()
            .flatMap(meaning -> meaning.regions().stream())
            .flatMap(region -> region.callees().stream())
            .toList();
    Predicate<Region> onDevice =
        region -> callees.stream().anyMatch(callee -> callee.contains(region.range()));
    Reason reason = Cause.NOT_ON_DEVICE.at(-1, "a directive in a function that a kernel calls");
    meanings.replaceAll(meaning -> meaning.without(onDevice, reason));
  }

  private static boolean runsUnseenCode(Meaning meaning, Region region) {
    return findingsIn(meaning, region)
        .anyMatch(finding -> !finding.study().nest().takenAsPure().isEmpty());
  }

  private static Stream<Finding> findingsIn(Meaning meaning, Region region) {
    return meaning.outcomes().stream()
        .filter(outcome -> region.range().contains(outcome.loop().range()))
        .flatMap(outcome -> outcome.finding().stream());
  }

  private static boolean callsAHeadersLoop(Meaning meaning, Region region) {
    return findingsIn(meaning, region)
        .flatMap(finding -> finding.study().nest().callees().stream())
        .filter(callee -> callee.source().isEmpty())
        .anyMatch(FileAnalysis::jumpsBack);
  }

  private static boolean jumpsBack(Routine routine) {
    ControlFlow flow = new Body(routine).flow();
    return IntStream.range(0, routine.blocks().size())
        .anyMatch(block -> flow.predecessors(block).stream().anyMatch(from -> from >= block));
  }

  List<Meaning> meanings() {
    return meanings;
  }

  private void sortOut(SourceFunction function, List<Routine> candidates) {
    List<Routine> bodies =
        candidates.stream().filter(r -> sourceOf(r).name().equals(function.name())).toList();
    if (function.generic()) {
      List<Routine> instances = bodies.stream().filter(r -> sourceOf(r).instance()).toList();
      leaveAll(function, whyGeneric(function, !instances.isEmpty()));
      if (!function.constexpr()) {
        toAnalyse.addAll(instances);
      }
    } else if (bodies.size() == 1) {
      toAnalyse.add(bodies.get(0));
    } else {
      leaveAll(function, (bodies.isEmpty() ? Cause.NEVER_REPEATS : Cause.GENERIC).at(-1));
    }
  }

  private static Reason whyGeneric(SourceFunction function, boolean instantiated) {
    if (!function.identity().obstacle().isEmpty()) {
      return generic(function.identity().obstacle());
    }
    if (function.constexpr()) {
      return generic("it is in a constexpr function, where no directive may go");
    }
    return instantiated
        ? Cause.NEVER_REPEATS.at(-1)
        : generic(
            "it is in a template or a generic lambda, and Heddle found no instance to analyse");
  }

  static Reason generic(String message) {
    return new Reason(Cause.GENERIC, message, List.of());
  }

  private static SourceFunction sourceOf(Routine routine) {
    return routine.source().orElseThrow();
  }

  /** Runs on any thread, and gives the step that files its result. */
  private Runnable analyse(Routine routine) {
    SourceFunction source = sourceOf(routine);
    Identity identity = source.identity();
    if (!identity.obstacle().isEmpty()) {
      return () -> leaveAll(source, generic(identity.obstacle()));
    }
    SourceFunction function =
        source.with(
            source.folded().stream().filter(use -> !identity.inherited().contains(use)).toList(),
            identity);
    Subject subject;
    try {
      Nests nests = new Nests(unit, routine);
      subject = new Subject(unit, function, nests, pragmas, new Z3Solver(), options.exactFloat());
    } catch (RuntimeException fault) {
      return () -> leaveAll(function, faultOf(fault));
    }
    IdentityHashMap<SourceLoop, Outcome> found = new IdentityHashMap<>();
    loopsOf(subject.function()).forEach(loop -> found.put(loop, analyse(subject, loop)));
    return () -> functions.add(new Analysed(subject, found));
  }

  private static Outcome analyse(Subject subject, SourceLoop loop) {
    if (subject.unit().syntax().hints().spares(loop.range())) {
      return unanalysed(subject.function(), loop, Cause.SPARED.at(-1));
    }
    if (depthOf(loop) > MAX_DEPTH) {
      return unanalysed(subject.function(), loop, Cause.TOO_COMPLEX.at(-1));
    }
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
          Optional.empty(),
          Optional.empty());
    } catch (RuntimeException fault) {
      return unanalysed(subject.function(), loop, faultOf(fault));
    }
  }

  private static int depthOf(SourceLoop loop) {
    return 1 + loop.children().stream().mapToInt(FileAnalysis::depthOf).max().orElse(0);
  }

  private void leaveAll(SourceFunction function, Reason reason) {
    List<Outcome> outcomes =
        loopsOf(function).stream()
            .map(
                loop ->
                    unanalysed(
                        function,
                        loop,
                        unit.syntax().hints().spares(loop.range()) ? Cause.SPARED.at(-1) : reason))
            .toList();
    meanings.add(new Meaning(unit, function, outcomes, List.of()));
  }

  private static Outcome unanalysed(SourceFunction function, SourceLoop loop, Reason reason) {
    return new Outcome(
        function, loop, false, Optional.empty(), List.of(), Optional.of(reason), Optional.empty());
  }

  private static Reason faultOf(RuntimeException fault) {
    StackTraceElement[] frames = fault.getStackTrace();
    return Cause.INTERNAL_FAULT.at(-1, fault + (frames.length > 0 ? " at " + frames[0] : ""));
  }

  private static List<SourceLoop> loopsOf(SourceFunction function) {
    return function.loops().stream().flatMap(SourceLoop::andDescendants).toList();
  }
}
