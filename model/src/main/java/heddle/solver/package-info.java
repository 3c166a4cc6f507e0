/**
 * Decides conditions: cheaply where linear reasoning is enough, and otherwise through a {@link
 * heddle.solver.Solver}. Every budget counts steps, never time. Uses {@code heddle.symbolic}.
 */
@NullMarked
package heddle.solver;

import org.jspecify.annotations.NullMarked;
