/**
 * Follows pointers through a function, the small functions that it calls and its callers, to say
 * which bases of a loop are different objects. Uses the model, {@code heddle.loops}, {@code
 * heddle.calls} and {@code heddle.directives}.
 */
@NullMarked
package heddle.provenance;

import org.jspecify.annotations.NullMarked;
