package heddle.cli;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Verification;
import heddle.api.Verifier;
import heddle.api.VerifyOptions;
import heddle.files.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Build, run, compare and time the original and the output.",
    footer = {
      "%nArguments after -- go to Clang and to the compiler. Examples:",
      "  heddle verify solver.c --arg 2000 --ignore '^time'",
      "  heddle verify src --build make --run './app < small.in' --profile"
    })
final class Verify extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "The program's files, and directories to search for them.")
  List<Path> paths = new ArrayList<>();

  @Mixin TrialOptions trial = new TrialOptions();
  @Mixin AnalysisOptions analysis = new AnalysisOptions();
  @Mixin ReportOptions reports = new ReportOptions();

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    Options options = analysis.toOptions(compilerFlags);
    VerifyOptions how = trial.toOptions();
    reports.check();
    FileOptions files = new FileOptions();
    files.paths = paths;
    Inputs inputs = files.inputs(terminal);
    Overwrites.forbid(inputs.files(), reports.paths());

    List<FileResult> results = Heddle.annotateAll(inputs.files(), options);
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
