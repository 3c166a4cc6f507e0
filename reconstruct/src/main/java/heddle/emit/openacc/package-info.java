/** OpenACC's directives. Uses {@code heddle.emit}. */
@NullMarked
package heddle.emit.openacc;

import org.jspecify.annotations.NullMarked;
