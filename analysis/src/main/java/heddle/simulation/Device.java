package heddle.simulation;

import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.probes.Home;
import heddle.probes.Occurrence;
import heddle.probes.ProbedText;
import heddle.probes.Scope;
import heddle.simulation.Residence.Mapping;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A device with memory of its own: does what data clauses say. */
final class Device {
  private static final int MAX_PAST = 16;

  /** The bytes of an object that one item names. */
  private record Part(Scope.Datum datum, Allocation object, int from, int to) {
    Clause.Key key() {
      return datum.clause().key();
    }

    boolean isAlways() {
      return datum.clause().words().contains("always");
    }
  }

  private final Heap heap;
  private final Log log;

  /** Whether an unseen caller may have put data on the device. */
  private final boolean madeUp;

  private final List<Residence> strays = new ArrayList<>();

  Device(Heap heap, Log log, boolean madeUp) {
    this.heap = heap;
    this.log = log;
    this.madeUp = madeUp;
  }

  void enter(Strand strand, Visit visit) {
    Scope scope = visit.scope;
    if (strand.onDevice || !(scope.offloads() || !scope.data().isEmpty()) || !isOn(visit)) {
      return;
    }
    List<Part> parts = partsOf(strand, visit);
    if (scope.is(Kind.EXIT_DATA)) {
      release(parts);
    } else if (scope.is(Kind.UPDATE)) {
      parts.forEach(this::update);
    } else {
      map(visit, parts);
    }
    if (scope.offloads()) {
      findStrays(strand, visit);
      strand.onDevice = true;
      visit.tookDevice = true;
    }
  }

  void leave(Strand strand, Visit visit) {
    if (visit.tookDevice) {
      strand.onDevice = false;
      strays.forEach(residence -> residence.stray = null);
      strays.clear();
    }
    if ((visit.tookDevice || (visit.scope.is(Kind.DATA) && !strand.onDevice)) && isOn(visit)) {
      release(partsOf(strand, visit));
    }
  }

  private static boolean isOn(Visit visit) {
    return visit.allows("target");
  }

  private List<Part> partsOf(Strand strand, Visit visit) {
    List<Part> parts = new ArrayList<>();
    List<Scope.Datum> data = visit.scope.data();
    for (int i = 0; i < data.size(); i++) {
      Scope.Datum datum = data.get(i);
      Visit.Section section = visit.sections.get(i);
      if (datum.clause().key() == Clause.Key.REDUCTION) {
        infer(section == null ? null : heap.near(section.from()));
        continue;
      }
      if (section == null || datum.item().variable().isEmpty()) {
        section = whole(strand, visit, datum).orElse(section);
      }
      Allocation object = section == null ? null : heap.near(section.from());
      if (section == null || section.to() == section.from()) {
        continue;
      }
      if (section.to() < section.from()) {
        log.note(
            Incident.Kind.PAST_OBJECT,
            visit.at,
            datum,
            -1,
            "`" + datum.item().text() + "` has a negative length, which counts as a huge one",
            false);
        throw new Halt("a section that is negative");
      }
      if (object != null && isEverywhere(object, visit)) {
        infer(object);
      } else if (object != null) {
        parts.add(partOf(visit, datum, object, section));
      } else if (Heap.isNearNull(section.from()) && !madeUp) {
        log.note(
            Incident.Kind.PAST_OBJECT,
            visit.at,
            datum,
            -1,
            "`" + datum.item().text() + "` starts at a null pointer",
            false);
      }
    }
    return parts;
  }

  /** Whether the device has an object without any clause. No transfer of it is followed. */
  private static boolean isEverywhere(Allocation object, Visit visit) {
    ProbedText text = visit.at.unit().text();
    Variable variable = object.variable;
    return text.sharesMemory() || (variable != null && text.isResident(variable));
  }

  /**
   * The variable that an item is. What a bare pointer or a member leads to is left to the compiler.
   */
  private Optional<Visit.Section> whole(Strand strand, Visit visit, Scope.Datum datum) {
    Optional<Home> home = datum.item().root().flatMap(visit.at::homeOf);
    Allocation object =
        home.map(found -> heap.near(strand.frame.addressOf(found.address()))).orElse(null);
    if (object == null) {
      return Optional.empty();
    }
    CType type = home.orElseThrow().variable().type();
    if (type instanceof CType.Pointer || type instanceof CType.Reference) {
      infer(heap.near(object.read(0, Long.BYTES)));
    } else if (datum.item().variable().isEmpty()) {
      infer(object);
    } else {
      return Optional.of(new Visit.Section(object.address, object.address + object.size));
    }
    return Optional.empty();
  }

  private static void infer(@Nullable Allocation object) {
    if (object != null) {
      Residence.of(object).inferred = true;
    }
  }

  private Part partOf(Visit visit, Scope.Datum datum, Allocation object, Visit.Section section) {
    long from = section.from() - object.address;
    long to = section.to() - object.address;
    if ((from < 0 || to > object.size) && !Heap.hasMadeUpSize(object)) {
      String story =
          ("`" + datum.item().text() + "` is the bytes from " + from + " up to " + to)
              + (" of an object that has " + object.size);
      log.note(Incident.Kind.PAST_OBJECT, visit.at, datum, -1, story, false);
    }
    heap.spend(Math.min(to - from, object.size) / 64);
    int start = (int) Math.min(Math.max(from, 0), object.size);
    return new Part(datum, object, start, (int) Math.max(start, Math.min(to, object.size)));
  }

