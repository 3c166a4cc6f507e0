package heddle.cli;

import heddle.api.FileResult;
import heddle.api.Options;
import heddle.api.Progress;
import heddle.api.Project;
import heddle.api.Target;
import heddle.files.Inputs;
import heddle.report.Totals;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that gives files new contents, with a report on their loops. */
abstract class Rewriting extends Subcommand {
  @Mixin FileOptions files = new FileOptions();
  @Mixin ProjectOptions project = new ProjectOptions();
  @Mixin AnalysisOptions analysis = new AnalysisOptions();
  @Mixin ReportOptions reports = new ReportOptions();

  @Option(
      names = "--check",
      description = "Write no source, and exit with 1 if a file would change.")
  boolean check;

  @Option(names = "--stats", description = "Count loops, accesses, directives and guards.")
  boolean stats;

  @Mixin JobOptions jobs = new JobOptions();

  abstract boolean takes(Target target);

  abstract List<FileResult> resultsOf(
      List<Path> paths, Options options, int jobs, Progress progress);

  /** What it does, as the subject of a sentence. */
  abstract String activity();

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    checkUsage();
    Interruption.watch(files.inPlace, terminal, () -> rewrite(compilerFlags, terminal));
  }

  private void rewrite(List<String> compilerFlags, Terminal terminal) {
    Project found = project.find(files.paths);
    Options asked =
        analysis.toOptions(compilerFlags, found.options(), this::takes).toBuilder()
            .keepsName(check || files.keepNames())
            .build();
    Selection selection = files.select(found, terminal);
    Options options = selection.narrow(asked, terminal);
    Inputs inputs = selection.inputs();
    Optional<Destination> destination =
        check && !files.diff ? Optional.empty() : files.destination(inputs);
    if (destination.isEmpty() && !check && reports.paths().isEmpty() && !stats) {
      throw FileOptions.missingDestination();
    }
    List<Path> outputs = new ArrayList<>(reports.paths());
    destination.ifPresent(chosen -> outputs.addAll(chosen.outputs()));
    Overwrites.forbid(inputs.files(), outputs);

    List<FileResult> results =
        terminal.withProgress(
            inputs.files().size(),
            progress -> resultsOf(inputs.files(), options, jobs.threads, progress));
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
    if (check) {
      reportChanges(results, terminal);
    } else if (!inputs.single() || terminal.status() == 0) {
      terminal.say("heddle: " + totals.summary(terminal.errors()));
    }
    if (stats) {
      totals.table().forEach(terminal::say);
    }
  }

  private void reportChanges(List<FileResult> results, Terminal terminal) {
    List<FileResult> checked = results.stream().filter(file -> file.failure().isEmpty()).toList();
    List<FileResult> stale =
        checked.stream().filter(file -> file.changed() || CudaFiles.areStale(file)).toList();
    for (FileResult file : stale) {
      int line =
          new SourceText(file.input())
              .line(Math.max(0, Arrays.mismatch(file.input(), file.output())));
      Path path = file.changed() ? file.path() : CudaFiles.kernelsBeside(file.path());
      terminal.found(path + ":" + line + ": " + activity() + " would change this file");
    }
    terminal.say(
        ("heddle: " + stale.size() + " of " + checked.size())
            + (checked.size() == 1 ? " file" : " files")
            + " would change"
            + (stale.isEmpty() ? "" : "; run with --in-place instead of --check"));
  }

  private void checkUsage() {
    if (check && (files.inPlace || files.output != null)) {
      throw new UsageException("--check writes no source, so it takes neither -o nor --in-place");
    }
    jobs.check();
    reports.check();
  }
}
