package heddle.simulation;

import heddle.ir.Operand;
import heddle.syntax.CType;
import java.util.OptionalLong;

/**
 * Arithmetic on values. An integer is sign-extended from its width, but a truth is 0 or 1. A
 * floating-point number is the bits of a {@code double}.
 */
final class Numbers {
  private Numbers() {}

  static long narrow(long value, int bits) {
    return bits == 1 ? value & 1 : value << (64 - bits) >> (64 - bits);
  }

  static long unsigned(long value, int bits) {
    return value << (64 - bits) >>> (64 - bits);
  }

  static double real(long value) {
    return Double.longBitsToDouble(value);
  }

  static long of(double value, int bits) {
    return Double.doubleToRawLongBits(bits == 32 ? (float) value : value);
  }

  /** The value of what is in memory. */
  static long loaded(long stored, int bits, boolean floating) {
    if (floating) {
      return bits == 32 ? of(Float.intBitsToFloat((int) stored), 64) : stored;
    }
    return narrow(stored, bits);
  }

  static long stored(long value, int bits, boolean floating) {
    return floating && bits == 32 ? Float.floatToRawIntBits((float) real(value)) : value;
  }

  /** The value of a constant other than a global's address. */
  static OptionalLong valueOf(Operand operand) {
    if (operand instanceof Operand.Literal literal) {
      return literal.bits() <= 64
          ? OptionalLong.of(literal.value().longValue())
          : OptionalLong.empty();
    }
    Operand.Other other = (Operand.Other) operand;
    String text = other.text().substring(other.text().indexOf(' ') + 1);
    if (text.equals("null") || text.equals("undef") || text.equals("poison")) {
      return OptionalLong.of(0);
    }
    if (text.startsWith("@")) {
      // No object lies there, so that only comparing it works.
      return OptionalLong.of(1 + Integer.toUnsignedLong(text.hashCode()));
    }
    if (!other.type().isFloat() || (other.type().bits() != 32 && other.type().bits() != 64)) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(
        text.startsWith("0x")
            ? Long.parseUnsignedLong(text.substring(2), 16)
            : of(Double.parseDouble(text), 64));
  }

  static long compute(Op op, long[] values) {
    long a = values[op.a];
    long b = values[op.b];
    int bits = op.bits;
    return switch (op.source.opcode()) {
      case SDIV -> narrow(a / divisor(b), bits);
      case SREM -> a % divisor(b);
      case UDIV -> narrow(Long.divideUnsigned(unsigned(a, bits), unsigned(divisor(b), bits)), bits);
      case UREM ->
          narrow(Long.remainderUnsigned(unsigned(a, bits), unsigned(divisor(b), bits)), bits);
      case SHL -> narrow(a << b, bits);
      case LSHR -> narrow(unsigned(a, bits) >>> b, bits);
      case ASHR -> a >> b;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SEXT -> -a;
      case FSUB -> of(real(a) - real(b), bits);
      case FDIV -> of(real(a) / real(b), bits);
      case FCAST -> of(real(a), bits);
      case SELECT -> a != 0 ? b : values[op.inputs[2]];
      case ICMP -> compare(op.name, a, b) ? 1 : 0;
      case FCMP -> compare(op.name, real(a), real(b)) ? 1 : 0;
      default -> convert(op, a, b);
    };
  }

  private static long divisor(long value) {
    if (value == 0) {
      throw new Halt("a division by zero");
    }
    return value;
  }

  private static long convert(Op op, long a, long b) {
    return switch (op.name) {
      case "fneg" -> of(-real(a), 64);
      case "frem" -> of(real(a) % real(b), op.bits);
      case "sitofp" -> of((double) a, op.bits);
      case "uitofp" -> {
        long natural = unsigned(a, op.inputBits);
        yield of(natural < 0 ? 0x1p64 + (double) natural : (double) natural, op.bits);
      }
      case "fptosi", "fptoui" -> {
        if (!(Math.abs(real(a)) < 0x1p63)) {
          throw new Halt("a conversion out of range");
        }
        yield narrow((long) real(a), op.bits);
      }
      case "inttoptr", "freeze" -> a;
      case "bitcast" -> loaded(stored(a, op.bits, !op.floating), op.bits, op.floating);
      default -> throw new Halt(op.name);
    };
  }

  private static boolean compare(String predicate, long a, long b) {
    return holds(
        predicate, predicate.charAt(0) == 'u' ? Long.compareUnsigned(a, b) : Long.compare(a, b));
  }

  private static boolean compare(String predicate, double a, double b) {
    boolean unordered = Double.isNaN(a) || Double.isNaN(b);
    if (unordered || predicate.equals("ord") || predicate.equals("uno")) {
      return unordered == (predicate.charAt(0) == 'u');
    }
    return holds(predicate, a < b ? -1 : a > b ? 1 : 0);
  }

  private static boolean holds(String predicate, int order) {
    boolean orEqual = predicate.charAt(predicate.length() - 1) == 'e';
    return switch (predicate.charAt(predicate.length() - 2)) {
      case 'e' -> order == 0;
      case 'n' -> order != 0;
      case 'l' -> order < 0 || (orEqual && order == 0);
      case 'g' -> order > 0 || (orEqual && order == 0);
      default -> throw new Halt(predicate);
    };
  }

  /** What each thread's part of a reduction starts with, as it is stored. */
  static long identity(String operator, CType type) {
    int bits = (int) type.bytes() * Byte.SIZE;
    if (type instanceof CType.Integral integral) {
      long greatest = integral.signed() ? -1L >>> (65 - bits) : -1L >>> (64 - integral.bits());
      return switch (operator) {
        case "*", "&&" -> 1;
        case "&" -> integral.bits() == 1 ? 1 : -1;
        case "min" -> greatest;
        case "max" -> integral.signed() ? ~greatest : 0;
        default -> 0;
      };
    }
    double start =
        switch (operator) {
          case "*", "&&" -> 1;
          case "min" -> Double.POSITIVE_INFINITY;
          case "max" -> Double.NEGATIVE_INFINITY;
          default -> 0;
        };
    return stored(of(start, 64), bits, true);
  }

  /** Folds one stored value into another. */
  static long combine(String operator, CType type, long left, long right) {
    int bits = (int) type.bytes() * Byte.SIZE;
    if (type instanceof CType.Integral integral) {
      int order =
          integral.signed()
              ? Long.compare(narrow(left, bits), narrow(right, bits))
              : Long.compareUnsigned(left, right);
      long result =
          switch (operator) {
            case "+" -> left + right;
            case "*" -> left * right;
            case "&" -> left & right;
            case "|" -> left | right;
            case "^" -> left ^ right;
            case "&&" -> left != 0 && right != 0 ? 1 : 0;
            case "||" -> left != 0 || right != 0 ? 1 : 0;
            default -> (order < 0) == operator.equals("min") ? left : right;
          };
      return integral.bits() == 1 && result != 0 ? 1 : result;
    }
    double a = real(loaded(left, bits, true));
    double b = real(loaded(right, bits, true));
    double result =
        switch (operator) {
          case "+" -> a + b;
          case "*" -> a * b;
          case "&&" -> a != 0 && b != 0 ? 1 : 0;
          case "||" -> a != 0 || b != 0 ? 1 : 0;
          default -> (a < b) == operator.equals("min") ? a : b;
        };
    return stored(of(result, 64), bits, true);
  }
}
