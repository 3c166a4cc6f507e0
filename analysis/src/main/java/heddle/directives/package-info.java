/** The pragmas and conditional lines that a file already has. Uses only the model. */
@NullMarked
package heddle.directives;

import org.jspecify.annotations.NullMarked;
