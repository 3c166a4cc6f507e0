package heddle.cc;

import com.google.common.collect.Iterables;
import heddle.api.CompileCommand;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.api.ProjectException;
import heddle.files.RealPath;
import heddle.project.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes the entry for a source that the cache lacks. */
final class Analysis {
  static final String NO_LOOPS = "no loops";
  private static final Set<String> LOOPS = Set.of("for", "while", "do");

  private final Probe probe;
  private final List<Entry> others;
  private final boolean always;
  private final Settings settings;
  private final Options options;

  /** The analysis met a full disk or the like. The message says what it tried. */
  static final class MachineException extends IOException {
    private static final long serialVersionUID = 1;

    MachineException(String message) {
      super(message);
    }
  }

  /** {@code always} asks for the analysis even of a source without loops. */
  Analysis(Configuration configuration, Probe probe, List<Entry> others, boolean always)
      throws ProjectException {
    this.probe = probe;
    this.others = others;
    this.always = always;
    this.settings = configuration.settingsFor(probe.path());
    this.options = configuration.optionsOf(settings);
  }

  /** Throws if the outcome may be another the next time, as after a limit or a full disk. */
  Path store(Cache cache, String key) throws IOException, Refusal {
    if (settings.exclusions().cover(probe.path())) {
      return store(cache, key, Finding.passedOver("excluded by heddle.toml"));
    }
    boolean loops =
        probe
            .expanded()
            .mentions(each -> each.isUsers() && each.inclusion().includer() == null, LOOPS);
    if (!always && !loops && !Dialect.hasStandIns(probe)) {
      return store(cache, key, Finding.passedOver(NO_LOOPS));
    }
    List<String> reading;
    try {
      reading = Likeness.flagsOf(probe);
    } catch (Refusal e) {
      return store(cache, key, Finding.refused(e.reason()));
    }
    FileResult result = annotate(reading);
    return store(cache, key, directory -> write(directory, reading, result));
  }

  private FileResult annotate(List<String> reading) throws Refusal, MachineException {
    Map<Path, List<CompileCommand>> commands = new LinkedHashMap<>();
    for (Entry other : others) {
      commands
          .computeIfAbsent(other.probe().path(), unused -> new ArrayList<>())
          .add(new CompileCommand(other.probe().directory(), other.finding().reading()));
    }
    List<Path> linked = List.copyOf(commands.keySet());
    commands.put(probe.path(), List.of(new CompileCommand(probe.directory(), reading)));
    FileResult result =
        Heddle.annotate(
            probe.path(), options.toBuilder().commands(commands).linked(linked).build());
    if (result.failure().isPresent()) {
      Failure failure = result.failure().get();
      if (failure.kind() == Failure.Kind.SYSTEM) {
        throw new MachineException(failure.message());
      }
      List<String> lines = failure.message().lines().toList();
      throw new Refusal(
          (failure.kind() == Failure.Kind.INTERNAL ? Finding.INTERNAL_ERROR : "")
              + lines.stream()
                  .filter(line -> line.contains("error: "))
                  .findFirst()
                  .orElse(Iterables.getFirst(lines, "")));
    }
    return result;
  }

  private void write(Path directory, List<String> reading, FileResult result) throws IOException {
    Finding finding =
        new Finding(
            "",
            summaryOf(result.loops()),
            "",
            List.of(),
            reading,
            result.symbols().defined(),
            result.symbols().wanted(),
            settings.database().map(path -> RealPath.of(path).toString()).orElse(""));
    try {
      if (result.loops().stream().anyMatch(loop -> loop.action() == LoopResult.Action.ANNOTATED)) {
        finding = withCopy(finding, directory, result);
      }
      write(directory, finding, Reports.of(options.target(), result));
    } catch (Refusal e) {
      write(directory, finding.but(e.reason()));
    }
  }

  private static String summaryOf(List<LoopResult> loops) {
    long annotated =
        loops.stream().filter(loop -> loop.action() == LoopResult.Action.ANNOTATED).count();
    long faults = loops.stream().filter(LoopResult::internalFault).count();
    return loops.isEmpty()
        ? NO_LOOPS
        : (annotated + " of " + loops.size() + (loops.size() == 1 ? " loop" : " loops"))
            + " annotated"
            + (faults == 0 ? "" : ", and " + faults + " left after an internal error");
  }

  private Finding withCopy(Finding finding, Path directory, FileResult result)
      throws Refusal, IOException {
    if (Heddle.strip(probe.path(), result.input()).changed()) {
      throw new Refusal("it is annotated already");
    }
    Dialect dialect = Dialect.of(options.target());
    List<String> added = dialect.flagsFor(probe);
    Optional<String> hidden = added.isEmpty() ? Optional.empty() : Optional.of(dialect.macro());
    Copy.write(directory, probe, result.input(), result.output(), hidden);
    Copy.check(directory, probe, added);
    return new Finding(
        "",
        finding.summary(),
        new Key().add(result.output()).finish(),
        added,
        finding.reading(),
        finding.defined(),
        finding.wanted(),
        finding.database());
  }

  private Path store(Cache cache, String key, Finding finding) throws IOException, Refusal {
    return store(cache, key, directory -> write(directory, finding));
  }

  private Path store(Cache cache, String key, Cache.Contents contents) throws IOException, Refusal {
    for (Probe each : Stream.concat(Stream.of(probe), others.stream().map(Entry::probe)).toList()) {
      if (!each.isCurrent()) {
        throw new Refusal(each.source().first() + " or a header changed while Heddle read it");
      }
    }
    return cache.store(key, contents);
  }

  private void write(Path directory, Finding finding) throws IOException {
    write(directory, finding, Reports.of(options.target(), probe.path(), finding));
  }

  private static void write(Path directory, Finding finding, byte[] report) throws IOException {
    Files.write(directory.resolve(Entry.FINDING), finding.bytes());
    Files.write(directory.resolve(Entry.REPORT), report);
  }
}
