package heddle.report;

import heddle.api.FileResult;
import heddle.api.Target;
import heddle.emit.codelet.RuntimeFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The one model of a run. The JSON report is this record, and every other format is made from it
 * alone, so a stored report gives the same bytes as the run did.
 *
 * <p>The names of its components, at any depth, are published in {@code report.schema.json}.
 */
public record RunReport(
    int version, Target target, Optional<Measurements> measurements, List<FileReport> files) {
  /** Changes only when a field goes or changes its meaning. */
  static final int VERSION = 1;

  public RunReport {
    files = List.copyOf(files);
  }

  public static RunReport of(
      Target target, List<FileResult> files, Optional<Measurements> measurements) {
    return new RunReport(
        VERSION, target, measurements, files.stream().map(FileReport::of).toList());
  }

  /** The run time of codelets, once for each directory that needs it. */
  public Map<String, byte[]> runtimeFiles() {
    Map<String, byte[]> texts = new TreeMap<>();
    for (FileReport file : files) {
      if (target == Target.CODELET && file.changed()) {
        String directory =
            file.path().substring(0, file.path().lastIndexOf('/') + 1) + RuntimeFiles.DIRECTORY;
        RuntimeFiles.ALL.forEach(name -> texts.put(directory + name, RuntimeFiles.read(name)));
      }
    }
    return texts;
  }

  /** Whether it is of a check that found some directive. */
  public boolean hasVerdicts() {
    return files.stream().anyMatch(file -> !file.constructs().isEmpty());
  }
}
