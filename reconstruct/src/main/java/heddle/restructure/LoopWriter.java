package heddle.restructure;

import com.google.common.collect.Lists;
import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.restructure.Level.Mode;
import heddle.solver.Scheduler;
import heddle.solver.Scheduler.Code;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Has the scheduler generate the loops of some jobs, and writes them with the user's counters. */
final class LoopWriter {
  /** What the loops of one nest share. */
  record Tools(
      AffineNest nest,
      Scheduler scheduler,
      Vocabulary words,
      Directives directives,
      StepWriter steps) {}

  /** That a counter of the user's is {@code sign} times a loop's own, and {@code shift}. */
  private record Renaming(String name, int sign, Poly shift) {}

  private final Tools tools;
  private final List<Job> jobs;

  private LoopWriter(Tools tools, List<Job> jobs) {
    this.tools = tools;
    this.jobs = jobs;
  }

  /** The code for some jobs, at a place where {@code known} holds. */
  static List<Statement> write(Tools tools, List<Job> jobs, Condition known, Instance at)
      throws Refusal {
    int length = jobs.stream().mapToInt(job -> job.slots().size()).max().orElseThrow();
    Scheduler.Coordinate none = new Scheduler.Coordinate(Poly.ZERO, false);
    List<List<Scheduler.Coordinate>> times =
        jobs.stream()
            .map(
                job ->
                    IntStream.range(0, length)
                        .mapToObj(i -> i < job.slots().size() ? job.slots().get(i).time() : none)
                        .toList())
            .toList();
    List<Code> code =
        tools
            .scheduler()
            .generate(
                Lists.transform(jobs, Job::domain),
                times,
                tools.nest().prover().facts().and(known),
                "%c" + at.values().size() + "_")
            .orElseThrow(() -> new Refusal(Cause.TOO_COMPLEX.at(-1)));
    return new LoopWriter(tools, jobs).write(code, at);
  }

  private List<Statement> write(List<Code> code, Instance at) throws Refusal {
    List<Statement> all = new ArrayList<>();
    for (Code each : code) {
      List<Statement> own = write(each, at);
      all.addAll(code.size() > 1 ? Statement.enclosed(own) : own);
    }
    return all;
  }

  private List<Statement> write(Code code, Instance at) throws Refusal {
    if (code instanceof Scheduler.Loop loop) {
      return loop(loop, at);
    }
    if (code instanceof Scheduler.Branch branch) {
      return List.of(
          new Statement.Branch(
              tools.words().spell(branch.test().mapValues(at::valueOf)),
              write(branch.then(), at),
              write(branch.otherwise(), at)));
    }
    Scheduler.Run run = (Scheduler.Run) code;
    return jobs.get(run.domain()).action().at(instanceOf(run, at));
  }

  private Instance instanceOf(Scheduler.Run run, Instance at) {
    return at.at(jobs.get(run.domain()).domain().counters(), run.counters());
  }

  private static Stream<Scheduler.Run> runsIn(List<Code> code) {
    return code.stream()
        .flatMap(
            each ->
                each instanceof Scheduler.Loop loop
                    ? runsIn(loop.body())
                    : each instanceof Scheduler.Branch branch
                        ? Stream.concat(runsIn(branch.then()), runsIn(branch.otherwise()))
                        : Stream.of((Scheduler.Run) each));
  }

  /** A loop that the scheduler has put around different levels promises nothing. */
  private Job.Slot slotOf(Scheduler.Loop loop) {
    List<Job.Slot> all =
        runsIn(loop.body())
            .map(run -> jobs.get(run.domain()).slots())
            .map(slots -> slots.get(Math.min(loop.coordinate(), slots.size() - 1)))
            .toList();
    return all.stream().allMatch(slot -> slot.mode() == all.get(0).mode())
        ? all.get(0)
        : Job.Slot.serial(Poly.ZERO, "place");
  }

  /** A loop's header, and the place inside it. */
  private record Opened(Header header, Instance inside) {}

  private Opened open(Scheduler.Loop loop, Instance at) {
    Renaming renaming =
        renamingOf(loop, at)
            .filter(any -> slotOf(loop).mode() != Mode.JAMMED)
            .orElseGet(
                () ->
                    new Renaming(
                        tools.words().unlike(slotOf(loop).word(), at.names()), 1, Poly.ZERO));
    int sign = renaming.sign();
    Header header =
        Header.of(
            renaming.name(),
            at.valueOf(loop.first()).times(sign).plus(renaming.shift()),
            at.valueOf(loop.last()).times(sign).plus(renaming.shift()),
            sign * loop.step(),
            tools.words());
    Poly own = header.counter().minus(renaming.shift()).times(sign);
    return new Opened(header, at.with(loop.counter(), own).naming(header.name()));
  }

