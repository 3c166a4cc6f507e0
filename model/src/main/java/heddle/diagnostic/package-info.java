/** Why a loop is left as it is, in the user's terms. Uses no other package. */
@NullMarked
package heddle.diagnostic;

import org.jspecify.annotations.NullMarked;
