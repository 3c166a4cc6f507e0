/**
 * Judges the directives that a file already has. A construct is safe only by a symbolic proof, and
 * faulty only by its own text or by a run of {@code heddle.simulation} that shows the fault. Uses
 * the model and the rest of the analysis.
 */
@NullMarked
package heddle.races;

import org.jspecify.annotations.NullMarked;
