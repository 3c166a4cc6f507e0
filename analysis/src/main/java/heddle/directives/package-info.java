/**
 * The pragmas and conditional lines that a file already has. {@link heddle.directives.Constructs}
 * is the tree of its parallel directives. Uses only the model.
 */
@NullMarked
package heddle.directives;

import org.jspecify.annotations.NullMarked;
