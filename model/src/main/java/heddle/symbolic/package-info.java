/**
 * Mathematical integers as canonical polynomials, conditions on them, and addresses built from
 * them. Equal values that are built in different orders are equal objects. Uses {@code heddle.ir}
 * and {@code heddle.syntax}.
 */
@NullMarked
package heddle.symbolic;

import org.jspecify.annotations.NullMarked;
