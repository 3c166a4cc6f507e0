/** Answers {@link heddle.solver.Solver}'s questions with Z3. Internal. */
@NullMarked
package heddle.z3;

import org.jspecify.annotations.NullMarked;
