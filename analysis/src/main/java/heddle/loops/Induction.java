package heddle.loops;

import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import java.util.Optional;

/**
 * A register that each iteration moves by a fixed step: in bytes, if it is a pointer.
 *
 * @param base for a pointer into one dimension, what {@code first} is measured from
 */
public record Induction(int register, Poly first, Poly step, Optional<Base> base) {}
