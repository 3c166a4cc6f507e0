/**
 * Internal. Generates random loop programs, runs them with their accesses traced, and holds
 * Heddle's verdicts, guards, bounds, witnesses and outputs against what happened. Uses {@code
 * heddle.api} and nothing behind it.
 */
@NullMarked
package heddle.generator;

import org.jspecify.annotations.NullMarked;
