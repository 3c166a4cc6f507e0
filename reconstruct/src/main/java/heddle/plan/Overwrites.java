package heddle.plan;

import com.google.common.collect.Lists;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Footprints;
import heddle.solver.Prover;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Proves that a region sets each element of a section before it reads it, so needs none of it. */
final class Overwrites {
  private final Study study;
  private final Footprints footprints;
  private final Prover prover;

  /** The prover knows what the guard has tested, and that the section isn't empty. */
  Overwrites(Study study, Footprints footprints, Prover prover) {
    this.study = study;
    this.footprints = footprints;
    this.prover = prover;
  }

  /** Rows may be longer than any loop knows, so only a base of one dimension will do. */
  boolean cover(Footprint footprint, Bounds section) {
    List<Access> accesses = footprint.accesses();
    for (int i = 0; i < accesses.size() && accesses.get(i).write(); i++) {
      Access write = accesses.get(i);
      if (footprint.base().shape().rank() == 1
          && accesses.stream().allMatch(read -> read.write() || precedes(write, read))
          && fills(write, section)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a write that comes first in the text has just set a read's element, or set them all.
   */
  private boolean precedes(Access write, Access read) {
    return (read.address().equals(write.address())
            && read.bytes() == write.bytes()
            && read.loops().containsAll(write.loops()))
        || write.loops().stream()
            .filter(read.loops()::contains)
            .noneMatch(id -> write.address().bytes().mentions(study.nest().loop(id).counter()));
  }

  /** Whether a write runs in every iteration of its loops, and those walk the section gaplessly. */
  private boolean fills(Access write, Bounds section) {
    Nest nest = study.nest();
    Condition iterating = Condition.always();
    Poly start = write.address().bytes();
    List<Loop> moving = new ArrayList<>();
    for (Loop loop : Lists.transform(write.loops(), nest::loop)) {
      Optional<Poly> step = start.coefficientOf(loop.counter());
      if (loop.count().isEmpty()
          || loop.count().get().trips().variesIn(nest.id())
          || !prover.proves(loop.runs())) {
        return false;
      }
      Poly counter = Poly.of(loop.counter());
      iterating =
          iterating
              .and(Condition.nonNegative(counter))
              .and(Condition.less(counter, loop.count().get().trips()));
      if (step.filter(found -> !found.isZero() && !found.variesIn(nest.id())).isPresent()) {
        moving.add(loop);
        start = start.minus(step.get().times(counter));
      }
    }
    Optional<Bounds> own = footprints.boundsOf(write).filter(Bounds::exact);
    return own.isPresent()
        && !start.variesIn(nest.id())
        && isGapless(write, moving)
        && prover.assuming(iterating).proves(write.domain())
        && prover.provesAtMost(own.get().low(), section.low())
        && prover.provesAtMost(section.high(), own.get().high());
  }

  /** Whether each loop, in some order, steps by as much as those before it have filled. */
  private static boolean isGapless(Access write, List<Loop> loops) {
    List<Loop> rest = new ArrayList<>(loops);
    Poly filled = Poly.of(write.base().shape().elementBytes());
    if (!filled.equals(Poly.of(write.bytes()))) {
      return false;
    }
    while (!rest.isEmpty()) {
      List<Poly> steps = List.of(filled, filled.negate());
      Optional<Loop> next =
          rest.stream()
              .filter(
                  loop ->
                      steps.contains(
                          write.address().bytes().coefficientOf(loop.counter()).orElseThrow()))
              .findFirst();
      if (next.isEmpty()) {
        return false;
      }
      rest.remove(next.get());
      filled = filled.times(next.get().count().orElseThrow().trips());
    }
    return true;
  }
}
