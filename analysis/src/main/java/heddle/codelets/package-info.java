/**
 * Takes a unit and its HMPP directives, and gives the codelets with the sizes and directions of
 * their arguments, what each directive does, and what is wrong with them. Uses the evaluator and
 * the footprints, and no target.
 */
@NullMarked
package heddle.codelets;

import org.jspecify.annotations.NullMarked;
