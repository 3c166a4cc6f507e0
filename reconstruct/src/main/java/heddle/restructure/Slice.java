package heddle.restructure;

import com.google.common.collect.Lists;
import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.solver.Scheduler;
import heddle.solver.Scheduler.Domain;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The instances that are left inside some loops of a device's nest, whose counters are parameters
 * there. A loop may run past its steps, as the code in it tests whatever isn't known.
 */
record Slice(LoopWriter.Tools tools, List<Row> rows, List<Header> headers, Condition known) {
  private static final Atom VALUE = new Atom.Local("%value");

  static Slice outside(LoopWriter.Tools tools) {
    return new Slice(tools, List.of(), List.of(), Condition.always());
  }

  /** Inside one more loop. */
  Slice within(Row row, Header header) {
    Condition bounds =
        Condition.all(
            Stream.of(
                    Condition.atMost(header.first(), header.counter()),
                    Condition.atMost(header.counter(), header.last()))
                .filter(bound -> bound.atoms().allMatch(Slice::isAffine))
                .toList());
    return new Slice(
        tools, DeviceTiming.with(rows, row), DeviceTiming.with(headers, header), known.and(bounds));
  }

  /** The scheduler may give a bound that it can't take back, such as a choice between two. */
  private static boolean isAffine(Atom atom) {
    return atom instanceof Atom.Local
        || (atom instanceof Atom.Operation operation
            && List.of(Atom.Operator.MIN, Atom.Operator.MAX, Atom.Operator.FLOOR)
                .contains(operation.operator()));
  }

  /** The same if the counter may have any value. */
  Slice at(Row row, Header header) {
    return new Slice(
        tools, DeviceTiming.with(rows, row), DeviceTiming.with(headers, header), known);
  }

  Instance place() {
    Instance at = Instance.OUTSIDE;
    for (Header header : headers) {
      at = at.naming(header.name());
    }
    return at;
  }

  Condition domainOf(Step step) {
    Condition all = step.domain();
    for (int i = 0; i < rows.size(); i++) {
      all = all.and(Condition.equal(rows.get(i).at(step), headers.get(i).counter()));
    }
    return all;
  }

  /** A loop over all the values that a row has here, with the user's counter if that has them. */
  Header loopOver(Row row, List<Step> steps) throws Refusal {
    List<Poly> ends = endsOf(row, steps);
    return Header.of(nameOf(row, steps), ends.get(0), ends.get(1), 1, tools.words());
  }

  Poly lengthOf(Row row, List<Step> steps) throws Refusal {
    List<Poly> ends = endsOf(row, steps);
    return ends.get(1).minus(ends.get(0)).plus(1);
  }

  private String nameOf(Row row, List<Step> steps) {
    Step first = steps.get(0);
    List<Axis> moving =
        first.axes().stream().filter(axis -> row.at(first).mentions(axis.atom())).toList();
    String name = moving.size() == 1 ? moving.get(0).counter().name() : "wave";
    boolean same =
        steps.stream()
            .allMatch(
                step ->
                    step.axes().stream()
                        .anyMatch(
                            axis ->
                                axis.counter().name().equals(name)
                                    && axis.value().equals(row.at(step))
                                    && "int".equals(tools.nest().types().get(axis.counter()))));
    return same && !place().names().contains(name)
        ? name
        : tools.words().unlike(name, place().names());
  }

  private List<Poly> endsOf(Row row, List<Step> steps) throws Refusal {
    List<Domain> domains =
        Lists.transform(
            steps,
            step ->
                new Domain(
                    List.of(VALUE),
                    step.counters(),
                    domainOf(step).and(Condition.equal(Poly.of(VALUE), row.at(step)))));
    List<Scheduler.Code> code =
        tools
            .scheduler()
            .generate(
                domains,
                Lists.transform(
                    steps, any -> List.of(new Scheduler.Coordinate(Poly.of(VALUE), true))),
                tools.nest().prover().facts().and(known),
                "%e")
            .orElseThrow(() -> new Refusal(Cause.TOO_COMPLEX.at(-1)));
    List<Poly> firsts = new ArrayList<>();
    List<Poly> lasts = new ArrayList<>();
    collect(code, firsts, lasts);
    Optional<Poly> last = lasts.stream().distinct().reduce(Arithmetic::max);
    return List.of(
        firsts.stream().distinct().reduce(Arithmetic::min).orElse(Poly.ZERO),
        last.orElse(Poly.of(-1)));
  }

  private static void collect(List<Scheduler.Code> code, List<Poly> firsts, List<Poly> lasts) {
    for (Scheduler.Code each : code) {
      if (each instanceof Scheduler.Loop loop) {
        firsts.add(loop.first());
        lasts.add(loop.last());
      } else if (each instanceof Scheduler.Branch branch) {
        collect(branch.then(), firsts, lasts);
        collect(branch.otherwise(), firsts, lasts);
      } else {
        firsts.add(((Scheduler.Run) each).counters().get(0));
        lasts.add(((Scheduler.Run) each).counters().get(0));
      }
    }
  }

  /** What to do at those instances of a step that are here, in some order. */
  Job jobOf(Step step, List<Atom> counters, List<Poly> time, Job.Action action) {
    List<Atom> hidden = step.counters().stream().filter(atom -> !counters.contains(atom)).toList();
    return new Job(
        step,
        new Domain(counters, hidden, domainOf(step)),
        time.stream().map(value -> Job.Slot.serial(value, "index")).toList(),
        action);
  }

  List<Statement> run(List<Job> jobs) throws Refusal {
    return LoopWriter.write(tools, jobs, known, place());
  }
}
