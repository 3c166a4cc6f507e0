package heddle.simulation;

import static java.util.Objects.requireNonNull;

import heddle.directives.Clause;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.probes.Copy;
import heddle.probes.Occurrence;
import heddle.probes.Scope;
import heddle.syntax.CType;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Makes the copies that a construct gives a thread, and writes them back. */
final class Privates {
  /**
   * A copy in use.
   *
   * @param total for a reduction, the original's bytes that it covers
   * @param part where the thread's part of those starts
   * @param first for a linear variable, its value before the loop
   */
  record Binding(
      Copy copy, Allocation original, Allocation own, Visit.Section total, long part, long first) {}

  private final Heap heap;
  private final Log log;
  private final Memory memory;
  private final Map<Occurrence, int[]> innerSlots = new HashMap<>();

  Privates(Heap heap, Log log, Memory memory) {
    this.heap = heap;
    this.log = log;
    this.memory = memory;
  }

  /** Gives a thread its own of the variables and temporaries that a construct's text declares. */
  void renewLocals(Strand strand, Visit visit) {
    Occurrence at = visit.at;
    Frame frame = strand.frame;
    for (int slot : innerSlots.computeIfAbsent(at, Privates::slotsIn)) {
      Allocation old = heap.at(frame.values[slot], 0);
      Allocation own = like(strand, old, old.size);
      own.owner = at.body().isRegister(slot) ? strand : null;
      if (old.variable == null) {
        own.assign(old);
      }
      // A thread that only has lanes drops the one that it had.
      if (frame.objects.remove(old)) {
        heap.free(old);
      }
      frame.objects.add(own);
      frame.values[slot] = own.address;
    }
  }

  private static int[] slotsIn(Occurrence at) {
    return at.body().block(0).instructions().stream()
        .filter(
            each -> each.opcode() == Opcode.ALLOCA && each.operand(0) instanceof Operand.Literal)
        .filter(
            slot ->
                ((Detail.Slot) slot.detail())
                    .variable()
                    .map(at::declares)
                    .orElseGet(() -> at.body().users(slot).stream().anyMatch(at::holds)))
        .mapToInt(Instruction::id)
        .toArray();
  }

  private Allocation like(Strand strand, Allocation original, long size) {
    heap.spend(4);
    Allocation own = heap.allocate(size);
    own.variable = original.variable;
    own.bornOnDevice = strand.onDevice;
    return own;
  }

  void bind(Strand strand, Visit visit, Predicate<Copy> wanted) {
    for (Copy copy : visit.at.copies()) {
      long address = wanted.test(copy) ? strand.frame.addressOf(copy.home().address()) : 0;
      if (address != 0) {
        Binding binding = bind(strand, visit, copy, heap.at(address, 0));
        visit.bindings.add(binding);
        strand.frame.bind(copy.home(), binding.own.address);
      }
    }
  }

  private Binding bind(Strand strand, Visit visit, Copy copy, Allocation original) {
    Allocation own = like(strand, original, original.size);
    own.owner = original.owner == null ? null : strand;
    Visit.Section whole = new Visit.Section(original.address, original.address + original.size);
    if (copy.kind() == Copy.Kind.REDUCTION) {
      return bindTotal(strand, copy, original, own, sectionOf(visit, copy).orElse(whole));
    }
    if (copy.in()) {
      memory.touch(strand, original.address, original.size, false, copy.out());
      own.assign(original);
    } else if (copy.kind() == Copy.Kind.PLAIN && !copy.clauses().isEmpty()) {
      own.known = new BitSet();
      own.watched = true;
      own.ifUnset = pending(Incident.Kind.UNSET, visit, copy, " in a copy that nothing has set");
    }
    return new Binding(copy, original, own, whole, own.address, own.read(0, Math.min(own.size, 8)));
  }

  private static Optional<Visit.Section> sectionOf(Visit visit, Copy copy) {
    List<Scope.Datum> data = visit.scope.data();
    for (int i = 0; i < data.size(); i++) {
      if (data.get(i).clause().key() == Clause.Key.REDUCTION
          && data.get(i).item().base().text().equals(copy.name())) {
        return Optional.ofNullable(visit.sections.get(i));
      }
    }
    return Optional.empty();
  }

  private Binding bindTotal(
      Strand strand, Copy copy, Allocation original, Allocation own, Visit.Section total) {
    long part = own.address + total.from() - original.address;
    if (copy.home().variable().type() instanceof CType.Pointer) {
      Allocation elements = heap.allocate(total.to() - total.from());
      elements.bornOnDevice = strand.onDevice;
      part = elements.address;
      own.write(0, 8, part - (total.from() - original.read(0, 8)));
    }
    CType type = elementOf(copy);
    Allocation target = heap.at(part, total.to() - total.from());
    long start = Numbers.identity(copy.operator().orElseThrow(), type);
    heap.spend((total.to() - total.from()) / type.bytes());
    for (long at = part; at < part + total.to() - total.from(); at += type.bytes()) {
      target.write((int) (at - target.address), (int) type.bytes(), start);
    }
    return new Binding(copy, original, own, total, part, 0);
  }

