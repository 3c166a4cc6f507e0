package heddle.simulation;

import heddle.ir.Operand;
import heddle.probes.Home;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call of a routine, as one thread sees it. */
final class Frame {
  final Code code;
  final long[] values;
  final @Nullable Frame caller;
  final int depth;

  /** The objects that end with it. */
  final List<Allocation> objects = new ArrayList<>();

  /** The instruction that runs next, or that is running. */
  int next;

  /** The branch that it came by. */
  int from;

  /** A jump to either of these instructions hands the thread back to its construct. */
  int pause = -1;

  int otherPause = -1;

  Frame(Code code, long[] values, @Nullable Frame caller) {
    this.code = code;
    this.values = values;
    this.caller = caller;
    this.depth = caller == null ? 0 : caller.depth + 1;
  }

  /** The frame in which a new thread goes on from here. */
  Frame fork() {
    Frame copy = new Frame(code, values.clone(), caller);
    copy.next = next;
    return copy;
  }

  /** The offset of what it is doing, or of the call that led to another file. */
  int site() {
    int offset = code.ops[next].source.offset();
    return offset >= 0 || caller == null ? offset : caller.site();
  }

  /** Where a variable is, by the operand that is its address. */
  long addressOf(Operand home) {
    if (home instanceof Operand.Result slot) {
      return values[slot.id()];
    }
    for (Map.Entry<Operand.GlobalAddress, Integer> use : code.globals.entrySet()) {
      if (use.getKey().name().equals(((Operand.GlobalAddress) home).name())) {
        return values[use.getValue()] - Globals.offsetOf(use.getKey());
      }
    }
    return 0;
  }

  /** Makes a variable's name mean another object. */
  void bind(Home home, long address) {
    if (home.address() instanceof Operand.GlobalAddress global) {
      bind(global.name(), address);
    } else {
      values[home.slot()] = address;
    }
  }

  void bind(String global, long address) {
    code.globals.forEach(
        (use, place) -> {
          if (use.name().equals(global)) {
            values[place] = address + Globals.offsetOf(use);
          }
        });
  }
}
