/**
 * Takes the codelets of a file, and gives the program that calls the run time and the sources of
 * their plug-ins. The loops of a plug-in are annotated in between, by the other emitters. All text
 * has one char for each byte.
 */
@NullMarked
package heddle.emit.codelet;

import org.jspecify.annotations.NullMarked;
