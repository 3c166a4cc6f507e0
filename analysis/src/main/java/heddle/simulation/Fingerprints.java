package heddle.simulation;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import heddle.ir.Block;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Hashes all of a run's state that its future depends on, which leaves out its clocks. */
final class Fingerprints {
  private static final int ALWAYS = Integer.MAX_VALUE;

  /** For each result, the last instruction of its own block that uses it, or {@link #ALWAYS}. */
  private final Map<Code, int[]> lastUses = new HashMap<>();

  HashCode of(Machine machine, Locks locks, Team team, List<Strand> ready) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    machine.heap.all().forEach(object -> object.addTo(hasher));
    locks.addTo(hasher);
    add(team.parent.frame, hasher);
    for (Strand member : team.members) {
      hasher.putBoolean(ready.contains(member)).putBoolean(team.waiting.contains(member));
      add(member.frame, hasher);
    }
    return hasher.hash();
  }

  /** A value that nothing will use again would only tell equal states apart. */
  private void add(Frame innermost, Hasher hasher) {
    for (Frame frame = innermost; frame != null; frame = frame.caller) {
      int[] last = lastUses.computeIfAbsent(frame.code, Fingerprints::lastUsesIn);
      hasher.putUnencodedChars(frame.code.routine.name()).putInt(frame.next);
      hasher.putInt(frame.code.ops[frame.next].kind == Op.Kind.PHI ? frame.from : -1);
      for (int id = 0; id < frame.values.length; id++) {
        if (id >= last.length
            || last[id] == ALWAYS
            || (id < frame.next && frame.next <= last[id])) {
          hasher.putLong(frame.values[id]);
        }
      }
    }
  }

  private static int[] lastUsesIn(Code code) {
    int[] last = new int[code.ops.length];
    for (Block block : code.routine.blocks()) {
      int first = block.instructions().get(0).id();
      for (Instruction user : block.instructions()) {
        for (Operand input : user.inputs()) {
          if (input instanceof Operand.Result result) {
            boolean near =
                result.id() >= first
                    && result.id() < user.id()
                    && user.opcode() != Opcode.PHI
                    && code.ops[result.id()].source.opcode() != Opcode.ALLOCA;
            last[result.id()] = Math.max(last[result.id()], near ? user.id() : ALWAYS);
          }
        }
      }
    }
    return last;
  }
}
