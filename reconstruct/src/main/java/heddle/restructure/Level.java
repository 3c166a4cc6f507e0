package heddle.restructure;

import heddle.affine.Step;
import heddle.affine.Timetable.Promise;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.List;

/**
 * One loop of a new nest.
 *
 * @param place its number among what the loop around it holds
 * @param rows one, or for a wavefront of tiles the two whose tile numbers it sums
 * @param tiles how much of each row an iteration takes; none if it runs over single values
 * @param span the most iterations that a tile around it leaves it; 0 if there is no such tile
 */
record Level(int place, List<Row> rows, List<Integer> tiles, int span, Mode mode) {
  /** How many iterations of a jammed loop run together. */
  static final int JAM = 4;

  /** How its iterations run. */
  enum Mode {
    SERIAL(Promise.IN_ORDER),
    /** In order, and each waits for a result of the one before. */
    CHAINED(Promise.IN_ORDER),
    THREADS(Promise.AT_ONCE),
    LANES(Promise.AT_ONCE),
    THREADS_AND_LANES(Promise.AT_ONCE),
    /** On vector lanes that each keep a part of a total. */
    SUM(Promise.SUMMED),
    /** A few at a time, inside the loop that it holds. */
    JAMMED(Promise.SUMMED);

    final Promise promise;

    Mode(Promise promise) {
      this.promise = promise;
    }

    boolean hasThreads() {
      return this == THREADS || this == THREADS_AND_LANES;
    }

    boolean hasLanes() {
      return this == LANES || this == THREADS_AND_LANES || this == SUM;
    }
  }

  static Level over(int place, Row row, int span, Mode mode) {
    return new Level(place, List.of(row), List.of(), span, mode);
  }

  boolean isTiling() {
    return !tiles.isEmpty();
  }

  Row row() {
    return rows.get(0);
  }

  Level in(Mode other) {
    return new Level(place, rows, tiles, span, other);
  }

  Poly timeOf(Step step) {
    if (!isTiling()) {
      return row().at(step);
    }
    Poly sum = Poly.ZERO;
    for (int i = 0; i < rows.size(); i++) {
      sum = sum.plus(Arithmetic.floor(rows.get(i).at(step), BigInteger.valueOf(tiles.get(i))));
    }
    return sum;
  }
}
