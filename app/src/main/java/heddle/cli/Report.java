package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import heddle.cc.Launcher;
import heddle.files.Cause;
import heddle.report.Comparison;
import heddle.report.FileReport;
import heddle.report.JsonReport;
import heddle.report.RunReport;
import heddle.report.Spelling;
import heddle.report.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Summarize a stored JSON report, render it in another format, or compare two.",
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  heddle report loops.json",
      "  heddle report loops.json -o loops.html -o loops.sarif",
      "  heddle report before.json after.json"
    })
final class Report extends Subcommand {
  @Parameters(
      paramLabel = "REPORT.json",
      description = "One report, or two to compare. A --report-dir of heddle cc counts as one.")
  List<Path> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--report"},
      paramLabel = "FILE",
      description = "Write it as .json, .html, .sarif or .csv. May be repeated.")
  List<Path> outputs = new ArrayList<>();

  @Option(names = "--schema", description = "Print the JSON Schema of reports.")
  boolean schema;

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    checkUsage(compilerFlags);
    if (schema) {
      terminal.emit(JsonReport.schema().getBytes(UTF_8));
      return;
    }
    List<RunReport> reports = new ArrayList<>();
    for (Path input : inputs) {
      (Files.isDirectory(input) ? readAll(input, terminal) : read(input, terminal))
          .ifPresent(reports::add);
    }
    if (reports.size() < inputs.size()) {
      return;
    }
    if (reports.size() == 2) {
      print(Comparison.of(reports.get(0), reports.get(1)), terminal);
    } else if (outputs.isEmpty()) {
      print(Summary.of(reports.get(0)), terminal);
    } else {
      ReportOptions.write(reports.get(0), outputs, terminal);
    }
  }

  private static Optional<RunReport> read(Path file, Terminal terminal) {
    try {
      return Optional.of(JsonReport.read(Files.readAllBytes(file)));
    } catch (JsonReport.UnreadableException e) {
      terminal.error(file, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      terminal.error(file, "cannot read: " + Cause.of(e));
    }
    return Optional.empty();
  }

  /** The reports that {@code heddle cc} has left in a directory, as one. */
  private static Optional<RunReport> readAll(Path directory, Terminal terminal) {
    List<Path> files;
    try (Stream<Path> entries = Files.list(directory)) {
      files = entries.filter(Launcher::isReport).sorted().toList();
    } catch (IOException e) {
      terminal.error(directory, "cannot read: " + Cause.of(e));
      return Optional.empty();
    }
    List<RunReport> parts = files.stream().flatMap(file -> read(file, terminal).stream()).toList();
    if (parts.size() < files.size()) {
      return Optional.empty();
    }
    if (parts.stream().map(RunReport::target).distinct().count() != 1) {
      terminal.error(
          directory,
          parts.isEmpty()
              ? "it holds no reports; 'heddle cc --report-dir' writes them"
              : "its reports are for different targets; empty it and build again");
      return Optional.empty();
    }
    RunReport first = parts.get(0);
    return Optional.of(
        new RunReport(
            first.version(),
            first.target(),
            Optional.empty(),
            parts.stream()
                .flatMap(part -> part.files().stream())
                .sorted(Comparator.comparing(FileReport::path))
                .toList()));
  }

  private void checkUsage(List<String> compilerFlags) {
    if (!compilerFlags.isEmpty()) {
      throw new UsageException("report takes no compiler flags");
    }
    if (schema && !(inputs.isEmpty() && outputs.isEmpty())) {
      throw new UsageException("--schema takes no other arguments");
    }
    if (!schema && (inputs.isEmpty() || inputs.size() > 2)) {
      throw new UsageException("give one JSON report, or two to compare");
    }
    if (inputs.size() == 2 && !outputs.isEmpty()) {
      throw new UsageException("a comparison goes to standard output, and takes no -o or --report");
    }
    ReportOptions.check(outputs);
    Overwrites.forbid(inputs, outputs);
  }

  private static void print(List<String> lines, Terminal terminal) {
    terminal.emit(
        lines.stream().map(Spelling::printable).collect(joining("\n", "", "\n")).getBytes(UTF_8));
  }
}
