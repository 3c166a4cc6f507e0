package heddle.driver;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import heddle.ir.Block;
import heddle.ir.Instruction;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.verdict.Finding;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the functions that a file calls only from parallel loops. Only costs rest on this. */
final class ParallelCalls {
  private ParallelCalls() {}

  /** The names of their routines, given the findings of the file's parallel loops. */
  static Set<String> onlyCallees(Unit unit, List<Finding> parallel) {
    Set<String> inside = new HashSet<>();
    SetMultimap<String, Integer> enclosed = HashMultimap.create();
    for (Finding loop : parallel) {
      loop.study().nest().callees().forEach(callee -> inside.add(callee.name()));
      loop.site()
          .blocks()
          .blocks()
          .forEach(block -> enclosed.put(loop.study().subject().body().routine().name(), block));
    }
    for (boolean shrunk = !inside.isEmpty(); shrunk; ) {
      shrunk = false;
      for (Routine caller : unit.routines().values()) {
        List<Block> blocks = inside.contains(caller.name()) ? List.of() : caller.blocks();
        for (int block = 0; block < blocks.size(); block++) {
          if (!enclosed.containsEntry(caller.name(), block)) {
            for (Instruction call : blocks.get(block).instructions()) {
              shrunk |= inside.remove(call.callee());
            }
          }
        }
      }
    }
    return inside;
  }
}
