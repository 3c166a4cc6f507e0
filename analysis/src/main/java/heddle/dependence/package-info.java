/**
 * Decides whether two iterations of a loop in a nest can touch the same memory, and under which
 * conditions they can't. Uses the model, {@code heddle.loops} and {@code heddle.memory}.
 */
@NullMarked
package heddle.dependence;

import org.jspecify.annotations.NullMarked;
