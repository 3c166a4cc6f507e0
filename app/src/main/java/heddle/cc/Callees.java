package heddle.cc;

import heddle.api.ProjectException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A source's analysis together with the other sources whose functions its loops call.
 *
 * @param others their entries, for their contents as they are now
 */
record Callees(Entry caller, List<Entry> others) {
  /** Each costs a run of the preprocessor, also in a cached call. */
  private static final int MAX_SOURCES = 12;

  /** Each costs an analysis, which shows what the new callees call in turn. */
  private static final int MAX_DEPTH = 3;

  static Callees of(Entry alone, Index index, Findings findings)
      throws IOException, ProjectException {
    Set<Path> seen = new HashSet<>(Set.of(alone.probe().path()));
    List<Entry> others = new ArrayList<>();
    Entry caller = alone;
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      List<List<Index.Row>> sources = new ArrayList<>();
      for (String name : caller.finding().wanted()) {
        List<Index.Row> rows = seen.size() > MAX_SOURCES ? List.of() : index.definersOf(name);
        if (!rows.isEmpty() && seen.add(rows.get(0).source())) {
          sources.add(rows);
        }
      }
      int known = others.size();
      Tasks.map(sources, rows -> entriesOf(rows, findings)).forEach(others::addAll);
      if (others.size() == known) {
        break;
      }
      caller = findings.linked(alone.probe(), others);
    }
    return new Callees(caller, List.copyOf(others));
  }

  /** One for each way in which a source is compiled, or none if Heddle can't read one of those. */
  private static List<Entry> entriesOf(List<Index.Row> rows, Findings findings)
      throws IOException, ProjectException {
    List<Entry> entries = new ArrayList<>();
    for (Index.Row row : rows) {
      Optional<Probe> probe = row.probe();
      if (probe.isEmpty()) {
        return List.of();
      }
      entries.add(findings.analysed(probe.get()));
    }
    return entries.stream().allMatch(entry -> entry.finding().wasAnalysed()) ? entries : List.of();
  }
}
