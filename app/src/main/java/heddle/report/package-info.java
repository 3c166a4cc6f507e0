/**
 * Internal. Results go in, and text for people and programs comes out: remarks, totals, diffs and
 * reports, all formats of which are made from one {@link heddle.report.RunReport}. Reads and writes
 * no file.
 */
@NullMarked
package heddle.report;

import org.jspecify.annotations.NullMarked;
