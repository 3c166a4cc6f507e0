package heddle.plan;

import com.google.common.collect.Iterables;
import heddle.diagnostic.Refusal;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.scalars.Sharing;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.SourceLoop;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the loops inside a kernel that can add their iterations to its own on a device. */
final class Stacks {
  /** Compilers multiply the trip counts of collapsed loops in the type of their counters. */
  static final BigInteger MAX_COLLAPSED = BigInteger.valueOf(2_000_000_000);

  /** Fewer iterations than this leave most of a warp idle. */
  private static final int MIN_LANES = 16;

  /**
   * A kernel's loops.
   *
   * @param loops those that collapse into one, outermost first
   * @param needs what must hold for that
   * @param lengths their greatest trip counts, if there are several
   * @param lanes the parallel loops further in
   */
  record Stack(List<Candidate> loops, Condition needs, List<Poly> lengths, List<Candidate> lanes) {
    Candidate outer() {
      return loops.get(0);
    }
  }

  private final Study study;
  private final Profile profile;

  Stacks(Study study, Profile profile) {
    this.study = study;
    this.profile = profile;
  }

  Stack of(Candidate outer) {
    Stack stack = new Stack(List.of(outer), outer.needs(), List.of(), List.of());
    if (outer.normalization().isPresent()
        || !outer.proof().remedies().isEmpty()
        || !study.assumptions().untakenExits().isEmpty()) {
      return stack;
    }
    for (Optional<Stack> deeper = deepen(stack); deeper.isPresent(); deeper = deepen(stack)) {
      stack = deeper.get();
    }
    return stack.loops().size() > 1 ? stack : withLanes(stack);
  }

  /** An inner loop that is parallel with no more than the region's guard tests anyway. */
  private Optional<Candidate> plainlyParallel(SourceLoop loop) {
    Optional<Site> site = study.subject().siteOf(loop);
    if (site.isEmpty()) {
      return Optional.empty();
    }
    try {
      Candidate inner = Candidate.of(study, site.get(), profile);
      Proof proof = inner.proof();
      boolean plain =
          inner.canonical().isPresent()
              && proof.sharing().counters().size() == 1
              && proof.sharing().lastValues().isEmpty()
              && proof.sharing().picks().isEmpty()
              && proof.remedies().isEmpty()
              && proof.condition().equals(study.requirements());
      return plain ? Optional.of(inner) : Optional.empty();
    } catch (Refusal serial) {
      return Optional.empty();
    }
  }

  /** Takes in the next loop of a perfect, rectangular nest. */
  private Optional<Stack> deepen(Stack stack) {
    SourceLoop last = Iterables.getLast(stack.loops()).site().source();
    if (!last.is(SourceLoop.Trait.ONLY_LOOPS) || last.children().size() != 1) {
      return Optional.empty();
    }
    SourceLoop next = last.children().get(0);
    boolean adjacent =
        study.subject().unit().syntax().directives().stream()
            .map(line -> line.range().start())
            .noneMatch(start -> last.range().contains(start) && !next.range().contains(start));
    return plainlyParallel(next)
        .filter(inner -> adjacent && collapses(stack, inner))
        .flatMap(inner -> joined(stack, inner));
  }

  private static boolean collapses(Stack stack, Candidate inner) {
    SourceLoop.Header header = inner.header();
    Sharing outer = stack.outer().proof().sharing();
    return stack.loops().stream()
            .noneMatch(each -> header.operands().contains(each.header().counter()))
        && Collections.disjoint(header.operands(), outer.privates())
        && header.counter().type().equals(stack.outer().header().counter().type())
        && header.counter().type().bytes() >= 4
        && !header.inequality()
        && inner.proof().sharing().reductions().equals(outer.reductions());
  }

  private Optional<Stack> joined(Stack stack, Candidate inner) {
    List<Candidate> loops = Stream.concat(stack.loops().stream(), Stream.of(inner)).toList();
    Condition entry = stack.outer().loop().entry();
    List<Poly> lengths = new ArrayList<>();
    Condition runs = Condition.always();
    for (Candidate each : loops) {
      runs = runs.and(each.loop().runs());
      Poly trips = each.loop().count().orElseThrow().trips();
      Ranges.of(trips, entry, study.nest().id(), study.premises().prover())
          .map(Bounds::high)
          .filter(most -> Guard.canSpell(study, most))
          .ifPresent(lengths::add);
    }
    Poly product = lengths.stream().reduce(Poly.ONE, Poly::times);
    if (lengths.size() < loops.size()
        || (product.isConstant() && product.constant().compareTo(MAX_COLLAPSED) >= 0)) {
      return Optional.empty();
    }
    // Collapsed loops evaluate all their bounds at once, also where the outer one is empty.
    return study
        .premises()
        .ensuring(runs, entry)
        .filter(study.premises()::isUseful)
        .map(
            all -> new Stack(loops, stack.needs().and(inner.needs()).and(all), lengths, List.of()));
  }

  /** One loop seldom has iterations enough for a device, so parallel loops inside it help out. */
  private Stack withLanes(Stack stack) {
    SourceLoop source = stack.outer().site().source();
    // The nest takes what an iteration of the kernel makes for private, but its lanes would share
    // it.
    Body body = study.subject().body();
    boolean hasLocalMemory =
        body.instructions(stack.outer().site().blocks())
            .flatMap(instruction -> instruction.inputs().stream())
            .flatMap(input -> body.definition(input, Opcode.ALLOCA).stream())
            .filter(alloca -> !body.isRegister(alloca.id()))
            .anyMatch(
                alloca ->
                    body.slot(alloca.id())
                        .variable()
                        .map(local -> source.range().contains(local.offset()))
                        .orElse(true));
    if (hasLocalMemory || !stack.outer().proof().sharing().reductions().isEmpty()) {
      return stack;
    }
    List<Candidate> lanes = lanesIn(source).toList();
    Condition needs = Condition.all(lanes.stream().map(Candidate::needs).toList());
    return new Stack(stack.loops(), stack.needs().and(needs), stack.lengths(), lanes);
  }

  private Stream<Candidate> lanesIn(SourceLoop around) {
    return around.children().stream()
        .flatMap(
            loop ->
                plainlyParallel(loop)
                    .filter(Stacks::suitsLanes)
                    .map(Stream::of)
                    .orElseGet(() -> lanesIn(loop)));
  }

  private static boolean suitsLanes(Candidate inner) {
    Poly trips = inner.loop().count().orElseThrow().trips();
    return inner.proof().sharing().reductions().isEmpty()
        && !Condition.atMost(Poly.of(MIN_LANES), trips).isFalse();
  }
}
