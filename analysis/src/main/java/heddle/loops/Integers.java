package heddle.loops;

import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.loops.Value.Int;
import heddle.loops.Value.Truth;
import heddle.symbolic.Address;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Integer instructions on symbolic values. An empty result means that nothing is known. */
final class Integers {
  private Integers() {}

  static Optional<Value> binary(Instruction instruction, Value left, Value right, Trace trace) {
    if (left instanceof Truth a && right instanceof Truth b) {
      return logical(instruction.opcode(), a.condition(), b.condition()).map(Truth::new);
    }
    if (!(left instanceof Int a && right instanceof Int b)) {
      return Optional.empty();
    }
    int bits = a.bits();
    boolean exact = instruction.detail() instanceof Detail.Arithmetic flags && flags.noSignedWrap();
    return Optional.ofNullable(
        switch (instruction.opcode()) {
          case ADD -> ring(a, b, exact, Poly::plus);
          case SUB -> ring(a, b, exact, Poly::minus);
          case MUL -> ring(a, b, exact, Poly::times);
          case SDIV -> read(a, b, true, Arithmetic::divide);
          case UDIV -> read(a, b, false, Arithmetic::divide);
          case SREM -> read(a, b, true, Arithmetic::remainder);
          case UREM -> read(a, b, false, Arithmetic::remainder);
          case SHL -> Int.modular(a.poly().times(Arithmetic.powerOfTwo(b.read(true))), bits);
          case LSHR -> shiftRight(a, b, false);
          case ASHR -> shiftRight(a, b, true);
          case AND -> a.poly().isConstant() ? mask(b, a, trace) : mask(a, b, trace);
          case XOR ->
              b.read(true).equals(Poly.of(-1))
                  ? Int.exact(a.read(true).negate().plus(-1), bits, true)
                  : null;
          default -> null;
        });
  }

  private static Optional<Condition> logical(Opcode opcode, Condition a, Condition b) {
    return Optional.ofNullable(
        switch (opcode) {
          case AND -> a.and(b);
          case OR -> a.or(b);
          case XOR -> a.and(b.not()).or(a.not().and(b));
          default -> null;
        });
  }

  private static Int ring(Int a, Int b, boolean exact, BinaryOperator<Poly> operation) {
    return exact
        ? read(a, b, true, operation)
        : Int.modular(operation.apply(a.poly(), b.poly()), a.bits());
  }

  private static Int read(Int a, Int b, boolean signed, BinaryOperator<Poly> operation) {
    return Int.exact(operation.apply(a.read(signed), b.read(signed)), a.bits(), signed);
  }

  private static @Nullable Int shiftRight(Int a, Int b, boolean signed) {
    Poly divisor = Arithmetic.powerOfTwo(b.read(true));
    if (divisor.isConstant()) {
      return Int.exact(Arithmetic.floor(a.read(signed), divisor.constant()), a.bits(), signed);
    }
    return null;
  }

  private static @Nullable Int mask(Int value, Int mask, Trace trace) {
    if (!mask.poly().isConstant()) {
      return null;
    }
    BigInteger ones = mask.read(true).constant();
    if (ones.signum() < 0) {
      BigInteger unit = ones.negate();
      return unit.bitCount() == 1
          ? Int.modular(Arithmetic.floor(value.poly(), unit).times(unit), value.bits())
          : null;
    }
    BigInteger modulus = ones.add(BigInteger.ONE);
    Poly result =
        modulus.bitCount() == 1
            ? Arithmetic.remainder(value.read(false), Poly.of(modulus))
            : trace.unknown(new Interval(BigInteger.ZERO, ones));
    return new Int(result, value.bits(), true, true);
  }

  static Optional<Value> convert(Opcode opcode, Value value, IrType type) {
    int bits = type.bits();
    if (value instanceof Truth truth && type.isInteger()) {
      Poly whenTrue = Poly.of(opcode == Opcode.SEXT ? -1 : 1);
      return Optional.of(
          Int.exact(Arithmetic.choose(truth.condition(), whenTrue, Poly.ZERO), bits, true));
    }
    if (!(value instanceof Int number)) {
      return Optional.empty();
    }
    if (bits == 1) {
      return Interval.of(0, 1).contains(number.poly().range())
          ? Optional.of(new Truth(Condition.zero(number.poly()).not()))
          : Optional.empty();
    }
    return Optional.of(
        switch (opcode) {
          case ZEXT -> new Int(number.read(false), bits, true, true);
          case SEXT -> Int.exact(number.read(true), bits, true);
          default -> Int.modular(number.poly(), bits);
        });
  }

