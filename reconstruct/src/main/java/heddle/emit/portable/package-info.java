/** The directives of {@code api} and of PGI Accelerator. Uses {@code heddle.emit}. */
@NullMarked
package heddle.emit.portable;

import org.jspecify.annotations.NullMarked;
