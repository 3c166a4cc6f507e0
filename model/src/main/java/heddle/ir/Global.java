package heddle.ir;

import com.google.common.collect.ImmutableMap;
import heddle.syntax.Variable;
import java.util.Optional;

/**
 * A variable of static storage, a string literal or a constant that the compiler made.
 *
 * @param threadLocal whether each thread has its own, also by {@code omp threadprivate}
 * @param variable its declaration, if the user's code can name it
 * @param internal whether other files that use its name mean another variable
 * @param contents what it holds at first, unless it is a large table, or code or another file sets
 *     it
 */
public record Global(
    String name,
    boolean constant,
    boolean threadLocal,
    Optional<Variable> variable,
    boolean internal,
    Optional<Contents> contents) {
  /** So many bytes, which are zero but for some scalars, by their offsets. */
  public record Contents(long bytes, ImmutableMap<Long, Operand> scalars) {}

  /** A global whose first contents aren't known. */
  public Global(
      String name,
      boolean constant,
      boolean threadLocal,
      Optional<Variable> variable,
      boolean internal) {
    this(name, constant, threadLocal, variable, internal, Optional.empty());
  }
}
