/**
 * LLVM bitcode as plain records: what a file means. The code is unoptimized, so each of the user's
 * variables is still a stack slot with loads and stores. Uses only {@code heddle.syntax}.
 */
@NullMarked
package heddle.ir;

import org.jspecify.annotations.NullMarked;
