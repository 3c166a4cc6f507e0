package heddle.scalars;

import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.NaturalLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Where the value of one register may still be read. */
public final class Liveness {
  private final Body body;
  private final int register;

  public Liveness(Body body, int register) {
    this.body = body;
    this.register = register;
  }

  /** Whether an iteration may read the value that the register has at its start. */
  public boolean isReadBeforeSet(NaturalLoop loop) {
    return reaches(List.of(loop.header()), loop::contains, block -> firstUse(block) == Opcode.LOAD);
  }

  public boolean isReadAfter(NaturalLoop loop) {
    List<Integer> next =
        body.flow().exitsOf(loop).stream()
            .flatMap(block -> body.block(block).successors().stream())
            .filter(block -> !loop.contains(block))
            .toList();
    return reaches(next, block -> true, block -> firstUse(block) == Opcode.LOAD);
  }

  boolean isSetInEveryIteration(NaturalLoop loop) {
    return !reaches(
        List.of(loop.header()),
        loop::contains,
        block -> loop.latches().contains(block) && firstUse(block) != Opcode.STORE);
  }

  /** Whether a path on which the register isn't set leads to a goal. */
  private boolean reaches(List<Integer> starts, IntPredicate allowed, IntPredicate goal) {
    Deque<Integer> pending = new ArrayDeque<>(starts);
    Set<Integer> seen = new HashSet<>(starts);
    while (!pending.isEmpty()) {
      int block = pending.pop();
      if (goal.test(block)) {
        return true;
      }
      if (firstUse(block) != Opcode.STORE) {
        body.block(block).successors().stream()
            .filter(next -> allowed.test(next) && seen.add(next))
            .forEach(pending::push);
      }
    }
    return false;
  }

  private @Nullable Opcode firstUse(int block) {
    return body.block(block).instructions().stream()
        .filter(instruction -> body.registerOf(instruction) == register)
        .map(Instruction::opcode)
        .findFirst()
        .orElse(null);
  }
}
