/**
 * Internal. Results go in, and text for people and programs comes out: remarks, totals, diffs and
 * the JSON report. Reads and writes no file.
 */
@NullMarked
package heddle.report;

import org.jspecify.annotations.NullMarked;
