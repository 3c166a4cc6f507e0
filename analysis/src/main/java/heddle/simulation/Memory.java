package heddle.simulation;

import static java.util.Objects.requireNonNull;

import heddle.directives.Clause;
import heddle.ir.Detail;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.syntax.CType;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads and stores, and the checks of each: for a race, a missing value and a stale one. */
final class Memory {
  /** The steps that a checked access takes, beside its own. */
  private static final int CHECK_STEPS = 2;

  private final Heap heap;
  private final Log log;
  private final Freshness freshness;
  private final Inputs inputs;

  /** The values that were made up for integer globals, by name. */
  final Map<String, Long> chosen = new LinkedHashMap<>();

  Memory(Heap heap, Log log, Inputs inputs) {
    this.heap = heap;
    this.log = log;
    this.freshness = new Freshness(heap, log);
    this.inputs = inputs;
  }

  long load(Strand strand, long address, Op op) {
    Allocation object = heap.at(address, op.bytes);
    int offset = (int) (address - object.address);
    if (object.watched) {
      checkValue(strand, object, offset, op);
    }
    if (needsALook(strand, object)) {
      check(strand, object, offset, op.bytes, false, op.ordered, op.matters);
    }
    return Numbers.loaded(object.read(offset, op.bytes), op.bits, op.floating);
  }

  void store(Strand strand, long address, long value, Op op) {
    Allocation object = heap.at(address, op.bytes);
    int offset = (int) (address - object.address);
    if (needsALook(strand, object)) {
      check(strand, object, offset, op.bytes, true, op.ordered, true);
    }
    object.write(offset, op.bytes, Numbers.stored(value, op.bits, op.floating));
  }

  @SuppressWarnings("ReferenceEquality") // A thread is no value.
  private static boolean needsALook(Strand strand, Allocation object) {
    return object.watched
        || strand.lanes != null
        || (object.owner != strand && (strand.team != null || strand.onDevice));
  }

  /** Notes an access to a block. Such a read may well take in bytes that have no value. */
  Allocation touch(Strand strand, long address, long bytes, boolean write, boolean atomic) {
    Allocation object = heap.at(address, bytes);
    heap.spend(bytes / 8);
    if (bytes > 0 && needsALook(strand, object)) {
      check(strand, object, (int) (address - object.address), (int) bytes, write, atomic, false);
    }
    return object;
  }

  void copy(Strand strand, long to, long from, long bytes) {
    if (bytes == 0) {
      return;
    }
    Allocation source = touch(strand, from, bytes, false, false);
    int start = (int) (from - source.address);
    if (source.known != null && !source.madeUp && source.ifUnset == null) {
      throw new Halt("memory whose contents aren't known");
    }
    Allocation target = touch(strand, to, bytes, true, false);
    int end = (int) (to - target.address);
    int unit = ((start | end | bytes) & 7) == 0 ? 8 : 1;
    for (int done = 0; done < bytes; done += unit) {
      int at = to <= from ? done : (int) bytes - unit - done;
      target.write(end + at, unit, source.read(start + at, unit));
    }
  }

  void fill(Strand strand, long to, long value, long bytes) {
    if (bytes != 0) {
      Allocation target = touch(strand, to, bytes, true, false);
      int start = (int) (to - target.address);
      int unit = ((start | bytes) & 7) == 0 ? 8 : 1;
      for (int done = 0; done < bytes; done += unit) {
        target.write(start + done, unit, (value & 0xff) * 0x0101010101010101L);
      }
    }
  }

  private void checkValue(Strand strand, Allocation object, int offset, Op op) {
    Incident pending = object.ifRead;
    BitSet known = object.known;
    if (known != null && !known.get(offset)) {
      if (object.madeUp) {
        known.set(offset, offset + op.bytes);
        object.write(offset, op.bytes, madeUp(strand, object, offset, op));
      } else if (object.ifUnset == null) {
        throw new Halt("memory whose contents aren't known");
      } else {
        pending = object.ifUnset;
      }
    }
    if (pending != null && op.matters) {
      Place place = Place.of(strand, heap, object, object.address + offset);
      int line = pending.at().unit().lineOf(strand.frame.site());
      log.add(
          new Incident(
              pending.kind(),
              pending.at(),
              pending.name(),
              pending.variable(),
              Optional.empty(),
              List.of(strand.frame.site()),
              "line " + line + " reads " + place.quoted() + pending.story(),
              pending.firm() || (known != null && known.isEmpty())));
      object.ifRead = null;
      object.known = object.madeUp ? known : null;
    }
  }

