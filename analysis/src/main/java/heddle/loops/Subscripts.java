package heddle.loops;

import heddle.ir.Step;
import heddle.loops.Value.Pointer;
import heddle.loops.Value.Route;
import heddle.symbolic.Address;
import heddle.symbolic.Poly;
import heddle.symbolic.Shape;
import heddle.syntax.CType;
import java.util.List;

/**
 * Applies the steps of an address computation to a pointer. A step whose stride is that of one of
 * the base's declared dimensions moves that dimension's subscript, so no extent enters the address.
 */
final class Subscripts {
  private Subscripts() {}

  /**
   * A step with its index evaluated.
   *
   * @param runTimeExtents how many variable lengths Clang multiplied the index by
   */
  record Move(Step.Kind kind, Poly index, long stride, int runTimeExtents) {}

  static Pointer apply(Pointer start, List<Move> moves) {
    Pointer pointer = start;
    for (Move move : moves) {
      pointer = apply(pointer, move);
    }
    return pointer;
  }

  private static Pointer apply(Pointer pointer, Move move) {
    Address address = pointer.address();
    Shape shape = address.base().shape();
    int last = shape.rank() - 1;
    Poly bytes = move.index().times(move.stride());
    if (move.kind() == Step.Kind.FIELD && bytes.isZero() && pointer.level() < last) {
      // From a std::array to the array that it wraps.
      return pointer;
    }
    if (move.kind() == Step.Kind.FIELD
        || (move.kind() == Step.Kind.ELEMENT && pointer.level() > last)) {
      boolean inside = bytes.isConstant() && shape.element() instanceof CType.Struct;
      Route route = inside ? Route.SUBSCRIPTS : Route.ARITHMETIC;
      return new Pointer(address, last + 1, pointer.route()).moved(address.plus(bytes), route);
    }
    boolean element = move.kind() == Step.Kind.ELEMENT;
    for (int level = Math.max(0, pointer.level() + (element ? 1 : 0)); level <= last; level++) {
      if (fits(shape.levels().get(level), move)) {
        Address moved = level == last ? address.plus(bytes) : address.plusRows(level, move.index());
        boolean orderly = element || level == 0 || move.index().isZero();
        return new Pointer(address, level, pointer.route())
            .moved(moved, orderly ? Route.SUBSCRIPTS : Route.ARITHMETIC);
      }
    }
    if (move.index().isZero()) {
      return pointer;
    }
    // Clang leaves out the step to a struct's first member, so an array there shows up like this.
    boolean member = shape.element() instanceof CType.Struct && move.runTimeExtents() == 0;
    boolean reshaping = (element && !member) || move.runTimeExtents() > 0;
    return pointer.moved(address.plus(bytes), reshaping ? Route.RESHAPING : Route.ARITHMETIC);
  }

  /** Whether a move goes in whole objects of a type. */
  private static boolean fits(CType type, Move move) {
    int variable = 0;
    CType tail = type;
    while (tail instanceof CType.Array array && array.variable()) {
      variable++;
      tail = array.element();
    }
    return variable == move.runTimeExtents() && tail.bytes() == move.stride();
  }
}
