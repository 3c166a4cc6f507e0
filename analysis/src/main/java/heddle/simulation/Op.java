package heddle.simulation;

import heddle.ir.Instruction;
import heddle.probes.Probe;
import org.jspecify.annotations.Nullable;

/** An instruction, ready to run. Its operands are places among the values of a {@link Frame}. */
final class Op {
  /** What it does, where its opcode leaves that open. */
  enum Kind {
    NOTHING,
    /** It isn't modelled. */
    HALT,
    ALLOCATE,
    MOVE,
    /** A store to a variable that is kept among the values. */
    SET,
    LOAD,
    STORE,
    ADDRESS,
    ADD,
    SUBTRACT,
    MULTIPLY,
    WIDEN,
    NARROW,
    LESS,
    FLOAT_ADD,
    FLOAT_MULTIPLY,
    /** Any other that {@link Numbers} computes. */
    COMPUTE,
    PHI,
    JUMP,
    BRANCH,
    SWITCH,
    CALL,
    PROBE,
    RETURN
  }

  final Instruction source;
  final int id;
  Kind kind = Kind.HALT;
  int[] inputs = {};
  int a;
  int b;

  /** The width of its result, or of what it stores. */
  int bits;

  int inputBits;
  boolean floating;

  /** Whether signed overflow is undefined. */
  boolean exact;

  int bytes;

  /** Whether a load's value counts: it is used, and not just to set a bit-field. */
  boolean matters;

  boolean ordered;

  /** A predicate, the name of an operation, or a callee. */
  String name = "";

  long[] strides = {};

  /** The instructions that it may jump to, or for a phi the branches that lead to it. */
  int[] targets = {};

  @Nullable Probe probe;
  @Nullable Code callee;

  Op(Instruction source) {
    this.source = source;
    this.id = source.id();
  }
}
