package heddle.syntax;

import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A loop statement.
 *
 * @param range from its keyword to its last brace or semicolon, widened to whole macro uses
 * @param header present if the loop has OpenMP's canonical form, as both GCC and Clang read it
 * @param mentions the variables that it names, also through macros
 * @param children the loops directly inside it, in order
 * @param body the statement that it repeats, if text may go right before and right after that
 * @param updates those at any depth, in order, but not those of lambdas
 * @param measured the variables that it names other than for a value, an assignment or an array's
 *     decay: under {@code sizeof}, {@code typeof} or {@code &}, or to bind a reference
 * @param subscripted those that it names only to read or assign one of their numbers
 * @param walk present if it has the canonical form with a pointer or a random-access iterator for a
 *     counter, or is a range-based loop over a named array or vector, counted by its hidden
 *     iterator
 * @param arms the branches of its {@code if} statements at any depth, but not in lambdas, whose
 *     text can be replaced by an empty block
 * @param neighbours the statements of its block since the loop before it, that can be put in braces
 *     and that no jump enters or leaves. In a loop's body those before the first loop and after the
 *     last count too
 * @param statements likewise those of its own body, if that is a block with a call and no loop
 * @param outline present if it has a header, is part of a nest, and its statements can be moved.
 *     C89 has none, as it lacks the declarations that a new nest needs
 */
public record SourceLoop(
    Range range,
    Optional<Header> header,
    ImmutableSet<Trait> traits,
    ImmutableSet<Variable> mentions,
    List<SourceLoop> children,
    Optional<Range> body,
    List<Update> updates,
    List<ExitTest> exits,
    ImmutableSet<Variable> measured,
    ImmutableSet<Variable> subscripted,
    Optional<Header> walk,
    List<Range> arms,
    List<Range> neighbours,
    List<Range> statements,
    Optional<Outline> outline) {

  /**
   * The header of a canonical loop: {@code for (i = a; i < b; i += c)} and its kin, with an integer
   * counter other than a bool or an enumeration, and no side effect or counter in a, b or c.
   *
   * @param inequality whether the test is {@code !=}, and so the step a literal one
   * @param operands the variables named in a, b and c
   * @param range from the keyword to the start of the body
   */
  public record Header(
      Variable counter,
      boolean inequality,
      ImmutableSet<Variable> operands,
      Range range,
      Optional<Clauses> clauses) {}

  /**
   * The text of a header's a, b and c, where no macro holds what is between them.
   *
   * @param type the counter's, if the header declares it, or else empty
   * @param step absent for {@code ++} and {@code --}
   * @param end the offset after the closing parenthesis
   * @param inclusive whether the counter reaches the bound
   */
  public record Clauses(
      String type,
      Range first,
      Range bound,
      Optional<Range> step,
      int end,
      boolean rises,
      boolean inclusive) {}

  /**
   * A statement {@code x op= e;} with one of {@code + - * & | ^}, or one that is {@code ++} or
   * {@code --} of x, which {@code omp atomic} accepts. x is a plain number of at most 8 bytes and
   * has no side effect, and e has no assignment.
   *
   * @param statement with its semicolon
   * @param target the text of x and no more
   */
  public record Update(Range statement, Range target, ImmutableSet<Variable> targetMentions) {}

  /**
   * A statement {@code if (condition) S} directly in the body, where S always leaves the loop.
   *
   * @param condition the text between the parentheses, which has no side effect
   * @param mentions the variables that the condition names
   */
  public record ExitTest(Range statement, Range condition, ImmutableSet<Variable> mentions) {}

  /** A fact about a loop's text. */
  public enum Trait {
    /** The range holds just this loop, so text may go before and after it: no macro adds more. */
    DELIMITED,
    /** It is a statement of a block, not the body of a label or of another statement. */
    IN_BLOCK,
    /** It is in a block, right after the loop that comes before it in its list. */
    FOLLOWS_LOOP,
    /** Its body is one loop, or a block of nothing but loops. */
    ONLY_LOOPS,
    /** It holds a label, or a case of a switch outside it. */
    HAS_LABEL,
    /** It declares a static or thread-local variable. */
    HAS_STATIC,
    /** It declares an {@code extern} variable, which no local of that name can hide. */
    HAS_EXTERN,
    /** It holds a {@code const_cast}. */
    HAS_CONST_CAST,
    /** Its function is C's {@code inline} and not {@code static}, so it may call no static one. */
    IN_EXTERNAL_INLINE,
    /** It holds a cast to, or declares something of, a variably modified type. */
    HAS_VARIABLE_TYPE,
    /** It holds a return, or a break or goto that leaves it, even one that is never compiled. */
    HAS_EXIT,
    /** As {@link #HAS_EXIT}, outside the statements of its exit tests. */
    HAS_OTHER_EXIT
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** This loop and all the loops inside it, in order. */
  public Stream<SourceLoop> andDescendants() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(SourceLoop::andDescendants));
  }
}
