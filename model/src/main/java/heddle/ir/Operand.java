package heddle.ir;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** An input of an instruction. */
public sealed interface Operand {
  /** The result of the instruction with this id in the same routine. */
  record Result(int id) implements Operand {}

  /** The routine's parameter at this index. */
  record Argument(int index) implements Operand {}

  /** An integer, sign-extended from its width, except that a one-bit true is 1. */
  record Literal(BigInteger value, int bits) implements Operand {}

  /** The address of a global variable, moved by the steps of a constant address expression. */
  record GlobalAddress(String name, List<Step> steps) implements Operand {}

  /**
   * Any other constant: a floating-point number, null, undef, a function, an alias.
   *
   * @param text LLVM's spelling of it, equal for equal constants
   * @param location what it is, if that is a global's address as an integer
   */
  record Other(IrType type, String text, Optional<Location> location) implements Operand {}

  /** The number that lies so many bytes above an address. */
  record Location(GlobalAddress address, long bytes) {}
}
