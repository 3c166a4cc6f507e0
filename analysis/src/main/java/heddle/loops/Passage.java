package heddle.loops;

import heddle.ir.Instruction;
import heddle.memory.Access;
import heddle.symbolic.Address;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.List;
import java.util.Optional;

/**
 * What any statement does when each thread of a team runs it.
 *
 * @param team the nest's outermost loop, which has an iteration for each thread
 * @param size how many those are
 * @param events the accesses, probes and lock calls, in the order of evaluation
 */
public record Passage(Nest nest, Loop team, Poly size, List<Event> events) {
  /** An instruction of a routine. */
  public record Position(Body body, Instruction instruction) {}

  /** Something that happens at the end of a chain of calls. */
  public sealed interface Event {
    /** From the routine that holds the passage inwards. */
    List<Position> path();
  }

  /** An access. */
  public record Touch(List<Position> path, Access access) implements Event {}

  /**
   * A call.
   *
   * @param mark above the id of each loop around it, and below that of each loop after it
   */
  public record Call(
      List<Position> path,
      int mark,
      Condition domain,
      List<Optional<Poly>> numbers,
      List<Optional<Address>> addresses)
      implements Event {
    public Instruction instruction() {
      return path.get(path.size() - 1).instruction();
    }
  }
}
