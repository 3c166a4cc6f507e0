package heddle.restructure;

import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.edit.Excerpts;
import heddle.plan.Allocations;
import heddle.plan.Frames;
import heddle.plan.NewNest;
import heddle.plan.Region;
import heddle.restructure.Job.Slot;
import heddle.solver.Scheduler;
import heddle.solver.Scheduler.Domain;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Statement;
import heddle.verdict.Enforcement;
import heddle.verdict.RowCensus;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;

/** Turns a schedule into a region: the new nest, and the guard that it needs. */
final class NestWriter {
  private final AffineNest nest;
  private final Schedule schedule;
  private final Storage storage;
  private final LoopWriter.Tools tools;

  NestWriter(Schedule schedule, Choices choices, Scheduler scheduler) throws Refusal {
    this.nest = schedule.nest();
    Excerpts source =
        Excerpts.of(nest.study().subject().unit().source(), nest.study().range())
            .orElseThrow(() -> new Refusal(Cause.UNCOPYABLE.at(-1, "text that can't be moved")));
    Vocabulary words = new Vocabulary(nest);
    this.schedule = schedule;
    this.storage = new Storage(nest, words);
    this.tools =
        new LoopWriter.Tools(
            nest,
            scheduler,
            words,
            new Directives(choices.machine().threads() > 1, choices.directives()),
            new StepWriter(nest, words, storage, source, false));
  }

  /** The region, for the runs in which {@code worthwhile} holds too. */
  Region region(Condition worthwhile, Frames frames) throws Refusal {
    Study study = nest.study();
    List<Job> jobs = schedule.paths().stream().map(this::jobOf).toList();
    List<Statement> loops = LoopWriter.write(tools, jobs, Condition.always(), Instance.OUTSIDE);
    Condition needs = nest.needs().and(worthwhile).and(tools.words().limits());
    Enforcement tests = new Enforcement(study, List.of(), nest.separations().pairs(), needs);
    tests.testData();
    if (!tests.overheads().isEmpty() && !worthwhile.isTrue()) {
      throw new Refusal(Cause.TOO_SMALL.at(-1, "a scan of its subscripts"));
    }
    RowCensus.test(study, tests, nest.separations());
    List<Statement> code = new ArrayList<>(tools.words().declarations(tests.guard()));
    Allocations allocations = new Allocations();
    code.addAll(storage.allocate(tests, allocations));
    code.addAll(loops);
    code.addAll(allocations.commit(tests.guard()));
    Description description = new Description(schedule, tools.directives().threads());
    return frames.region(
        study,
        tests.guard(),
        new NewNest(
            description.changes(), description.reordersSums(), List.copyOf(code), List.of()));
  }

  private Job jobOf(Path path) {
    Step step = path.step();
    List<Slot> slots = new ArrayList<>();
    for (Level level : path.levels()) {
      slots.add(Slot.serial(Poly.of(level.place()), "place"));
      slots.add(
          new Slot(
              new Scheduler.Coordinate(
                  level.timeOf(step), level.isTiling() || level.mode().hasThreads()),
              level.mode(),
              wordFor(level, step)));
    }
    slots.add(Slot.serial(Poly.of(path.place()), "place"));
    List<Atom> counters = step.counters();
    int outer = counters.size() - (path.product().isPresent() ? 3 : 0);
    Domain domain =
        new Domain(
            counters.subList(0, outer), counters.subList(outer, counters.size()), step.domain());
    Contraction product = path.product().orElse(null);
    return new Job(
        step,
        domain,
        slots,
        at ->
            product == null
                ? tools.steps().whole(step, at)
                : new ProductWriter(tools, product, storage.panelOf(product), at).write());
  }

  /** A loop is called after the innermost axis that it counts. */
  private static String wordFor(Level level, Step step) {
    if (level.rows().size() > 1) {
      return "wave";
    }
    String counter =
        step.axes().stream()
            .filter(axis -> level.row().at(step).mentions(axis.atom()))
            .map(Axis::counter)
            .reduce((outer, inner) -> inner)
            .map(variable -> variable.name())
            .orElse("loop");
    return counter + (level.isTiling() ? "_tile" : "_step");
  }
}
