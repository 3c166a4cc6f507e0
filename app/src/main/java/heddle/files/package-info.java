/**
 * Internal. Finds, reads and replaces the user's files, and names the cause when it can't. Uses no
 * other package.
 */
@NullMarked
package heddle.files;

import org.jspecify.annotations.NullMarked;
