package heddle.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import heddle.diagnostic.Refusal;
import heddle.edit.Layout;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.scalars.Sharing;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the loops inside a kernel that can add their iterations to its own. */
final class Stacks {
  /** Compilers multiply the trip counts of collapsed loops in the type of their counters. */
  static final BigInteger MAX_COLLAPSED = BigInteger.valueOf(2_000_000_000);

  /** Fewer than this take less time than joining the totals of the lanes does. */
  private static final BigInteger MIN_TOTALLED = BigInteger.valueOf(64);

  /**
   * A kernel's loops.
   *
   * @param loops those that collapse into one, outermost first
   * @param needs what must hold for that
   * @param lengths their greatest trip counts, if there are several
   * @param lanes the parallel loops further in
   * @param totals those of its innermost loops, lanes or not
   */
  record Stack(
      List<Candidate> loops,
      Condition needs,
      List<Poly> lengths,
      List<Candidate> lanes,
      List<InnerTotals> totals) {
    Stack(List<Candidate> loops, Condition needs, List<Poly> lengths) {
      this(loops, needs, lengths, List.of(), List.of());
    }

    Stack with(List<Candidate> inner) {
      Condition more = Condition.all(inner.stream().map(Candidate::needs).toList());
      return new Stack(loops, needs.and(more), lengths, inner, totals);
    }

    /** The loops whose proofs it rests on. */
    Stream<Candidate> all() {
      return Stream.of(loops, lanes, Lists.transform(totals, InnerTotals::loop))
          .flatMap(List::stream);
    }

    Candidate outer() {
      return loops.get(0);
    }
  }

  private final Study study;
  private final Profile profile;
  private final boolean copyable;

  /** Totals need a copy of the text, so they stay in memory unless that is {@code copyable}. */
  Stacks(Study study, Profile profile, boolean copyable) {
    this.copyable = copyable;
    this.study = study;
    this.profile = profile;
  }

  /** The loop by itself. */
  static Stack of(Candidate outer) {
    return new Stack(List.of(outer), outer.needs(), List.of());
  }

  boolean isPlain(Candidate outer) {
    return outer.normalization().isEmpty()
        && outer.proof().remedies().isEmpty()
        && study.assumptions().untakenExits().isEmpty();
  }

  static List<SourceLoop> insideOf(Stack stack) {
    return Iterables.getLast(stack.loops()).site().source().andDescendants().skip(1).toList();
  }

  Stack withTotals(Stack stack, Predicate<SourceLoop> wanted) {
    List<InnerTotals> totals = new ArrayList<>();
    Condition needs = stack.needs();
    for (SourceLoop loop : insideOf(stack)) {
      Optional<InnerTotals> found =
          Optional.of(loop)
              .filter(
                  each ->
                      copyable
                          && each.children().isEmpty()
                          && !followsADirective(each)
                          && wanted.test(each))
              .flatMap(this::parallel)
              .flatMap(inner -> InnerTotals.of(study, inner));
      // A kernel of Heddle's own can test for itself whether the loop runs.
      Optional<Condition> runs =
          found
              .map(each -> each.loop().loop())
              .flatMap(
                  inner ->
                      profile.outlines()
                          ? Optional.of(Condition.always())
                          : study.premises().ensuring(inner.runs(), inner.entry()))
              .filter(study.premises()::isUseful);
      if (runs.isPresent()) {
        totals.add(found.orElseThrow());
        needs = needs.and(runs.get());
      }
    }
    return new Stack(stack.loops(), needs, stack.lengths(), List.of(), totals);
  }

  /** A compiler's hint must stay next to its loop. */
  boolean followsADirective(SourceLoop loop) {
    Layout layout = Layout.of(study.subject().unit().source());
    int start = loop.range().start();
    return study.subject().unit().syntax().directives().stream()
        .map(line -> line.range().end())
        .anyMatch(
            end ->
                study.range().contains(end)
                    && end <= start
                    && layout.holdsNoCode(new Range(end, start)));
  }

  private Optional<Candidate> plainlyParallel(SourceLoop loop) {
    return parallel(loop).filter(inner -> inner.proof().remedies().isEmpty());
  }

  /** An inner loop that is parallel with no more than the region's guard tests anyway. */
  Optional<Candidate> parallel(SourceLoop loop) {
    return parallel(loop, false);
  }

  /** The same, and if {@code mayScan} with a scan of its bounds. */
  Optional<Candidate> parallel(SourceLoop loop, boolean mayScan) {
    Optional<Site> site = study.subject().siteOf(loop);
    if (site.isEmpty()) {
      return Optional.empty();
    }
    try {
      Candidate inner = Candidate.of(study, site.get(), profile, mayScan);
      Proof proof = inner.proof();
      boolean plain =
          inner.canonical().isPresent()
              && proof.sharing().counters().size() == 1
              && proof.sharing().lastValues().isEmpty()
              && proof.sharing().picks().isEmpty()
              && proof.rising().isEmpty()
              && loop.header().isPresent()
              && proof.condition().equals(study.requirements());
      return plain ? Optional.of(inner) : Optional.empty();
    } catch (Refusal serial) {
      return Optional.empty();
    }
  }

  /** Takes in the next loop of a perfect, rectangular nest. */
  Optional<Stack> deepen(Stack stack) {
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
        .map(all -> new Stack(loops, stack.needs().and(inner.needs()).and(all), lengths));
  }

  /** The nest takes what an iteration makes for private, but its lanes would share it. */
  boolean hasLocalMemory(Candidate outer) {
    return localMemoryOf(study, outer).findAny().isPresent();
  }

  /** The stack slots of an iteration that are no registers. */
  static Stream<Instruction> localMemoryOf(Study study, Candidate outer) {
    SourceLoop source = outer.site().source();
    Body body = study.subject().body();
    return body.instructions(outer.site().blocks())
        .flatMap(instruction -> instruction.inputs().stream())
        .flatMap(input -> body.definition(input, Opcode.ALLOCA).stream())
        .filter(alloca -> !body.isRegister(alloca.id()))
        .distinct()
        .filter(
            alloca ->
                body.slot(alloca.id())
                    .variable()
                    .map(local -> source.range().contains(local.offset()))
                    .orElse(true));
  }

  /** Whether a {@code reduction} clause can name all that a loop totals, and would pay. */
  boolean totalsOnLanes(Candidate inner, Stack stack) {
    Proof proof = inner.proof();
    boolean plainTotals =
        (proof.remedies().isEmpty()
                || stack.totals().stream()
                    .anyMatch(each -> each.loop().loop().equals(inner.loop())))
            && !proof.sharing().testsAStart()
            && proof.remedies().accumulators().stream()
                .noneMatch(Remedies.Accumulator::needsFiniteStart)
            && Stream.concat(
                    proof.sharing().reductions().stream().map(each -> each.variable().type()),
                    proof.remedies().accumulators().stream().map(Remedies.Accumulator::type))
                .allMatch(type -> type.bytes() >= Integer.BYTES)
            && proof.sharing().reductions().stream().noneMatch(each -> each.variable().register());
    return plainTotals
        && (isRowOfData(inner.loop())
            || new Trips(study).typicalTrips(inner.loop()).compareTo(MIN_TOTALLED) >= 0);
  }

  /**
   * Whether a loop's length is data, and a warp that Heddle lays along it would read in one piece.
   */
  boolean isRowOfData(Loop loop) {
    return profile.outlines()
        && new Trips(study).most(loop).isEmpty()
        && Strides.accessesIn(study.nest(), loop).anyMatch(each -> Strides.streams(each, loop));
  }
}
