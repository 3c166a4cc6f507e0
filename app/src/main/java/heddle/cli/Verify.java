package heddle.cli;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Verification;
import heddle.api.Verifier;
import heddle.api.VerifyOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "verify",
    description = {
      "Build, run, compare and time the original and the output.",
      "Arguments after -- go to Clang and to the compiler."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  heddle verify solver.c --arg 2000 --ignore '^time'",
      "  heddle verify src --build make --run './app < small.in' --profile"
    })
final class Verify extends TrialCommand {
  @Mixin ReportOptions reports = new ReportOptions();

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    VerifyOptions how = trial.toOptions();
    reports.check();
    Program program = program(compilerFlags, terminal);
    Selection selection = program.selection();
    Options options = selection.narrow(program.asked(), terminal);
    List<Path> inputs = selection.inputs().files();
    Overwrites.forbid(inputs, reports.paths());

    int threads = Runtime.getRuntime().availableProcessors();
    List<FileResult> results =
        terminal.withProgress(
            inputs.size(), progress -> Heddle.annotateAll(inputs, options, threads, progress));
    results.forEach(terminal::troubles);
    if (results.stream().anyMatch(result -> result.failure().isPresent())) {
      return;
    }
    Verification verification;
    try {
      verification =
          Verifier.verify(results, options, how, step -> terminal.say("heddle: " + step));
    } catch (CancellationException e) {
      terminal.error("interrupted");
      return;
    }
    new VerifySummary(verification, terminal).show();
    reports.write(options, results, VerifyMeasurements.of(verification), terminal);
  }
}
