/** HMPP programs, translated, built and run with and without their plug-ins. */
@NullMarked
package heddle.hmpp;

import org.jspecify.annotations.NullMarked;
