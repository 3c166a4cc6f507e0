package heddle.syntax;

import java.math.BigInteger;
import java.util.List;

/**
 * A function's definition.
 *
 * @param loops its outermost loops, in order
 * @param locals its parameters and all the variables declared inside it
 * @param folded the values in it that depend on a macro, and that the IR holds as plain numbers
 * @param generic whether the text has other meanings than the one compiled, or can't take a
 *     directive: it is in a template, a lambda or a {@code constexpr} function
 */
public record SourceFunction(
    String name,
    Range range,
    List<SourceLoop> loops,
    List<Variable> locals,
    List<Folded> folded,
    boolean generic) {

  /**
   * A value that another build may change, though the IR can't show it.
   *
   * @param offset where it is used
   * @param spelling an integer constant expression that is valid throughout the function's loops
   *     and binds as tightly as a name; empty if there is none
   * @param scope where in the file the spelling has this meaning, which matters to callers
   */
  public record Folded(int offset, String spelling, BigInteger value, Range scope) {}
}
