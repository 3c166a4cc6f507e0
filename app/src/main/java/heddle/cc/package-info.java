/**
 * Internal. The compiler launcher: takes a build's call of its compiler, and makes the same call on
 * an annotated copy of each source. It analyses through {@code heddle.api}. A call whose result is
 * in the cache only runs the user's compiler, and loads no library but Guava.
 */
@NullMarked
package heddle.cc;

import org.jspecify.annotations.NullMarked;
