package heddle.loops;

import heddle.symbolic.Poly;

/** A register that each iteration moves by a fixed step: in bytes, if it is a pointer. */
public record Induction(int register, Poly first, Poly step) {}
