/** Runs the stages on one file, and turns what they find into the API's results. Internal. */
@NullMarked
package heddle.driver;

import org.jspecify.annotations.NullMarked;
