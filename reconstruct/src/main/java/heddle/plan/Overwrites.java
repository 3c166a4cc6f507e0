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
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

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

  /** What must hold for that, such as that the rows are no longer than the loops go. */
  Optional<Condition> cover(Footprint footprint, Bounds section) {
    List<Access> writes = footprint.accesses().stream().takeWhile(Access::write).toList();
    List<Access> reads = footprint.accesses().stream().filter(each -> !each.write()).toList();
    if (footprint.base().shape().rank() == 1) {
      return writes.stream()
          .filter(
              write ->
                  reads.stream().allMatch(read -> feeds(write, read) || endsBefore(write, read)))
          .flatMap(write -> fills(write, section).stream())
          .min(Comparator.comparing(full -> !full.isTrue()));
    }
    boolean setFirst =
        reads.stream()
            .allMatch(
                read ->
                    writes.stream().anyMatch(write -> feeds(write, read))
                        || writes.stream().allMatch(write -> endsBefore(write, read)));
    return setFirst
        ? new RowWrites(study.nest(), prover, footprint.base()).fill(writes, section)
        : Optional.empty();
  }

  /** Whether a write that comes first in the text has just set a read's element. */
  private boolean feeds(Access write, Access read) {
    return read.address().equals(write.address())
        && read.bytes() == write.bytes()
        && read.loops().containsAll(write.loops())
        && prover.assuming(read.domain()).proves(write.domain());
  }

  /** Whether it has set all its elements in the first turn of the loops that the two share. */
  private boolean endsBefore(Access write, Access read) {
    return write.loops().stream()
        .filter(read.loops()::contains)
        .map(id -> study.nest().loop(id).counter())
        .noneMatch(
            counter -> write.address().parts().stream().anyMatch(part -> part.mentions(counter)));
  }

  /** When a write that runs in every iteration of its loops walks the section gaplessly. */
  private Optional<Condition> fills(Access write, Bounds section) {
    Nest nest = study.nest();
    Condition iterating = Condition.always();
    Poly start = write.address().bytes();
    List<Loop> moving = new ArrayList<>();
    for (Loop loop : Lists.transform(write.loops(), nest::loop)) {
      Optional<Poly> step = start.coefficientOf(loop.counter());
      if (loop.count().isEmpty()
          || loop.count().get().trips().variesIn(nest.id())
          || !prover.proves(loop.runs())) {
        return Optional.empty();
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
    boolean spans =
        own.isPresent()
            && !start.variesIn(nest.id())
            && prover.assuming(iterating).proves(write.domain())
            && prover.provesAtMost(own.get().low(), section.low())
            && prover.provesAtMost(section.high(), own.get().high());
    return spans ? gapless(write, moving).filter(full -> !prover.refutes(full)) : Optional.empty();
  }

  /** When each loop, in some order, steps by as much as those before it have filled. */
  private static Optional<Condition> gapless(Access write, List<Loop> loops) {
    Function<Loop, Poly> stepOf =
        loop -> {
          Poly step = write.address().bytes().coefficientOf(loop.counter()).orElseThrow();
          return step.times(step.leadingSign());
        };
    List<Loop> rest = new ArrayList<>(loops);
    Poly filled = Poly.of(write.base().shape().elementBytes());
    Condition full = Condition.equal(filled, Poly.of(write.bytes()));
    while (!rest.isEmpty()) {
      Poly wanted = filled;
      Loop next =
          Collections.min(
              rest,
              Comparator.comparing((Loop loop) -> !stepOf.apply(loop).equals(wanted))
                  .thenComparing(loop -> stepOf.apply(loop).degree()));
      full = full.and(Condition.equal(stepOf.apply(next), wanted));
      rest.remove(next);
      filled = filled.times(next.count().orElseThrow().trips());
    }
    return Optional.of(full);
  }
}
