package heddle.cli;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.files.Inputs;
import heddle.report.Totals;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "annotate",
    description = "Insert directives. This is the default command.",
    footer = "%nArguments after -- go to Clang.")
final class Annotate extends Subcommand {
  @Mixin FileOptions files = new FileOptions();
  @Mixin AnalysisOptions analysis = new AnalysisOptions();
  @Mixin ReportOptions reports = new ReportOptions();

  @Option(names = "--stats", description = "Count loops, accesses, directives and guards.")
  boolean stats;

  @Option(
      names = "-j",
      paramLabel = "N",
      description = "Work on N files at a time. Default: one a core.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    Options options = analysis.toOptions(compilerFlags);
    checkUsage();
    Inputs inputs = files.inputs(terminal);
    Optional<Destination> destination = files.destination(inputs);
    if (destination.isEmpty() && reports.paths().isEmpty() && !stats) {
      throw FileOptions.missingDestination();
    }
    List<Path> outputs = new ArrayList<>(reports.paths());
    destination.ifPresent(chosen -> outputs.addAll(chosen.outputs()));
    Overwrites.forbid(inputs.files(), outputs);

    List<FileResult> results = Heddle.annotateAll(inputs.files(), options, threads);
    List<FileResult> done = new ArrayList<>();
    for (FileResult result : results) {
      terminal.troubles(result);
      int errors = terminal.errors();
      destination.ifPresent(chosen -> chosen.deliver(result, terminal));
      if (result.failure().isEmpty() && terminal.errors() == errors) {
        done.add(result);
      }
    }
    reports.write(options, results, terminal);
    Totals totals = new Totals(done);
    // A lone file's error says all there is to say.
    if (!inputs.single() || terminal.status() == 0) {
      terminal.say("heddle: " + totals.summary(terminal.errors()));
    }
    if (stats) {
      totals.table().forEach(terminal::say);
    }
  }

  private void checkUsage() {
    if (threads < 1) {
      throw new UsageException("-j must be 1 or more");
    }
    reports.check();
  }
}
