/**
 * What a file looks like: its bytes, declarations, types, loops and preprocessor lines, with their
 * places. Uses no other package.
 */
@NullMarked
package heddle.syntax;

import org.jspecify.annotations.NullMarked;
