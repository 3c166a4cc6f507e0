package heddle.syntax;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Optional;

/**
 * The statements of a loop's body, each of which can be copied into a block of its own. No jump
 * enters or leaves one, and they declare nothing but plain variables.
 *
 * @param types how C spells the type of each number among the loop's variables
 */
public record Outline(List<Part> parts, ImmutableMap<Variable, String> types) {

  /**
   * One statement.
   *
   * @param mentions the variables that it names or declares
   * @param names all that it names, also functions, types and enumerators
   * @param declared the variables that it declares for the statements after it
   * @param cheap whether it is a declaration whose initializers have no effect, call or division
   */
  public record Part(
      Range range,
      ImmutableSet<Variable> mentions,
      ImmutableSet<String> names,
      List<Variable> declared,
      boolean cheap,
      Optional<Accumulation> accumulation) {}

  /**
   * A statement that adds terms to a {@code float} or a {@code double}, in that type.
   *
   * @param targets each place where the text names the total: twice in {@code s = s + x}
   */
  public record Accumulation(List<Operand> targets, CType.Floating type, List<Term> terms) {
    public String typeName() {
      return type.bytes() == Float.BYTES ? "float" : "double";
    }
  }

  /**
   * What is added or subtracted.
   *
   * @param factors its two operands if it is a product, or else none
   */
  public record Term(Operand value, boolean subtracted, List<Operand> factors) {}

  /** An expression without effects whose text is just that expression. */
  public record Operand(Range range, ImmutableSet<Variable> mentions) {}
}
