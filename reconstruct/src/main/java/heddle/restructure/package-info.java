/**
 * Gives loop nests a new order where that is faster than directives alone. Takes a function and its
 * plan, and gives a plan in which such nests are new text under a guard. Uses {@code heddle.affine}
 * for what is legal, and a scheduler for bands and loops.
 */
@NullMarked
package heddle.restructure;

import org.jspecify.annotations.NullMarked;
