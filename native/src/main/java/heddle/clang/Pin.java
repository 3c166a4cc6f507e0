package heddle.clang;

import heddle.syntax.Range;
import java.math.BigInteger;

/**
 * A value that the IR relies on, and that a guard can test for.
 *
 * @param scope where in the main file the spelling has this meaning
 */
record Pin(String spelling, BigInteger value, Range scope) {
  /** Something depends on a macro in a way that no guard can test. */
  static final Pin UNSPELLABLE = new Pin("", BigInteger.ZERO, new Range(0, 0));
}
