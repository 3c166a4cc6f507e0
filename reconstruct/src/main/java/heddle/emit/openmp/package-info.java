/** OpenMP's directives, for threads on the host and for a device. Uses {@code heddle.emit}. */
@NullMarked
package heddle.emit.openmp;

import org.jspecify.annotations.NullMarked;
