/**
 * Insertions into a file's bytes, and the markers that let Heddle take them out again. Text here
 * has one char for each byte, so every encoding passes through unchanged. Uses only the model.
 */
@NullMarked
package heddle.edit;

import org.jspecify.annotations.NullMarked;
