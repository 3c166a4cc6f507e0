/**
 * Takes the results of annotating a program, builds and runs it in temporary copies, and gives a
 * {@link heddle.api.Verification}. Internal: callers use {@link heddle.api.Verifier}.
 */
@NullMarked
package heddle.verify;

import org.jspecify.annotations.NullMarked;
