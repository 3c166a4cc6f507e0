/** Internal. Translates programs that have directives, and builds and runs the output. */
@NullMarked
package heddle.translation;

import org.jspecify.annotations.NullMarked;
