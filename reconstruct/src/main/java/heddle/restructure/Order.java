package heddle.restructure;

import com.google.common.collect.ImmutableSet;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import heddle.affine.Dependence;
import heddle.affine.Step;
import heddle.solver.Prover;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The dependences that are left within one iteration of some loops. It errs towards more. */
final class Order {
  private final Prover prover;
  private final List<Dependence> left;
  private final ImmutableSet<Row> fixed;

  /** The same rows leave the same dependences, whichever of them is outside. */
  private final Map<Set<Row>, Order> known;

  private final Map<Row, List<Dependence>> carried = new HashMap<>();

  Order(List<Dependence> dependences, Prover prover) {
    this(prover, dependences, ImmutableSet.of(), new HashMap<>());
  }

  private Order(
      Prover prover, List<Dependence> left, ImmutableSet<Row> fixed, Map<Set<Row>, Order> known) {
    this.prover = prover;
    this.left = left;
    this.fixed = fixed;
    this.known = known;
  }

  /** Those that are left inside one more loop. */
  Order within(Row row) {
    ImmutableSet<Row> rows = ImmutableSet.<Row>builder().addAll(fixed).add(row).build();
    return known.computeIfAbsent(
        rows,
        unused ->
            new Order(
                prover,
                left.stream()
                    .filter(row::spans)
                    .map(each -> each.where(Condition.zero(row.distanceOf(each))))
                    .filter(each -> !prover.refutesCheaply(each.pairs()))
                    .toList(),
                rows,
                known));
  }

  List<Dependence> among(List<Step> steps) {
    return left.stream().filter(each -> isAmong(each, steps)).toList();
  }

  private static boolean isAmong(Dependence dependence, List<Step> steps) {
    return steps.contains(dependence.from()) && steps.contains(dependence.to());
  }

  /** Those between different iterations of a loop that none goes backwards in. */
  List<Dependence> carriedBy(Row row, List<Step> steps) {
    return carried
        .computeIfAbsent(
            row,
            unused ->
                left.stream()
                    .filter(row::spans)
                    .filter(
                        each ->
                            !prover.refutesCheaply(
                                each.pairs().and(Condition.less(Poly.ZERO, row.distanceOf(each)))))
                    .toList())
        .stream()
        .filter(each -> isAmong(each, steps))
        .toList();
  }

  /** The smallest groups that can run one after the other, as near their given order as may be. */
  List<List<Step>> groupsOf(List<Step> steps) {
    MutableGraph<Step> needs = GraphBuilder.directed().allowsSelfLoops(true).build();
    steps.forEach(needs::addNode);
    among(steps).forEach(each -> needs.putEdge(each.to(), each.from()));
    Map<Step, Set<Step>> earlier = new HashMap<>();
    steps.forEach(step -> earlier.put(step, Graphs.reachableNodes(needs, step)));
    List<List<Step>> groups = new ArrayList<>();
    List<Step> waiting = new ArrayList<>(steps);
    while (!waiting.isEmpty()) {
      List<Step> group =
          waiting.stream()
              .map(step -> waiting.stream().filter(earlier.getOrDefault(step, Set.of())::contains))
              .map(Stream::toList)
              .filter(all -> all.stream().allMatch(each -> needsAll(earlier, each, all)))
              .findFirst()
              .orElseThrow();
      groups.add(group);
      waiting.removeAll(group);
    }
    return groups;
  }

  private static boolean needsAll(Map<Step, Set<Step>> earlier, Step step, List<Step> others) {
    return earlier.getOrDefault(step, Set.of()).containsAll(others);
  }
}
