/**
 * Builds a PolyBench-style suite in several variants, and reports their times side by side. It uses
 * Heddle only through its launcher, and is no part of the public interface.
 */
@NullMarked
package heddle.bench;

import org.jspecify.annotations.NullMarked;
