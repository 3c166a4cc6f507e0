/**
 * Takes the tree of a file's directives and the verdicts of its loops, and gives the edits that say
 * the same in another dialect, with the loops that are left to the planner.
 */
@NullMarked
package heddle.translate;

import org.jspecify.annotations.NullMarked;
