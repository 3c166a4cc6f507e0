/**
 * Finds a function's loops, and evaluates a region of them symbolically into a {@link
 * heddle.loops.Nest}: its loops, accesses and obstacles, in the variables that are in scope where
 * it starts. Uses the model, {@code heddle.memory} and {@code heddle.calls}.
 */
@NullMarked
package heddle.loops;

import org.jspecify.annotations.NullMarked;
