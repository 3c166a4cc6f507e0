package heddle.emit;

import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.plan.Stretch;
import heddle.plan.Update;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The directives of one target. */
public interface Dialect {
  /** Whether it has words for all that a region needs. */
  default boolean canSpell(Region region) {
    return true;
  }

  /** The directives that go right before a kernel's loop, outermost first. */
  List<Pragma> kernel(Kernel kernel, Region region);

  /** The directive of a loop that is one of a kernel's lanes. */
  Pragma lane(Kernel lane, Kernel around);

  /** The directive before statements that one thread of a device runs. */
  Pragma stretch(Stretch stretch);

  /** The directive that copies data between kernels. A target that has one memory needs none. */
  default Pragma update(Update update) {
    throw new UnsupportedOperationException("no device");
  }

  /** The directive before a statement that must update memory atomically. */
  Pragma atomic();

  /** The directive before the definition of a function that a kernel calls, if one is needed. */
  default Optional<Pragma> callee() {
    return Optional.empty();
  }

  /** The directives outside any function that a region needs, by the offset that they go before. */
  default List<Map.Entry<Integer, Pragma>> declarations(Region region) {
    return List.of();
  }

  /** The directive that keeps one small variable on the device while a region runs, if it helps. */
  default Optional<Pragma> anchor(String variable) {
    return Optional.empty();
  }

  /** The label that a region's copy jumps to if it leaves the work to the original. */
  default Optional<String> label(Region region) {
    return Optional.empty();
  }

  /** The directive that keeps a region's data on the device, if its kernels don't move it. */
  Optional<Pragma> data(Region region);
}
