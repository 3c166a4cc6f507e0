/**
 * The scheduler: the isl inside the bundled LLVM, called through JNA. Takes and gives symbolic
 * values, and uses {@code heddle.llvm} to find the library.
 */
@NullMarked
package heddle.isl;

import org.jspecify.annotations.NullMarked;
