/**
 * Internal. The command line: arguments go in, and files, messages and an exit status come out. It
 * reaches the stages only through {@code heddle.api}.
 */
@NullMarked
package heddle.cli;

import org.jspecify.annotations.NullMarked;
