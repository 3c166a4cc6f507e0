/**
 * Unpacks the bundled LLVM, and reads bitcode into the records of {@code heddle.ir}. Knows nothing
 * of C: an {@link heddle.llvm.Origins} ties debug information to the source. Internal.
 */
@NullMarked
package heddle.llvm;

import org.jspecify.annotations.NullMarked;