  private static CType elementOf(Copy copy) {
    CType type = copy.home().variable().type();
    type = type instanceof CType.Pointer pointer ? pointer.target() : type;
    while (type instanceof CType.Array array) {
      type = array.element();
    }
    if (!(type instanceof CType.Integral || type instanceof CType.Floating) || type.bytes() > 8) {
      throw new Halt("a reduction of such a type");
    }
    return type;
  }

  private static Incident pending(Incident.Kind kind, Visit visit, Copy copy, String story) {
    return new Incident(
        kind,
        visit.at,
        copy.name(),
        Optional.of(copy.home().variable()),
        Optional.empty(),
        List.of(),
        story,
        copy.home().isScalar());
  }

  /** Gives the linear variables their values for an iteration. */
  void step(Visit visit, int turn) {
    for (Binding binding : visit.bindings) {
      if (binding.copy.kind() == Copy.Kind.LINEAR) {
        binding.own.write(0, binding.own.size, valueIn(turn, visit, binding));
      }
    }
  }

  /** Compares what an iteration has left in the linear variables with what the next one gets. */
  void checkSteps(Visit visit, int turn) {
    for (Binding binding : visit.bindings) {
      if (binding.copy.kind() == Copy.Kind.LINEAR) {
        int bits = binding.own.size * Byte.SIZE;
        long moved = binding.own.read(0, binding.own.size) - valueIn(turn, visit, binding);
        long stated = valueIn(1, visit, binding) - binding.first;
        // A loop may also leave all the counting to the clause.
        if (Numbers.narrow(moved - stated, bits) != 0 && visit.at.assigns(binding.copy.home())) {
          String story =
              (requireNonNull(visit.walk).describe(turn) + " moves it by ")
                  + (Numbers.narrow(moved, bits) / unitOf(binding.copy))
                  + (", and the clause by " + stated / unitOf(binding.copy));
          log.add(pending(Incident.Kind.STEP, visit, binding.copy, story));
        }
      }
    }
  }

  private static long valueIn(int turn, Visit visit, Binding binding) {
    long step = visit.argument(binding.copy.clauses().get(0)).orElse(1);
    return binding.first + turn * step * unitOf(binding.copy);
  }

  private static long unitOf(Copy copy) {
    return copy.home().variable().type() instanceof CType.Pointer pointer
        ? Math.max(1, pointer.target().bytes())
        : 1;
  }

  /**
   * Ends a visit's copies.
   *
   * @param writer the thread that writes the originals
   * @param together whether the other threads of its team do the same, which is no race
   * @param over whether no thread has yet to reach the construct, or has gone past it
   */
  void unbind(Strand writer, Visit visit, boolean together, boolean over) {
    for (Binding binding : visit.bindings) {
      Copy copy = binding.copy;
      Allocation original = binding.original;
      if (copy.kind() == Copy.Kind.REDUCTION) {
        combine(writer, binding, together);
      } else if (copy.out() && visit.last) {
        if (copy.kind() != Copy.Kind.COUNTER || !copy.clauses().isEmpty()) {
          memory.touch(writer, original.address, original.size, true, together);
        }
        original.assign(binding.own);
        original.known = original.ifUnset == null ? original.known : null;
        original.ifUnset = null;
      } else if (!copy.out()
          && over
          && mayBeMissed(visit, copy)
          && binding.own.differsFrom(original)) {
        original.ifRead =
            pending(
                Incident.Kind.LOST, visit, copy, ", and gets the value from before the construct");
        original.watched = true;
      }
      writer.frame.bind(copy.home(), original.address);
      heap.free(binding.own);
    }
  }

  /** A {@code firstprivate} scalar that only some iterations set is a thread's own state. */
  private static boolean mayBeMissed(Visit visit, Copy copy) {
    return copy.clauses().isEmpty()
        || (visit.scope.spreads()
            && (!copy.in() || !copy.home().isScalar() || visit.at.alwaysSets(copy.home())));
  }

  private void combine(Strand writer, Binding binding, boolean together) {
    CType type = elementOf(binding.copy);
    int bytes = (int) type.bytes();
    long length = binding.total.to() - binding.total.from();
    Allocation part = heap.at(binding.part, length);
    Allocation total = memory.touch(writer, binding.total.from(), length, true, together);
    int from = (int) (binding.part - part.address);
    int to = (int) (binding.total.from() - total.address);
    String operator = binding.copy.operator().orElseThrow();
    for (int at = 0; at < length; at += bytes) {
      long sum =
          Numbers.combine(operator, type, total.read(to + at, bytes), part.read(from + at, bytes));
      total.write(to + at, bytes, sum);
    }
    heap.free(part);
  }
}
