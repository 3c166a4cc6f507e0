package heddle.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.plan.Grid.Dimension;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Guard;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Gives a stack's loops the dimensions of a {@link Grid}. Neighbouring threads get neighbouring
 * data.
 */
record Grids(Study study, Profile profile, Guard guard) {
  private static final Expression UNKNOWN = Expression.of(-1);

  /** A longer body has loads enough in flight, and would cost registers. */
  private static final int MOST_UNROLLED_OPERATIONS = 24;

  /** This may add to the guard. */
  Grid of(Stack stack) throws Refusal {
    List<Candidate> loops = new ArrayList<>(Lists.reverse(stack.loops()));
    List<Dimension> dimensions = List.of(Dimension.TEAMS, Dimension.Z);
    if (stack.lanes().isEmpty()) {
      dimensions = List.of(Dimension.X, Dimension.Y, Dimension.Z);
      Candidate fastest = loops.stream().min(Comparator.comparingLong(this::jumpsOf)).orElseThrow();
      loops.remove(fastest);
      loops.add(0, fastest);
    }
    List<Grid.Spread> spreads = new ArrayList<>();
    for (int i = 0; i < Math.min(loops.size(), dimensions.size()); i++) {
      spreads.add(spread(loops.get(i), dimensions.get(i)));
    }
    for (Candidate lane : stack.lanes()) {
      spreads.add(spread(lane, Dimension.LANES));
    }
    return new Grid(
        List.copyOf(spreads),
        new Solos(study, stack).find().orElseThrow(),
        stack.outer().proof().remedies().atomics().stream()
            .map(update -> update.text().target())
            .toList(),
        Stacks.insideOf(stack).stream()
            .filter(loop -> spreads.stream().noneMatch(own -> own.loop().equals(loop.range())))
            .filter(this::unrolls)
            .map(loop -> loop.range().start())
            .toList(),
        stack.totals().stream()
            .map(InnerTotals::loop)
            .filter(inner -> mayBeEmpty(inner.loop()))
            .map(inner -> inner.site().source())
            .toList(),
        stack.outer().proof().remedies().scratches().stream()
            .filter(any -> stack.outer().cached())
            .map(Remedies.Scratch::variable)
            .toList(),
        constantIn(study));
  }

  private boolean mayBeEmpty(Loop loop) {
    return !study
        .premises()
        .prover()
        .assuming(guard.established())
        .assuming(loop.entry())
        .proves(loop.runs());
  }

  /** The variables that lead to memory which a region only reads. */
  static ImmutableSet<String> constantIn(Study study) {
    List<Base> written =
        study.nest().accesses().stream().filter(Access::write).map(Access::base).toList();
    return study.nest().accesses().stream()
        .map(Access::base)
        .filter(base -> Interludes.hasOwnName(base) && !written.contains(base))
        .flatMap(base -> StandIns.rootOf(base).stream())
        .map(Variable::name)
        .collect(toImmutableSet());
  }

  /** An access counts for more the deeper it is. */
  private long jumpsOf(Candidate loop) {
    return Strides.accessesIn(study.nest(), loop.loop())
        .filter(access -> Strides.jumps(access, loop.loop()))
        .mapToLong(access -> 1L << (3 * access.loops().size()))
        .sum();
  }

  private Grid.Spread spread(Candidate loop, Dimension dimension) throws Refusal {
    Expression length = Normalization.TURNS;
    if (loop.normalization().isEmpty()) {
      Optional<Poly> most = new Trips(study).most(loop.loop());
      length = most.isPresent() ? guard.spell(most.get()) : UNKNOWN;
      // It is spelled where the kernel starts, and is safe to compute only where the region does.
      length = new Changes(study, study.range()).spare(length.print()) ? length : UNKNOWN;
    }
    return new Grid.Spread(loop.site().source().range(), loop.canonical(), dimension, length);
  }

  private boolean unrolls(SourceLoop source) {
    Loop loop = study.subject().siteOf(source).flatMap(study.nest()::loopAt).orElse(null);
    return loop != null
        && source.children().isEmpty()
        && source.header().flatMap(SourceLoop.Header::clauses).isPresent()
        && source.is(SourceLoop.Trait.DELIMITED)
        && loop.cost() <= MOST_UNROLLED_OPERATIONS
        && loop.count().filter(count -> !count.trips().isConstant()).isPresent();
  }
}
