package heddle.plan;

import heddle.dependence.Cascade;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.plan.Stacks.Stack;
import heddle.scalars.Reduction;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the barriers that a team can do without. Two kernels need none between them if they touch
 * nothing in common that one writes. They may also meet in iterations of the same number, if they
 * have the same length and schedule: OpenMP gives those to the same thread.
 *
 * @param overlaps the pairs of bases that the guard tests anyway
 * @param assumed what else it tests
 */
record Barriers(Study study, List<Proof.Overlap> overlaps, Condition assumed) {
  /** Past this many pairs of accesses, the proof takes longer than a barrier is worth. */
  private static final int MAX_PAIRS = 2_000;

  /**
   * The kernels, but for the last, after which no thread need wait.
   *
   * @param statements the text that one thread runs between them
   */
  List<Range> unawaited(List<Stack> kernels, List<Range> statements) {
    List<Range> found = new ArrayList<>();
    int first = 0;
    for (int next = 1; next < kernels.size(); next++) {
      Stack later = kernels.get(next);
      Range last = textOf(kernels.get(next - 1)).range();
      Range gap = new Range(last.end(), textOf(later).range().start());
      if (statements.stream().noneMatch(gap::contains)
          && kernels.subList(first, next).stream().allMatch(each -> mayOverlap(each, later))) {
        found.add(last);
      } else {
        first = next;
      }
    }
    return found;
  }

  private static SourceLoop textOf(Stack kernel) {
    return kernel.outer().site().source();
  }

  private boolean mayOverlap(Stack earlier, Stack later) {
    List<Access> left = study.accessesUnder(textOf(earlier).range());
    List<Access> right = study.accessesUnder(textOf(later).range());
    boolean inStep = areDealtAlike(earlier, later);
    return !totalsFor(earlier, later)
        && !totalsFor(later, earlier)
        && (long) left.size() * right.size() <= MAX_PAIRS
        && left.stream()
            .allMatch(
                a ->
                    right.stream()
                        .filter(b -> a.write() || b.write())
                        .allMatch(b -> staysApart(earlier, a, later, b, inStep)));
  }

  /** A reduction's variable is written whenever a thread ends its share. */
  private static boolean totalsFor(Stack writer, Stack other) {
    return writer.outer().proof().sharing().reductions().stream()
        .map(Reduction::variable)
        .anyMatch(textOf(other).mentions()::contains);
  }

  private boolean areDealtAlike(Stack earlier, Stack later) {
    Loop first = earlier.outer().loop();
    Loop second = later.outer().loop();
    Trips trips = new Trips(study);
    return earlier.loops().size() == 1
        && later.loops().size() == 1
        && trips.isUneven(first) == trips.isUneven(second)
        && first.count().orElseThrow().trips().equals(second.count().orElseThrow().trips());
  }

  private boolean staysApart(Stack earlier, Access a, Stack later, Access b, boolean inStep) {
    Loop loop = earlier.outer().loop();
    if (!a.base().equals(b.base())) {
      if (!study.mayClobber(List.of(a), List.of(b))) {
        return true;
      }
      Optional<Proof.Overlap> test =
          overlaps.stream()
              .filter(
                  each ->
                      List.of(each.first(), each.second()).containsAll(List.of(a.base(), b.base())))
              .findFirst();
      // Two that may be the very same pointer are compared as one.
      if (test.isEmpty() || !test.get().orSame()) {
        return test.isPresent();
      }
    }
    if (!a.base().isFixedIn(loop.id())
        || !study.range().contains(a.offset())
        || !study.range().contains(b.offset())) {
      return false;
    }
    Cascade cascade = new Cascade(study.premises());
    return inStep
        ? cascade.neverMeet(loop, a, countedBy(loop, later.outer().loop(), b), assumed)
        : cascade.neverOverlap(loop, a, b, assumed);
  }

  /** An access of one loop, as if another loop made it. */
  private static Access countedBy(Loop other, Loop own, Access access) {
    Function<Atom, Poly> rename =
        atom -> Poly.of(atom.equals(own.counter()) ? other.counter() : atom);
    return new Access(
        access.address().map(rename),
        access.bytes(),
        access.write(),
        access.aliasType(),
        access.domain().map(rename),
        access.loops(),
        access.offset(),
        access.instruction());
  }
}
