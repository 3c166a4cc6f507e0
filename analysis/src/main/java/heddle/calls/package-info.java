/** What library functions and LLVM's intrinsics do. Uses only the model. */
@NullMarked
package heddle.calls;

import org.jspecify.annotations.NullMarked;
