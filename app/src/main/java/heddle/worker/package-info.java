/**
 * Hosts the driver in another JVM, so that a crash or a runaway in native code costs one file.
 *
 * <p>Texts and options come in, and one result a file goes out. {@link heddle.worker.Supervisor}
 * and its {@link heddle.worker.Pool} run in the caller's process, and only {@link
 * heddle.worker.Worker} loads the driver. Internal.
 */
@NullMarked
package heddle.worker;

import org.jspecify.annotations.NullMarked;
