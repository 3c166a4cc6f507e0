package heddle.simulation;

import heddle.probes.Occurrence;
import heddle.probes.Scope;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The incidents of a run: the first of each kind, for each construct and name. */
final class Log {
  private final Map<List<Object>, Incident> incidents = new LinkedHashMap<>();
  private final Set<Long> pairs = new HashSet<>();

  /** Whether two sites go wrong together for the first time, and are worth describing. */
  boolean isNew(int site, int other) {
    return pairs.add(((long) site << 32) + other);
  }

  void add(Incident incident) {
    incidents.putIfAbsent(
        List.of(incident.kind(), incident.at().scope(), incident.name()), incident);
  }

  boolean isEmpty() {
    return incidents.isEmpty();
  }

  List<Incident> all() {
    return List.copyOf(incidents.values());
  }

  /** Adds an incident that one item of a data clause is to blame for. */
  void note(
      Incident.Kind kind, Occurrence at, Scope.Datum datum, int site, String story, boolean firm) {
    add(
        new Incident(
            kind,
            at,
            datum.item().base().text(),
            Optional.empty(),
            Optional.of(datum),
            site < 0 ? List.of() : List.of(site),
            story,
            firm));
  }
}
