package heddle.plan;

import com.google.common.collect.ImmutableSet;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/**
 * Which threads run what, in a kernel that Heddle writes out itself.
 *
 * @param solos the statements outside a team's lanes that only its leader runs
 * @param atomics the targets of the statements that must be atomic
 * @param unrolled where the loops start that each thread runs and should unroll
 * @param tested the loops whose totals may be read and written only if they have an iteration
 * @param cached the private arrays of which a whole team has one
 * @param constant the variables whose arrays nothing in the region writes
 */
public record Grid(
    List<Spread> spreads,
    List<Solo> solos,
    List<Range> atomics,
    List<Integer> unrolled,
    List<SourceLoop> tested,
    List<Variable> cached,
    ImmutableSet<String> constant) {
  /** The header that the copy of a loop without a canonical one has. */
  public static final String RECOUNTED = Normalization.HEADER;

  /** The counter of that header. */
  public static final String TURN = Normalization.TURN.print();

  /** What shares a loop's iterations. */
  public enum Dimension {
    X,
    Y,
    Z,
    TEAMS,
    LANES
  }

  /**
   * A loop whose iterations run at once.
   *
   * @param header absent if its copy has the header {@link #RECOUNTED}
   * @param length about how many they are, or -1. Any number gives the same results
   */
  public record Spread(
      Range loop, Optional<SourceLoop.Header> header, Dimension dimension, Expression length) {}

  /** {@code results} are the variables that the other lanes must then take from the leader. */
  public record Solo(Range statement, List<Variable> results) {}
}
