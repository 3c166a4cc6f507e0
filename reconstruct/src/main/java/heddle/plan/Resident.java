package heddle.plan;

import static java.util.stream.Collectors.toSet;

import heddle.diagnostic.Refusal;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A device's region that a caller may switch on, with all that its guard would have tested. The
 * caller has the data on the device, so the region's own clauses find it there and copy nothing.
 *
 * @param needs what must hold where it starts
 * @param small products that must be far from overflow
 * @param collapsed the trip counts of each collapsed nest
 * @param whole those of its moved bases of which it maps more than it may touch
 * @param onHost the bases of which it uses the host's copy
 */
record Resident(
    Study study,
    Placement placement,
    Condition needs,
    List<Poly> small,
    List<List<Poly>> collapsed,
    List<Base> whole,
    Set<Base> onHost,
    List<Launch> launches) {

  /** Above 0 while a caller on this thread vouches for each such region that it reaches. */
  static final Expression FLAG = Expression.of("heddle_resident");

  /** A region with its guard complete, unless that has a test which only it can make. */
  static Optional<Resident> of(
      Study study, List<Stack> stacks, Placement placement, Enforcement tests) throws Refusal {
    Guard guard = tests.guard();
    if (!guard.setup().isEmpty()
        || study.assumptions().generations().isPresent()
        || stacks.stream().flatMap(Stack::all).anyMatch(loop -> testsANumber(loop.proof()))) {
      return Optional.empty();
    }
    List<Base> whole = new ArrayList<>();
    for (Base base : placement.moved()) {
      // Clang's library mistakes an empty section for the one that it points into.
      if (!study
          .premises()
          .prover()
          .assuming(guard.established())
          .proves(tests.boundsOf(base).when())) {
        return Optional.empty();
      }
      if (tests.isMappedWhole(base)) {
        whole.add(base);
      }
    }
    Condition pins =
        Condition.all(
            study.nest().macros().stream()
                .map(macro -> Condition.equal(Poly.of(macro), Poly.of(macro.symbol().value())))
                .toList());
    return Optional.of(
        new Resident(
            study,
            placement,
            guard.established().and(pins),
            guard.smallProducts(),
            stacks.stream().map(Stack::lengths).toList(),
            whole,
            placement.seenByHost(study, stacks),
            placement.ownLaunches(study, stacks)));
  }

  /** The same region, which also runs under the flag; or only then, unless it {@code pays}. */
  static Region switchable(Region region, boolean pays, boolean outlined) {
    if (!pays) {
      return region.guardedBy(FLAG, true);
    }
    List<Expression> tests = region.guard().isEmpty() ? List.of(Expression.of(1)) : region.guard();
    // Only a kernel that Heddle launches must be told to look for its data.
    return region.guard().isEmpty() && !outlined
        ? region
        : region.guardedBy(new Expression.Binary(FLAG, "||", Expression.join("&&", tests)), true);
  }

  private static boolean testsANumber(Proof proof) {
    return !proof.sharing().mustBeFinite().isEmpty()
        || proof.remedies().accumulators().stream()
            .anyMatch(Remedies.Accumulator::needsFiniteStart);
  }

  /** The variables that its first loop's initializer sets, after its guard has read them. */
  Set<Variable> initialized() {
    Body body = study.subject().body();
    Site first = study.sites().get(0);
    int header = body.block(first.blocks().header()).instructions().get(0).id();
    return body.instructions().subList(first.start(), header).stream()
        .filter(store -> store.opcode() == Opcode.STORE)
        .flatMap(store -> Changes.variableOf(store, body).stream())
        .collect(toSet());
  }
}
