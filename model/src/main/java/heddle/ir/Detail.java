package heddle.ir;

import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/**
 * What an instruction holds beside its operands. {@link Opcode} says which kind goes with which.
 */
public sealed interface Detail {
  /** Nothing more. */
  record None() implements Detail {}

  /** On integer arithmetic: whether signed overflow is undefined. */
  record Arithmetic(boolean noSignedWrap) implements Detail {}

  /** A stack slot, the size of its element, and the user's variable that lives in it. */
  record Slot(IrType element, long bytes, Optional<Variable> variable) implements Detail {}

  /**
   * A load or a store.
   *
   * @param aliasType the scalar type under C's aliasing rules, with one name for all pointers;
   *     empty if the access may alias anything
   * @param ordered whether it is volatile or atomic
   */
  record Memory(long bytes, String aliasType, boolean ordered) implements Detail {}

  /** The indices of an address computation. */
  record Steps(List<Step> steps) implements Detail {}

  /** A predicate by LLVM's name for it, such as {@code slt} or {@code oge}. */
  record Comparison(String predicate) implements Detail {}

  /** The block that each operand of a phi comes from. */
  record Incoming(List<Integer> blocks) implements Detail {}

  /** The linker name of the function called; empty for a function pointer or assembly. */
  record Callee(String name) implements Detail {}

  /** LLVM's name for the instruction. */
  record Named(String name) implements Detail {}

  /**
   * Where a terminator goes.
   *
   * @param loopStart on the back edge of a source loop, the start of that loop's range; else -1
   */
  record Targets(List<Integer> blocks, int loopStart) implements Detail {}
}
