package heddle.simulation;

import heddle.directives.Clause;
import heddle.simulation.Residence.Mapping;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Checks that each access finds the latest value on its own side, the host's or the device's. */
record Freshness(Heap heap, Log log) {
  /** Checks an access to an object that has a residence. */
  void check(
      Strand strand, Allocation object, int offset, int bytes, boolean write, boolean matters) {
    Residence residence = Residence.of(object);
    Mapping mapping = residence.holding(offset);
    boolean there = strand.onDevice && !object.bornOnDevice;
    if (there && (mapping == null || offset + bytes > mapping.to)) {
      if (!residence.inferred && log.isNew(-1, strand.frame.site())) {
        noteAbsence(strand, object, offset, write);
      }
      there = false;
    }
    if (write) {
      (there ? residence.staleOnDevice : residence.staleOnHost).clear(offset, offset + bytes);
      if (mapping != null) {
        (there ? residence.staleOnHost : residence.staleOnDevice).set(offset, offset + bytes);
        mapping.hostWrote |= !there;
        mapping.writeSite = there && !mapping.deviceWrote ? strand.frame.site() : mapping.writeSite;
        mapping.deviceWrote |= there;
      }
    } else if (matters && (there ? residence.staleOnDevice : residence.staleOnHost).get(offset)) {
      if (log.isNew(-2, strand.frame.site())) {
        noteStale(
            strand,
            Place.of(strand, heap, object, object.address + offset),
            residence,
            offset,
            there);
      }
    } else if (there && mapping != null && !mapping.reused) {
      mapping.reused = residence.staleOnHost.get(offset);
    }
  }

  private void noteAbsence(Strand strand, Allocation object, int offset, boolean write) {
    Residence residence = Residence.of(object);
    Place place = Place.of(strand, heap, object, object.address + offset);
    String story = "the device " + (write ? "writes " : "reads ") + place.quoted();
    int site = strand.frame.site();
    Optional<Mapping> nearest =
        residence.present.stream()
            .min(Comparator.comparingInt(each -> Math.max(each.from - offset, offset - each.to)));
    if (nearest.isPresent()) {
      log.note(
          Incident.Kind.OUTSIDE_SECTION, nearest.get().at, nearest.get().datum, site, story, false);
    } else if (residence.stray != null) {
      log.add(
          new Incident(
              Incident.Kind.UNMAPPED,
              residence.stray,
              place.name(),
              Optional.empty(),
              Optional.empty(),
              List.of(site),
              story,
              !object.madeUp));
    }
  }

  private void noteStale(
      Strand strand, Place place, Residence residence, int offset, boolean there) {
    Mapping present = residence.holding(offset);
    Mapping past = Residence.holding(residence.past, offset);
    int site = strand.frame.site();
    if (present != null && there && (present.hostWrote || !present.sent || past == null)) {
      boolean late = present.hostWrote || present.sent;
      String story =
          "the device reads "
              + place.quoted()
              + (late ? ", which the host has changed" : " before anything sets it there");
      boolean firm = !present.updated && (late || !present.deviceWrote);
      log.note(
          late ? Incident.Kind.STALE_DEVICE : Incident.Kind.NOT_SENT,
          present.at,
          present.datum,
          site,
          story,
          firm);
    } else if (present != null && !there && (present.deviceWrote || past == null)) {
      String story = "the host reads " + place.quoted() + ", which the device has changed";
      log.note(Incident.Kind.STALE_HOST, present.at, present.datum, site, story, !present.updated);
    } else if (past != null) {
      noteLoss(
          past, site, "line " + past.at.unit().lineOf(site) + " reads " + place.quoted(), true);
    }
  }

  private void noteLoss(Mapping past, int site, String reading, boolean needed) {
    if (!past.fetched) {
      String story = reading + ", which only the device has the value of";
      log.note(
          Incident.Kind.NOT_FETCHED, past.at, past.datum, site, story, needed && !past.updated);
    } else if (past.hostWrote) {
      String story = reading + ", where the device's old value has replaced the host's";
      log.note(
          Incident.Kind.STALE_DEVICE, past.at, past.datum, site, story, needed && !past.updated);
    } else {
      String story = reading + ", which came from the device though nothing set it there";
      log.note(Incident.Kind.CLOBBERED, past.at, past.datum, site, story, false);
    }
  }

  /** Notes what a caller, which may read all that it passed, would miss. */
  void returnToCaller() {
    for (Allocation object : heap.all().filter(Heap::hasMadeUpSize).toList()) {
      Residence residence = object.residence;
      int stale = residence == null ? -1 : residence.staleOnHost.nextSetBit(0);
      Mapping past = residence == null ? null : Residence.holding(residence.past, stale);
      if (residence != null && past != null && residence.present.isEmpty()) {
        // What the device reads again may be scratch space.
        noteLoss(
            past,
            past.writeSite,
            "the caller gets `" + past.datum.item().base().text() + "`",
            !past.reused && past.datum.clause().key() != Clause.Key.CREATE);
      }
    }
  }
}
