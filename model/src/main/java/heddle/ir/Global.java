package heddle.ir;

import heddle.syntax.Variable;
import java.util.Optional;

/**
 * A variable of static storage, a string literal or a constant that the compiler made.
 *
 * @param threadLocal whether each thread has its own, also by {@code omp threadprivate}
 * @param variable its declaration, if the user's code can name it
 * @param internal whether other files that use its name mean another variable
 */
public record Global(
    String name,
    boolean constant,
    boolean threadLocal,
    Optional<Variable> variable,
    boolean internal) {}
