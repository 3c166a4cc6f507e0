package heddle.generator;

import com.google.common.collect.ImmutableSet;
import java.util.Locale;

/** What a generated function holds. Runs are counted by these. */
enum Shape {
  SINGLE_LOOP,
  RECTANGULAR,
  TRIANGULAR,
  STRIDED,
  DESCENDING,
  MIN_MAX_BOUND,
  LOADED_BOUND,
  SIBLING_LOOPS,
  TIME_LOOP,
  NARROW_COUNTER,
  UNSIGNED_COUNTER,
  WIDE_COUNTER,
  WHILE_LOOP,
  DO_LOOP,
  POINTER_WALK,
  AFFINE,
  LINEARIZED,
  TWO_DIMENSIONAL,
  GATHER,
  SCATTER,
  DIVISION,
  REMAINDER,
  MASK,
  NARROWED_SUBSCRIPT,
  COUNTER_CONDITION,
  INVARIANT_CONDITION,
  DATA_CONDITION,
  JUMP,
  TEMPORARY,
  LAST_VALUE,
  OCCASIONAL_VALUE,
  REDUCTION,
  MEMORY_REDUCTION,
  FLAG,
  ARG_MAX,
  SECOND_COUNTER,
  CARRIED_SCALAR,
  SCRATCH_ARRAY,
  BLOCK_COPY,
  CALLEE,
  GLOBAL_IN_CALLEE,
  KNOWN_CALLERS,
  STRUCT,
  ROW_POINTERS,
  BYTES,
  GLOBAL,
  RESTRICT;

  /** With any of these, which accesses happen depends on the contents of memory. */
  static final ImmutableSet<Shape> STEERED_BY_DATA =
      ImmutableSet.of(LOADED_BOUND, GATHER, SCATTER, DATA_CONDITION, JUMP, ROW_POINTERS);

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