  private void map(Visit visit, List<Part> parts) {
    List<Mapping> fresh = new ArrayList<>();
    for (Part part :
        parts.stream().sorted(Comparator.comparingInt(each -> each.from - each.to)).toList()) {
      Residence residence = Residence.of(part.object);
      Mapping mapping = meeting(residence, part);
      if (mapping != null && (part.from < mapping.from || part.to > mapping.to)) {
        String story =
            ("line " + lineOf(visit.at) + " needs `" + part.datum.item().text())
                + "`, which overlaps it only in part";
        log.note(Incident.Kind.OUTSIDE_SECTION, mapping.at, mapping.datum, -1, story, false);
        throw new Halt("sections that overlap in part");
      }
      if (mapping != null) {
        mapping.references++;
      } else if (part.key() == Clause.Key.PRESENT || part.key() == Clause.Key.DEVICE_POINTER) {
        if (!madeUp && !residence.inferred && part.key() == Clause.Key.PRESENT) {
          log.note(
              Incident.Kind.UNMAPPED, visit.at, part.datum, -1, "nothing has put it there", false);
        }
        residence.inferred = true;
        continue;
      } else {
        mapping = new Mapping(part.from, part.to, visit.at, part.datum);
        residence.present.add(mapping);
        residence.staleOnDevice.set(part.from, part.to);
        fresh.add(mapping);
      }
      if ((part.key() == Clause.Key.COPY || part.key() == Clause.Key.COPY_IN)
          && (fresh.contains(mapping) || part.isAlways())) {
        mapping.sent = true;
        Residence.transfer(residence.staleOnHost, residence.staleOnDevice, part.from, part.to);
      }
    }
  }

  private static @Nullable Mapping meeting(Residence residence, Part part) {
    return residence.present.stream()
        .filter(mapping -> mapping.from < part.to && part.from < mapping.to)
        .findFirst()
        .orElse(null);
  }

  private void release(List<Part> parts) {
    for (Part part : parts) {
      Mapping mapping = meeting(Residence.of(part.object), part);
      if (mapping != null) {
        mapping.references = part.key() == Clause.Key.DELETE ? 0 : mapping.references - 1;
      }
    }
    for (Part part : parts) {
      Residence residence = Residence.of(part.object);
      Mapping mapping = meeting(residence, part);
      if (mapping != null
          && (part.key() == Clause.Key.COPY || part.key() == Clause.Key.COPY_OUT)
          && (mapping.references <= 0 || part.isAlways())) {
        mapping.fetched = true;
        Residence.transfer(
            residence.staleOnDevice,
            residence.staleOnHost,
            Math.max(part.from, mapping.from),
            Math.min(part.to, mapping.to));
      }
    }
    for (Part part : parts) {
      Residence residence = Residence.of(part.object);
      Mapping mapping = meeting(residence, part);
      if (mapping != null && mapping.references <= 0) {
        residence.present.remove(mapping);
        if (mapping.deviceWrote || mapping.fetched) {
          residence.past.add(mapping);
          residence.past.subList(0, Math.max(0, residence.past.size() - MAX_PAST)).clear();
        }
      }
    }
  }

  private void update(Part part) {
    Residence residence = Residence.of(part.object);
    for (Mapping mapping : residence.present) {
      int from = Math.max(part.from, mapping.from);
      int to = Math.min(part.to, mapping.to);
      if (from < to) {
        mapping.updated = true;
        mapping.sent |= part.key() == Clause.Key.TO_DEVICE;
        boolean down = part.key() == Clause.Key.TO_HOST;
        Residence.transfer(
            down ? residence.staleOnDevice : residence.staleOnHost,
            down ? residence.staleOnHost : residence.staleOnDevice,
            from,
            to);
      }
    }
  }

  /**
   * Finds what the pointers that a kernel names lead to. Some compilers of OpenACC work its bounds
   * out, and a construct without any data clause may count on that.
   */
  private void findStrays(Strand strand, Visit visit) {
    Scope scope = visit.scope;
    boolean stated =
        scope.isOpenMp()
            || (scope.is(Kind.GANGS)
                && scope.andAncestors().anyMatch(each -> !each.data().isEmpty()));
    List<Home> named = stated ? visit.at.named() : List.of();
    for (Home home : named) {
      Allocation pointer = heap.near(strand.frame.addressOf(home.address()));
      Allocation target =
          pointer != null
                  && home.variable().type() instanceof CType.Pointer
                  && !home.variable().name().equals("this")
                  && visit.at.readsBeforeSetting(home)
              ? heap.near(pointer.read(0, Long.BYTES))
              : null;
      if (target != null
          && !isEverywhere(target, visit)
          && named.stream().noneMatch(each -> each.variable().equals(target.variable))) {
        Residence.of(target).stray = visit.at;
        strays.add(Residence.of(target));
      }
    }
  }

  private static int lineOf(Occurrence at) {
    return at.unit().text().source().line(at.scope().construct().directive().start());
  }
}