  static Optional<Condition> compare(String predicate, Value left, Value right) {
    if (left instanceof Int a && right instanceof Int b) {
      boolean equality = predicate.equals("eq") || predicate.equals("ne");
      boolean signed =
          equality
              ? (a.isExact(true) && b.isExact(true)) || !(a.isExact(false) || b.isExact(false))
              : predicate.startsWith("s");
      return Optional.of(relate(predicate, a.read(signed), b.read(signed)));
    }
    if (left instanceof Value.Pointer && right instanceof Value.Pointer) {
      return difference(left, right).map(bytes -> relate(predicate, bytes, Poly.ZERO));
    }
    if (left instanceof Value.Pointer a
        && right instanceof Value.Null
        && a.address().base() instanceof Base.Pointee base
        && a.address().equals(Address.of(base))) {
      return Optional.of(relate(predicate, Poly.of(new Atom.Location(base)), Poly.ZERO));
    }
    return Optional.empty();
  }

  /** How many bytes one pointer lies above another. */
  static Optional<Poly> difference(Value left, Value right) {
    if (!(left instanceof Value.Pointer a && right instanceof Value.Pointer b)
        || a.route() == Value.Route.RESHAPING
        || b.route() == Value.Route.RESHAPING) {
      return Optional.empty();
    }
    Poly bytes = a.address().bytes().minus(b.address().bytes());
    if (a.address().sharesRowWith(b.address())) {
      return Optional.of(bytes);
    }
    Base to = a.address().base();
    Base from = b.address().base();
    if (!Stream.of(from, to)
        .allMatch(
            base ->
                base.shape().rank() == 1
                    && base.isFixedIn(1)
                    && !(base instanceof Base.Anonymous))) {
      return Optional.empty();
    }
    return Optional.of(
        from.key().compareTo(to.key()) > 0
            ? bytes.plus(Poly.of(new Atom.Distance(from, to)))
            : bytes.minus(Poly.of(new Atom.Distance(to, from))));
  }

  private static Condition relate(String predicate, Poly a, Poly b) {
    return switch (predicate) {
      case "eq" -> Condition.equal(a, b);
      case "ne" -> Condition.equal(a, b).not();
      case "slt", "ult" -> Condition.less(a, b);
      case "sle", "ule" -> Condition.atMost(a, b);
      case "sgt", "ugt" -> Condition.less(b, a);
      case "sge", "uge" -> Condition.atMost(b, a);
      default -> throw new IllegalArgumentException("no integer predicate " + predicate);
    };
  }

  /** {@code test ? a : b}. */
  static Optional<Value> choose(Condition test, Value left, Value right) {
    if (left.equals(right)) {
      return Optional.of(left);
    }
    if (left instanceof Truth a && right instanceof Truth b) {
      Condition then = a.condition();
      Condition otherwise = b.condition();
      if (then.isTrue() || otherwise.isTrue()) {
        return Optional.of(new Truth(then.isTrue() ? test.or(otherwise) : test.not().or(then)));
      }
      return Optional.of(new Truth(test.and(then).or(test.not().and(otherwise))));
    }
    if (left instanceof Int a && right instanceof Int b) {
      return Optional.of(
          new Int(
              Arithmetic.choose(test, a.poly(), b.poly()),
              a.bits(),
              a.isExact(true) && b.isExact(true),
              a.isExact(false) && b.isExact(false)));
    }
    if (left instanceof Value.Pointer a
        && right instanceof Value.Pointer b
        && a.address().sharesRowWith(b.address())
        && a.level() == b.level()) {
      Poly bytes = Arithmetic.choose(test, a.address().bytes(), b.address().bytes());
      return Optional.of(
          a.moved(new Address(a.address().base(), a.address().rows(), bytes), b.route()));
    }
    return Optional.empty();
  }
}
