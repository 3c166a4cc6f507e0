package heddle.restructure;

import com.google.common.collect.Maps;
import heddle.affine.AffineNest;
import heddle.affine.Coordinates;
import heddle.affine.Dependence;
import heddle.affine.Step;
import heddle.solver.Scheduler;
import heddle.solver.Scheduler.Domain;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Asks the scheduler for loops that may go in any order, and so may be tiled. */
final class Bands {
  private record Question(List<Step> steps, int depth) {}

  private final AffineNest nest;
  private final Scheduler scheduler;
  private final Map<Question, List<Row>> answers = new HashMap<>();

  Bands(AffineNest nest, Scheduler scheduler) {
    this.nest = nest;
    this.scheduler = scheduler;
  }

  /** A band for some steps within one iteration of their outer loops, which become parameters. */
  List<Row> of(List<Step> steps, int depth, List<Dependence> left) {
    return answers.computeIfAbsent(
        new Question(steps, depth),
        unused ->
            scheduler
                .band(
                    steps.stream()
                        .map(step -> new Domain(innerOf(step, depth), List.of(), step.domain()))
                        .toList(),
                    left.stream().map(each -> precedenceOf(each, steps, depth)).distinct().toList(),
                    nest.prover().facts())
                .stream()
                .map(values -> new Row(Maps.toMap(steps, step -> values.get(steps.indexOf(step)))))
                .toList());
  }

  private static List<Atom> innerOf(Step step, int depth) {
    return step.counters().subList(depth, step.axes().size());
  }

  private static Scheduler.Precedence precedenceOf(Dependence each, List<Step> steps, int depth) {
    List<Atom> outer = each.from().counters().subList(0, depth);
    Condition pairs = each.pairs();
    for (Atom atom : outer) {
      pairs = pairs.mapValues(value -> value.replace(Coordinates.later(atom), Poly.of(atom)));
    }
    List<Atom> counters =
        Stream.concat(
                innerOf(each.from(), depth).stream(),
                innerOf(each.to(), depth).stream().map(Coordinates::later))
            .toList();
    List<Atom> hidden =
        pairs
            .atoms()
            .filter(atom -> Coordinates.varies(atom) && !counters.contains(atom))
            .filter(atom -> !outer.contains(atom))
            .toList();
    return new Scheduler.Precedence(
        steps.indexOf(each.from()), steps.indexOf(each.to()), new Domain(counters, hidden, pairs));
  }
}
