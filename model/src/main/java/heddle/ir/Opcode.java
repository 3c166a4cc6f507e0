package heddle.ir;

/** What an instruction does. Operands are in LLVM's order unless a constant says otherwise. */
public enum Opcode {
  /** {@link Detail.Slot}. The operand is the number of elements. */
  ALLOCA,
  /** {@link Detail.Memory}. */
  LOAD,
  /** {@link Detail.Memory}. The value, then the address. */
  STORE,
  /** {@link Detail.Steps}. The only operand is the pointer. */
  ADDRESS,
  ADD,
  SUB,
  MUL,
  SDIV,
  UDIV,
  SREM,
  UREM,
  SHL,
  LSHR,
  ASHR,
  AND,
  OR,
  XOR,
  FADD,
  FSUB,
  FMUL,
  FDIV,
  TRUNC,
  ZEXT,
  SEXT,
  /** A conversion between floating-point types. */
  FCAST,
  PTRTOINT,
  /** {@link Detail.Comparison}. */
  ICMP,
  /** {@link Detail.Comparison}. */
  FCMP,
  SELECT,
  /** {@link Detail.Incoming}. */
  PHI,
  /** {@link Detail.Callee}. The operands are the arguments. */
  CALL,
  /** Any other instruction that computes a value and has no effect. {@link Detail.Named}. */
  PURE,
  /** Any other instruction that doesn't end a block, such as an atomic. {@link Detail.Named}. */
  EFFECT,
  /** {@link Detail.Targets}: one block, or with a condition the true and the false block. */
  BRANCH,
  /** {@link Detail.Targets}: the default, then the cases. Operands: the value, then each case. */
  SWITCH,
  /** The operand, if any, is the result. */
  RETURN,
  UNREACHABLE,
  /**
   * Any other terminator, such as a call that may throw or a computed goto. {@link Detail.Targets}.
   * The operands are all the values that it uses.
   */
  JUMP
}
