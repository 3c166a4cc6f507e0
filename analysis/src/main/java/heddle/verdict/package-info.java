/**
 * Puts the analyses together: one verdict a loop, with the guard that it needs, and the same proofs
 * for any run of loops. Nothing here depends on a target. Uses the rest of the analysis.
 */
@NullMarked
package heddle.verdict;

import org.jspecify.annotations.NullMarked;
