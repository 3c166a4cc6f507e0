/**
 * Internal. A report goes in, and one self-contained page comes out. The classes here arrange it,
 * and the templates in {@code src/main/jte} write and escape it.
 */
@NullMarked
package heddle.report.html;

import org.jspecify.annotations.NullMarked;
