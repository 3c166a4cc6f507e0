/**
 * Makes a file's directives visible in the IR, which lacks them: a copy of the text calls a
 * function in their place. Says what each construct then means in each routine. Uses the model,
 * {@code heddle.directives}, {@code heddle.loops} and {@code heddle.scalars}.
 */
@NullMarked
package heddle.probes;

import org.jspecify.annotations.NullMarked;
