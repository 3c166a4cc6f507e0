/**
 * Spells a plan as insertions. Each dialect has a package below this one, which spells only its
 * directives. Uses {@code heddle.plan} and {@code heddle.edit}.
 */
@NullMarked
package heddle.emit;

import org.jspecify.annotations.NullMarked;
