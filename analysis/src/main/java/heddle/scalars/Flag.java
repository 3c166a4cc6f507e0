package heddle.scalars;

import heddle.ir.Instruction;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.loops.NaturalLoop;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/**
 * An integer that a loop never reads, and may set to one constant. That is the maximum of the two
 * if it starts no higher, and for a constant of 0 or less the minimum if it starts no lower.
 */
record Flag(Reduction reduction, Condition start) {
  static Optional<Flag> of(Body body, NaturalLoop loop, int register, Variable variable) {
    List<Instruction> uses =
        body.instructions(loop).filter(use -> body.registerOf(use) == register).toList();
    if (!(variable.type() instanceof CType.Integral type)
        || variable.opaque()
        || !(uses.get(0).operand(0) instanceof Operand.Literal literal)
        || !uses.stream().allMatch(use -> use.operand(0).equals(literal))) {
      return Optional.empty();
    }
    Poly value = Arithmetic.wrap(Poly.of(literal.value()), type.bits(), type.signed());
    Poly first = Poly.of(new Atom.Entry(variable, type));
    boolean raises = value.leadingSign() > 0;
    Reduction.Operator operator =
        type.bits() == 1
            ? (raises ? Reduction.Operator.OR : Reduction.Operator.AND)
            : (raises ? Reduction.Operator.MAX : Reduction.Operator.MIN);
    return Optional.of(
        new Flag(
            new Reduction(variable, operator),
            raises ? Condition.atMost(first, value) : Condition.atMost(value, first)));
  }
}
