/**
 * Chooses which loops run in parallel on a target, under which guard and with which transfers. It
 * takes the analysis's findings and gives regions that an emitter only has to spell.
 */
@NullMarked
package heddle.plan;

import org.jspecify.annotations.NullMarked;
