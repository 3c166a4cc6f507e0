package heddle.probes;

import heddle.ir.Instruction;
import heddle.loops.Body;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** Which instructions of a routine may run after which. */
public final class Paths {
  private Paths() {}

  /** The ids of those that may run after one. A path includes the stop at which it ends. */
  public static BitSet after(Body body, Instruction start, Predicate<Instruction> stop) {
    BitSet seen = new BitSet();
    Deque<Integer> pending = new ArrayDeque<>(successors(body, start));
    while (!pending.isEmpty()) {
      int id = pending.pop();
      if (!seen.get(id)) {
        seen.set(id);
        Instruction next = body.instructions().get(id);
        if (!stop.test(next)) {
          successors(body, next).forEach(pending::push);
        }
      }
    }
    return seen;
  }

  /** Whether a goal may run after an instruction, with no stop between them. */
  public static boolean leadsTo(
      Body body, Instruction start, Predicate<Instruction> goal, Predicate<Instruction> stop) {
    return after(body, start, stop).stream().mapToObj(body.instructions()::get).anyMatch(goal);
  }

  private static List<Integer> successors(Body body, Instruction instruction) {
    var block = body.block(body.blockOf(instruction));
    return block.terminator().id() == instruction.id()
        ? block.successors().stream()
            .map(next -> body.block(next).instructions().get(0).id())
            .toList()
        : List.of(instruction.id() + 1);
  }
}
