package heddle.plan;

import heddle.diagnostic.Refusal;
import heddle.symbolic.Base;
import heddle.syntax.Expression;

/** How a kernel's text gets at memory on a device. */
interface Pointers {
  /** The pointer to a base's first element, as a kernel spells it. */
  Expression to(Base base) throws Refusal;
}
