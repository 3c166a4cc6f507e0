/** Internal. Pieces for tests that annotate a C or C++ program, then build and run it. */
@NullMarked
package heddle.testing;

import org.jspecify.annotations.NullMarked;
