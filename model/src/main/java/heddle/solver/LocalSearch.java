package heddle.solver;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.solver.Valuation.Cell;
import heddle.solver.Valuation.Sign;
import heddle.symbolic.Condition;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a solution by trial, far faster than a solver finds one. Each move takes a conjunct
 * that fails, and shifts one atom just far enough to satisfy it. Of those moves it makes the one
 * that breaks least, and a conjunct weighs more each time that it is taken.
 *
 * <p>It can miss a solution, and never invents one. Its dice have a fixed seed.
 */
final class LocalSearch {
  private static final int MOVES_PER_START = 16;
  private static final int SMALL = 5;

  private final Valuation valuation = new Valuation();
  private final List<Goal> goals = new ArrayList<>();
  private final ListMultimap<Cell, Goal> goalsOf =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private final Random dice = new Random(1);

  private static final class Goal {
    final Valuation.Test test;
    boolean holds;
    int weight;

    Goal(Valuation.Test test) {
      this.test = test;
    }
  }

  private record Move(Cell cell, BigInteger to, int gain) {}

  LocalSearch(List<Condition> conjuncts) {
    for (Condition conjunct : conjuncts) {
      Goal goal = new Goal(valuation.compile(conjunct));
      goals.add(goal);
      valuation.sourcesOf(conjunct).forEach(cell -> goalsOf.put(cell, goal));
    }
  }

  /** Whether it finds a solution before it has evaluated some number of terms in all. */
  boolean succeedsWithin(long steps) {
    for (int start = 0; start < steps && valuation.steps() < steps; start++) {
      for (Cell cell : valuation.free()) {
        cell.set(start == 0 ? BigInteger.TWO : anyNumber(cell));
      }
      for (Goal goal : goals) {
        goal.holds = goal.test.holds();
        goal.weight = 1;
      }
      if (climb()) {
        return true;
      }
    }
    return false;
  }

  private boolean climb() {
    Cell last = null;
    for (int moves = 0; moves < MOVES_PER_START; moves++) {
      List<Goal> failing = goals.stream().filter(goal -> !goal.holds).toList();
      if (failing.isEmpty()) {
        return true;
      }
      Goal goal = oneOf(failing);
      goal.weight++;
      List<Sign> obstacles = goal.test.obstacles().toList();
      Sign obstacle = obstacles.isEmpty() ? null : oneOf(obstacles);
      if (obstacle == null || obstacle.sum().sources.isEmpty()) {
        return false;
      }
      Move move = bestMove(obstacle, last);
      last = move.cell;
      last.set(move.to);
      goalsOf.get(last).forEach(each -> each.holds = each.test.holds());
    }
    return goals.stream().allMatch(goal -> goal.holds);
  }

  /** To move the same cell again would most often undo the last move. */
  private Move bestMove(Sign obstacle, @Nullable Cell last) {
    Move best = null;
    for (Cell cell : obstacle.sum().sources) {
      if (cell.equals(last) && dice.nextInt(4) > 0) {
        continue;
      }
      BigInteger from = cell.get();
      if (mend(obstacle, cell)) {
        int gain = dice.nextInt(2);
        for (Goal goal : goalsOf.get(cell)) {
          if (goal.test.holds() != goal.holds) {
            gain += 2 * (goal.holds ? -goal.weight : goal.weight);
          }
        }
        if (best == null || gain > best.gain) {
          best = new Move(cell, cell.get(), gain);
        }
      }
      cell.set(from);
    }
    if (best != null) {
      return best;
    }
    Cell cell = oneOf(List.copyOf(obstacle.sum().sources));
    return new Move(cell, anyNumber(cell), 0);
  }

  /** Moves a cell in ever longer strides either way until the sum's sign changes, and then back. */
  private static boolean mend(Sign obstacle, Cell cell) {
    BigInteger from = cell.get();
    BigInteger before = obstacle.sum().get();
    int widest = cell.range.high().subtract(cell.range.low()).bitLength();
    for (int bits = 0; bits < 4 * widest; bits = Math.max(1, 4 * bits)) {
      BigInteger stride = BigInteger.ONE.shiftLeft(bits);
      for (BigInteger to : List.of(from.add(stride), from.subtract(stride))) {
        cell.set(to);
        BigInteger after = obstacle.sum().get();
        if (after.signum() != before.signum()) {
          if (before.signum() != 0) {
            approach(obstacle, cell, new Sample(from, before), new Sample(cell.get(), after));
          }
          return obstacle.holds();
        }
      }
    }
    return false;
  }

  private record Sample(BigInteger at, BigInteger sum) {}

  /** Leaves the cell where the sign has just changed. A line takes two interpolations. */
  private static void approach(Sign obstacle, Cell cell, Sample outside, Sample inside) {
    for (int round = 0; inside.sum.signum() != 0; round++) {
      BigInteger gap = inside.at.subtract(outside.at);
      if (gap.abs().equals(BigInteger.ONE)) {
        break;
      }
      BigInteger step =
          round < 2
              ? gap.multiply(outside.sum).divide(outside.sum.subtract(inside.sum))
              : gap.shiftRight(1);
      cell.set(outside.at.add(step.signum() == 0 ? BigInteger.valueOf(gap.signum()) : step));
      Sample middle = new Sample(cell.get(), obstacle.sum().get());
      if (middle.sum.signum() == outside.sum.signum()) {
        outside = middle;
      } else {
        inside = middle;
      }
    }
    cell.set(inside.at);
  }

  /** Most solutions have only small numbers, but an overflow needs some of each size. */
  private BigInteger anyNumber(Cell cell) {
    BigInteger size =
        dice.nextInt(3) > 0
            ? BigInteger.valueOf(dice.nextInt(SMALL))
            : BigInteger.ONE.shiftLeft(dice.nextInt(cell.range.magnitude().bitLength() + 1));
    return dice.nextInt(6) == 0 ? size.negate() : size;
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(dice.nextInt(choices.size()));
  }
}
