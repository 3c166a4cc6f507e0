package heddle.memory;

import heddle.symbolic.Condition;
import heddle.symbolic.Poly;

/**
 * The least and the greatest value of something over the iterations of a region.
 *
 * @param when holds if there is any such iteration; the bounds mean nothing otherwise
 * @param exact whether some iteration reaches each bound whenever {@code when} holds
 */
public record Bounds(Poly low, Poly high, Condition when, boolean exact) {}
