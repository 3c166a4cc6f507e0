package heddle.plan;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Access;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.verdict.Enforcement;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers what a guard must test for the safety of kernels on threads. */
final class ThreadGuards {
  private ThreadGuards() {}

  /** Starts the guard of one kernel. */
  static Enforcement conditions(Study study, Stack stack) throws Refusal {
    List<Stack> stacks = List.of(stack);
    return conditions(study, stacks, strictest(overlapsOf(stacks)), Condition.always());
  }

  /** Starts the guard of a team. */
  static Enforcement conditions(
      Study study, List<Stack> stacks, List<Proof.Overlap> overlaps, Condition more)
      throws Refusal {
    Enforcement tests =
        new Enforcement(
            study,
            stacks.stream().map(stack -> stack.outer().proof()).toList(),
            overlaps,
            stacks.stream().map(Stack::needs).reduce(more, Condition::and));
    for (Stack stack : stacks) {
      tests.guard().limitProduct(stack.lengths(), Stacks.MAX_COLLAPSED);
    }
    return tests;
  }

  private static List<Proof.Overlap> overlapsOf(List<Stack> stacks) {
    return stacks.stream()
        .flatMap(Stack::all)
        .flatMap(each -> each.proof().overlaps().stream())
        .toList();
  }

  /** One test for each pair of bases. */
  private static List<Proof.Overlap> strictest(List<Proof.Overlap> all) {
    Map<Set<Base>, Proof.Overlap> kept = new LinkedHashMap<>();
    for (Proof.Overlap each : all) {
      kept.merge(
          Set.of(each.first(), each.second()),
          each,
          (old, next) -> old.orSame() && !next.orSame() ? next : old);
    }
    return List.copyOf(kept.values());
  }

  /**
   * The pairs of the loops' own proofs, and each that could change a bound or a subscript.
   *
   * @param header the reads that every thread makes between barriers, whoever writes meanwhile
   */
  static List<Proof.Overlap> overlapsOfTeam(Study study, List<Stack> stacks, List<Access> header)
      throws Refusal {
    ListMultimap<Base, Access> byBase = Multimaps.index(study.nest().accesses(), Access::base);
    ImmutableSet<Base> steering = study.nest().steeringBases();
    List<Proof.Overlap> all = new ArrayList<>(overlapsOf(stacks));
    for (Base fixed : byBase.keySet()) {
      boolean inHeader = header.stream().anyMatch(read -> read.base().equals(fixed));
      if (inHeader && byBase.get(fixed).stream().anyMatch(Access::write)) {
        throw new Refusal(Cause.NO_GUARD.at(-1));
      }
      for (Base other : byBase.keySet()) {
        List<Access> writes = byBase.get(other).stream().filter(Access::write).toList();
        if ((inHeader || steering.contains(fixed))
            && !other.equals(fixed)
            && !writes.isEmpty()
            && study.mayClobber(byBase.get(fixed), writes)) {
          if (!fixed.isFixedIn(study.nest().id()) || !other.isFixedIn(study.nest().id())) {
            throw new Refusal(Cause.NO_GUARD.at(-1));
          }
          all.add(new Proof.Overlap(fixed, other, false));
        }
      }
    }
    return strictest(all);
  }
}
