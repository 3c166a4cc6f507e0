package heddle.simulation;

import static java.util.Objects.requireNonNull;

import heddle.ir.Global;
import heddle.ir.Operand;
import heddle.ir.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The objects of static storage, each made when a routine that names it first runs. */
final class Globals {
  private record Key(String name, int thread) {}

  private static final int UNKNOWN_BYTES = 1 << 20;

  private final Unit unit;
  private final Heap heap;
  private final boolean madeUp;
  private final Map<Key, Allocation> objects = new HashMap<>();

  Globals(Unit unit, Heap heap, boolean madeUp) {
    this.unit = unit;
    this.heap = heap;
    this.madeUp = madeUp;
  }

  static long offsetOf(Operand.GlobalAddress address) {
    return address.steps().stream()
        .mapToLong(step -> ((Operand.Literal) step.index()).value().longValue() * step.stride())
        .sum();
  }

  boolean isThreadLocal(String name) {
    return requireNonNull(unit.globals().get(name)).threadLocal();
  }

  /** The object that a name means to the thread with this {@link Strand#locals}. */
  Allocation of(String name, int thread) {
    Global global = requireNonNull(unit.globals().get(name));
    Key key = new Key(name, global.threadLocal() ? thread : 0);
    Allocation known = objects.get(key);
    if (known != null) {
      return known;
    }
    Global.Contents contents = global.contents().orElse(null);
    long declared = global.variable().map(variable -> variable.type().bytes()).orElse(-1L);
    long size = contents != null ? contents.bytes() : declared > 0 ? declared : UNKNOWN_BYTES;
    // Whoever calls a function has probably set the globals that have no first value.
    boolean unset = madeUp && !global.constant() && !global.threadLocal();
    Allocation made =
        contents == null || (unset && contents.scalars().isEmpty())
            ? heap.unknown(size, madeUp || List.of("stdout", "stderr").contains(name))
            : heap.allocate(size);
    made.variable = global.variable().orElse(null);
    objects.put(key, made);
    if (contents != null) {
      contents.scalars().forEach((offset, value) -> set(made, offset.intValue(), value));
    }
    return made;
  }

  private void set(Allocation object, int offset, Operand constant) {
    if (constant instanceof Operand.GlobalAddress address) {
      object.write(offset, Long.BYTES, of(address.name(), 0).address + offsetOf(address));
      return;
    }
    long value = Numbers.valueOf(constant).orElseThrow(() -> new Halt("a constant"));
    boolean floating = constant instanceof Operand.Other other && other.type().isFloat();
    int bits =
        constant instanceof Operand.Literal literal
            ? literal.bits()
            : ((Operand.Other) constant).type().bits();
    object.write(offset, (bits + 7) / 8, Numbers.stored(value, bits, floating));
  }
}
