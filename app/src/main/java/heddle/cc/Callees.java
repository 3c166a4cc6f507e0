package heddle.cc;

import heddle.api.ProjectException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the other sources whose functions a source's loops call, the nearest first. */
final class Callees {
  /** Each costs a run of the preprocessor, also in a cached call. */
  private static final int MAX_SOURCES = 12;

  private Callees() {}

  /** Their entries, for their contents as they are now. */
  static List<Entry> of(Entry caller, Index index, Findings findings)
      throws IOException, ProjectException {
    Set<Path> seen = new HashSet<>(Set.of(caller.probe().path()));
    List<Entry> entries = new ArrayList<>();
    Set<String> names = new TreeSet<>(caller.finding().symbols().wanted());
    while (!names.isEmpty()) {
      List<List<Index.Row>> sources = new ArrayList<>();
      for (String name : names) {
        List<Index.Row> rows = seen.size() > MAX_SOURCES ? List.of() : index.definersOf(name);
        if (!rows.isEmpty() && seen.add(rows.get(0).source())) {
          sources.add(rows);
        }
      }
      names.clear();
      for (List<Entry> source : Tasks.map(sources, rows -> entriesOf(rows, findings))) {
        entries.addAll(source);
        source.forEach(entry -> names.addAll(entry.finding().symbols().called()));
      }
    }
    return entries;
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