  private long madeUp(Strand strand, Allocation object, int offset, Op op) {
    long index = ((long) offset - (Heap.hasMadeUpSize(object) ? Heap.MARGIN : 0)) / op.bytes;
    if (op.floating) {
      return Numbers.stored(Numbers.of(1 + 0.5 * (double) index, op.bits), op.bits, true);
    }
    if (op.source.type().isPointer()) {
      return heap.madeUpPointer();
    }
    if (object.variable != null && object.variable.type() instanceof CType.Integral type) {
      long value =
          inputs
              .numbers()
              .getOrDefault(object.variable.name(), type.bytes() == 1 ? 1 : inputs.size());
      chosen.put(object.variable.name(), value);
      return value;
    }
    boolean subscripted =
        strand.frame.code.body.definition(op.source.operand(0), Opcode.ADDRESS).stream()
            .flatMap(address -> ((Detail.Steps) address.detail()).steps().stream())
            .anyMatch(step -> !(step.index() instanceof Operand.Literal));
    return subscripted ? index : op.bytes == 1 ? 1 : inputs.size();
  }

  @SuppressWarnings("ReferenceEquality") // A thread is no value.
  private void check(
      Strand strand,
      Allocation object,
      int offset,
      int bytes,
      boolean write,
      boolean ordered,
      boolean matters) {
    if (write && object.watched) {
      object.ifRead = null;
      if (object.known != null) {
        object.known.set(offset, offset + bytes);
        if (bytes == object.size) {
          object.known = null;
        }
      }
      object.watched = object.known != null || object.residence != null;
    }
    if (object.residence != null) {
      freshness.check(strand, object, offset, bytes, write, matters);
    }
    boolean atomic = ordered || strand.atomic;
    Lanes lanes = strand.lanes;
    if (lanes != null && !atomic && (write || matters)) {
      heap.steps -= CHECK_STEPS;
      Lanes.Touch earlier = lanes.add(object, object.address + offset, write, strand.frame.site());
      if (earlier != null) {
        noteLanes(strand, lanes, earlier, object, offset, write);
      }
    }
    if (strand.team != null && object.owner != strand && object.serial <= strand.lastShared) {
      heap.steps -= CHECK_STEPS;
      if (strand.atomic) {
        strand.touchedAtomically.add(object.address + offset);
      }
      if (object.history == null) {
        object.history = new History(heap, object.size);
      }
      History.Rival rival =
          object.history.add(strand, offset, bytes, write, atomic, strand.frame.site());
      if (rival != null && log.isNew(rival.site(), strand.frame.site())) {
        noteRace(strand, rival, Place.of(strand, heap, object, object.address + offset), write);
      }
    }
  }

  private void noteLanes(
      Strand strand,
      Lanes lanes,
      Lanes.Touch earlier,
      Allocation object,
      int offset,
      boolean write) {
    if (log.isNew(earlier.site(), strand.frame.site())) {
      Place place = Place.of(strand, heap, object, object.address + offset);
      Walk walk = lanes.walk;
      log.add(
          new Incident(
              Incident.Kind.LANES,
              walk.at(),
              place.name(),
              place.variable(),
              Optional.empty(),
              List.of(earlier.site(), strand.frame.site()),
              (walk.describe(earlier.turn()) + verb(earlier.write()) + place.quoted())
                  + (" and " + walk.describe(walk.turn) + verb(write) + "it, in one vector"),
              isScalar(place)));
    }
  }

  @SuppressWarnings("ReferenceEquality") // A thread is no value.
  private void noteRace(Strand strand, History.Rival rival, Place place, boolean write) {
    Team team = requireNonNull(strand.team);
    while (rival.moment().strand().memberOf(team) == null && team.parent.team != null) {
      team = team.parent.team;
    }
    Moment now = strand.moment();
    Visit skipped =
        team == strand.team && team == rival.moment().strand().team
            ? overtaken(rival.moment(), now).or(() -> overtaken(now, rival.moment())).orElse(null)
            : null;
    log.add(
        new Incident(
            skipped == null ? Incident.Kind.RACE : Incident.Kind.OVERTAKING,
            skipped == null ? team.at : skipped.at,
            place.name(),
            place.variable(),
            Optional.empty(),
            List.of(rival.site(), strand.frame.site()),
            (rival.moment().describe(team) + verb(rival.write()) + place.quoted())
                + (" while " + now.describe(team) + verb(write) + "it"),
            isScalar(place)));
  }

  /** The construct with {@code nowait} that one thread is still in when another has passed it. */
  private static Optional<Visit> overtaken(Moment slow, Moment fast) {
    Visit own = fast.share();
    return Optional.ofNullable(slow.share())
        .filter(visit -> visit.scope.has(Clause.Key.NOWAIT))
        .filter(visit -> fast.shares() > visit.share && (own == null || own.share != visit.share));
  }

  private static boolean isScalar(Place place) {
    return place
        .variable()
        .filter(
            variable ->
                !(variable.type() instanceof CType.Array)
                    && !(variable.type() instanceof CType.Struct))
        .isPresent();
  }

  private static String verb(boolean write) {
    return write ? " writes " : " reads ";
  }
}
