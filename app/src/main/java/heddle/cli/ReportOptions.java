package heddle.cli;

import heddle.api.FileResult;
import heddle.api.Options;
import heddle.files.Cause;
import heddle.files.Replacement;
import heddle.report.Format;
import heddle.report.Measurements;
import heddle.report.RunReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The reports that a command writes. */
final class ReportOptions {
  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write a report on every loop: .json, .html, .sarif or .csv. May be repeated.")
  List<Path> paths = new ArrayList<>();

  List<Path> paths() {
    return paths;
  }

  void check() {
    check(paths);
  }

  static void check(List<Path> paths) {
    for (Path report : paths) {
      if (Format.of(report).isEmpty()) {
        throw new UsageException(
            "the name of a report must end in .json, .html, .sarif or .csv: " + report);
      }
    }
  }

  void write(Options options, List<FileResult> results, Terminal terminal) {
    write(options, results, Optional.empty(), terminal);
  }

  void write(
      Options options, List<FileResult> results, Measurements measurements, Terminal terminal) {
    write(options, results, Optional.of(measurements), terminal);
  }

  private void write(
      Options options,
      List<FileResult> results,
      Optional<Measurements> measurements,
      Terminal terminal) {
    if (!paths.isEmpty()) {
      write(RunReport.of(options.target(), results, measurements), paths, terminal);
    }
  }

  static void write(RunReport model, List<Path> paths, Terminal terminal) {
    for (Path report : paths) {
      try {
        Replacement.write(report, Format.of(report).orElseThrow().render(model));
      } catch (IOException e) {
        terminal.error(report, "cannot write: " + Cause.of(e));
      }
    }
  }
}
