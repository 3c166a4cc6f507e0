package heddle.cc;

import heddle.api.ProjectException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Gives each source's finding from the cache, and has it analysed if that has none. */
record Findings(Configuration configuration, Cache cache, String heddle) {
  static Findings of(Configuration configuration, Cache cache) throws IOException {
    return new Findings(configuration, cache, Key.ofHeddle());
  }

  /** What the source gives by itself. One without loops isn't analysed. */
  Entry alone(Probe probe) throws IOException, ProjectException {
    return find(probe, List.of(), false);
  }

  /** The same, but with the functions that it defines. */
  Entry analysed(Probe probe) throws IOException, ProjectException {
    Entry entry = alone(probe);
    return entry.finding().summary().equals(Analysis.NO_LOOPS) && !entry.finding().wasAnalysed()
        ? find(probe, List.of(), true)
        : entry;
  }

  /** What the source gives if its loops may call into others, which were all analysed. */
  Entry linked(Probe probe, List<Entry> others) throws IOException, ProjectException {
    return find(probe, others, true);
  }

  private Entry find(Probe probe, List<Entry> others, boolean always)
      throws IOException, ProjectException {
    String key =
        new Key()
            .add(List.of(heddle, configuration.digestFor(probe.path()), String.valueOf(always)))
            .add(probe.digest())
            .add(others.stream().map(other -> other.probe().digest()).toList())
            .finish();
    Optional<Path> found = cache.find(key);
    if (found.isEmpty()) {
      try {
        found = Optional.of(new Analysis(configuration, probe, others, always).store(cache, key));
      } catch (Refusal passing) {
        return new Entry(probe, Finding.refused(passing.reason()), Optional.empty());
      }
    }
    return new Entry(
        probe, Finding.of(Files.readAllBytes(found.get().resolve(Entry.FINDING))), found);
  }
}
