/**
 * Turns a C or C++ file and its compiler flags into a {@link heddle.ir.Unit}. Clang, as a
 * subprocess, gives the IR, and libclang the syntax. {@link heddle.clang.FrontEnd} is the only way
 * in, and only plain records come out. Internal.
 */
@NullMarked
package heddle.clang;

import org.jspecify.annotations.NullMarked;
