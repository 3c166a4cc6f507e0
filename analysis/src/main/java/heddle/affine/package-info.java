/**
 * Restates a study of some loops as polyhedra: statements with their instances, what those touch,
 * and the order that they must keep. Also checks a new order against that. Nothing here depends on
 * a target. Uses the rest of the analysis.
 */
@NullMarked
package heddle.affine;

import org.jspecify.annotations.NullMarked;
