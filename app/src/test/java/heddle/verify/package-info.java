/** Tests of the parts of verification that run no program. */
@NullMarked
package heddle.verify;

import org.jspecify.annotations.NullMarked;
