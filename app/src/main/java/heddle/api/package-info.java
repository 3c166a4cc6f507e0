/**
 * Heddle as a library: {@link heddle.api.Options} and files go in, and a {@link
 * heddle.api.FileResult} comes out for each file. This is the only public package.
 *
 * <p>A release may add options, components of results and constants of enums. Read results through
 * their accessors: only Heddle creates them, and their constructors and factories are internal.
 */
@NullMarked
package heddle.api;

import org.jspecify.annotations.NullMarked;
