package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import heddle.files.Cause;
import heddle.report.Comparison;
import heddle.report.JsonReport;
import heddle.report.RunReport;
import heddle.report.Spelling;
import heddle.report.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
  @Parameters(paramLabel = "REPORT.json", description = "One report, or two to compare.")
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
      try {
        reports.add(JsonReport.read(Files.readAllBytes(input)));
      } catch (JsonReport.UnreadableException e) {
        terminal.error(input, String.valueOf(e.getMessage()));
      } catch (IOException e) {
        terminal.error(input, "cannot read: " + Cause.of(e));
      }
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
