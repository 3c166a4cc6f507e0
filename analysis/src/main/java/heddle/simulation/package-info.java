/**
 * Interprets a probed unit on concrete values, with the threads and the device that its directives
 * ask for, and notes what goes wrong. Each run is one that the standards allow, so an incident is a
 * witness. It starts no process and does no input or output, and its steps and memory are capped.
 * Uses the model, {@code heddle.probes} and what that uses.
 */
@NullMarked
package heddle.simulation;

import org.jspecify.annotations.NullMarked;
