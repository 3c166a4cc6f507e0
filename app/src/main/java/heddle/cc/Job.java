package heddle.cc;

import heddle.api.ProjectException;
import heddle.files.RealPath;
import heddle.project.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * One source of a call, and what is to be compiled for it.
 *
 * @param entry empty if Heddle didn't get as far as the cache
 * @param reliedOn the files, besides its own, that the directives hold for
 */
record Job(Call.Argument source, Finding finding, Optional<Entry> entry, Set<Path> reliedOn) {
  static Job asItIs(Call.Argument source, Finding finding) {
    return new Job(source, finding, Optional.empty(), Set.of());
  }

  private static Job of(Entry entry, Set<Path> reliedOn) {
    return new Job(entry.probe().source(), entry.finding(), Optional.of(entry), reliedOn);
  }

  /** Also has the compiler write the source's dependency file, if the call asks for one. */
  static Job plan(Call call, Call.Argument source, Findings findings)
      throws IOException, ProjectException, Refusal {
    Optional<DependencyFile> dependencies = DependencyFile.of(call, source);
    Probe probe = Probe.of(call, source, dependencies.map(DependencyFile::flags).orElse(List.of()));
    Entry alone = findings.alone(probe);
    if (alone.finding().wanted().isEmpty()) {
      return of(alone, Set.of());
    }
    Set<Path> reliedOn = new TreeSet<>();
    Optional<Path> database = databaseOf(alone, findings);
    Index index;
    if (call.redirectsSymbols()) {
      return of(alone, Set.of());
    } else if (call.links() && call.all(Call.Role.SOURCE).size() > 1) {
      index = Index.of(call, findings);
    } else if (database.isPresent() && dependencies.isPresent()) {
      index = Index.of(database.get(), findings);
      reliedOn.add(database.get());
    } else {
      // Without a dependency file, nothing would rebuild this object when a callee changes.
      return of(alone, Set.of());
    }
    Callees callees = Callees.of(alone, index, findings);
    Entry linked = callees.caller();
    if (!linked.finding().refusal().isEmpty()) {
      return of(alone.finding().hasCopy() ? alone : linked, Set.of());
    }
    if (linked.finding().output().equals(alone.finding().output())) {
      return of(linked, Set.of());
    }
    callees
        .others()
        .forEach(other -> reliedOn.addAll(other.probe().prerequisitesFrom(probe.directory())));
    return of(linked, reliedOn);
  }

  /** There is none yet while CMake tries the compiler. */
  private static Optional<Path> databaseOf(Entry entry, Findings findings) {
    String named = entry.finding().database();
    return findings
        .configuration()
        .request()
        .database()
        .or(() -> named.isEmpty() ? Optional.empty() : Optional.of(Path.of(named)))
        .map(place -> RealPath.of(Files.isDirectory(place) ? place.resolve(Database.NAME) : place))
        .filter(Files::isRegularFile);
  }
}
