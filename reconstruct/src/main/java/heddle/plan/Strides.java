package heddle.plan;

import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.memory.Access;
import heddle.symbolic.Address;
import heddle.symbolic.Poly;
import java.util.stream.Stream;

/** How the accesses of a loop move through memory from one of its iterations to the next. */
final class Strides {
  private Strides() {}

  /** Whether an access goes to the element next to its last one. */
  static boolean streams(Access access, Loop loop) {
    Address address = access.address();
    Poly step = address.bytes().coefficientOf(loop.counter()).orElse(Poly.ZERO);
    return step.times(step).equals(Poly.of(access.bytes() * access.bytes()))
        && address.base().isFixedIn(loop.id())
        && address.rows().stream().noneMatch(row -> row.mentions(loop.counter()));
  }

  /** Whether it neither streams nor stays where it is. */
  static boolean jumps(Access access, Loop loop) {
    return !streams(access, loop)
        && access.address().parts().stream()
            .anyMatch(part -> part.mentions(atom -> atom.loop() == loop.id()));
  }

  static Stream<Access> accessesIn(Nest nest, Loop loop) {
    return nest.accesses().stream().filter(access -> access.loops().contains(loop.id()));
  }
}
