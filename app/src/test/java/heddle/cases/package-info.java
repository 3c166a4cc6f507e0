/**
 * Internal. Holds Heddle's promises against every program under {@code resources/cases} and {@code
 * examples}.
 */
@NullMarked
package heddle.cases;

import org.jspecify.annotations.NullMarked;
