/**
 * Accesses, the symbolic range analysis that folds them into footprints, and what is known about
 * which bases overlap. Uses only the model.
 */
@NullMarked
package heddle.memory;

import org.jspecify.annotations.NullMarked;