  /** A counter of the user's that moves with a loop alone, and in the same way for all in it. */
  private Optional<Renaming> renamingOf(Scheduler.Loop loop, Instance at) {
    List<List<Renaming>> all = runsIn(loop.body()).map(run -> renamingsOf(run, loop, at)).toList();
    return all.get(0).stream()
        .filter(renaming -> all.stream().allMatch(others -> others.contains(renaming)))
        .findFirst();
  }

  private List<Renaming> renamingsOf(Scheduler.Run run, Scheduler.Loop loop, Instance at) {
    List<Renaming> all = new ArrayList<>();
    Instance instance = instanceOf(run, at);
    for (Axis axis : jobs.get(run.domain()).step().axes()) {
      Poly value = instance.valueOf(axis.value());
      Poly sign = value.coefficientOf(loop.counter()).orElse(Poly.ZERO);
      Poly shift = value.minus(sign.times(Poly.of(loop.counter())));
      if (sign.times(sign).equals(Poly.ONE)
          && "int".equals(tools.nest().types().get(axis.counter()))
          && !at.names().contains(axis.counter().name())
          && shift.atoms().stream().allMatch(atom -> isKnown(atom, at))) {
        all.add(new Renaming(axis.counter().name(), sign.constant().intValue(), shift));
      }
    }
    return all;
  }

  private boolean isKnown(Atom atom, Instance at) {
    return !(atom instanceof Atom.Local local)
        || at.names().contains(local.name())
        || tools.nest().coordinates().isParameter(atom);
  }

  private List<Statement> loop(Scheduler.Loop loop, Instance at) throws Refusal {
    Mode mode = slotOf(loop).mode();
    Opened opened = open(loop, at);
    if (mode == Mode.JAMMED
        && loop.body().size() == 1
        && loop.body().get(0) instanceof Scheduler.Loop inner
        && onlyRunIn(inner).isPresent()
        && Stream.of(inner.first(), inner.last()).noneMatch(end -> end.mentions(loop.counter()))
        && renamingOf(inner, opened.inside()).stream()
            .noneMatch(name -> name.shift().mentions(new Atom.Local(opened.header().name())))) {
      return jammed(loop, inner, opened);
    }
    if (mode == Mode.SUM && onlyRunIn(loop).isPresent()) {
      return totalling(loop, List.of(opened));
    }
    List<Job> inside = runsIn(loop.body()).map(run -> jobs.get(run.domain())).toList();
    boolean lanes =
        mode.hasLanes()
            && mode != Mode.SUM
            && loop.body().stream().allMatch(each -> each instanceof Scheduler.Run)
            && inside.stream().allMatch(job -> job.step().straight());
    List<Statement> all =
        new ArrayList<>(
            tools.directives().loop(mode.hasThreads(), lanes, !mode.hasLanes() && isUneven(loop)));
    all.add(opened.header().around(write(loop.body(), opened.inside())));
    return all;
  }

  private static Optional<Scheduler.Run> onlyRunIn(Scheduler.Loop loop) {
    return loop.body().size() == 1 && loop.body().get(0) instanceof Scheduler.Run run
        ? Optional.of(run)
        : Optional.empty();
  }

  /** Whether its steps have axes that depend on each other, or it holds skewed loops. */
  private boolean isUneven(Scheduler.Loop loop) {
    return runsIn(loop.body())
        .map(run -> jobs.get(run.domain()))
        .anyMatch(
            job ->
                !job.step().axes().stream().allMatch(Axis::isRectangular)
                    || job.slots().stream()
                        .anyMatch(slot -> slot.time().value().factors().size() > 1));
  }

  /** A few iterations at a time inside the inner loop, and then those that are left. */
  private List<Statement> jammed(Scheduler.Loop outer, Scheduler.Loop inner, Opened opened)
      throws Refusal {
    Header header = opened.header();
    List<Opened> copies = new ArrayList<>();
    Opened first = open(inner, opened.inside());
    Poly own = opened.inside().valueOf(Poly.of(outer.counter()));
    for (int i = 0; i < Level.JAM; i++) {
      copies.add(
          new Opened(
              first.header(),
              first.inside().with(outer.counter(), own.plus((long) i * outer.step()))));
    }
    return List.of(
        header.declaration(),
        header.resuming(Level.JAM, totalling(inner, copies)),
        header.resuming(1, loop(inner, opened.inside())));
  }

  /** An innermost loop that runs some copies of a step, whose totals stay in variables. */
  private List<Statement> totalling(Scheduler.Loop loop, List<Opened> copies) throws Refusal {
    Scheduler.Run run = onlyRunIn(loop).orElseThrow();
    List<Instance> instances = copies.stream().map(each -> instanceOf(run, each.inside())).toList();
    Totals totals = new Totals(jobs.get(run.domain()).step(), tools.steps(), tools.directives());
    Header header = copies.get(0).header();
    return slotOf(loop).mode() == Mode.SUM
        ? totals.across(header, instances)
        : totals.within(header, instances);
  }
}
