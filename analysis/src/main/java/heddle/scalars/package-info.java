/**
 * Decides how the threads of a loop share each variable that it assigns. Uses the model, {@code
 * heddle.calls} and {@code heddle.loops}.
 */
@NullMarked
package heddle.scalars;

import org.jspecify.annotations.NullMarked;
