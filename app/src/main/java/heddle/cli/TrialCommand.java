package heddle.cli;

import heddle.api.Options;
import heddle.api.Project;
import heddle.api.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command that builds and runs the user's program. */
abstract class TrialCommand extends Subcommand {
  @Parameters(
      arity = "0..*",
      paramLabel = "PATH",
      description = "The program's files, and directories to search for them.")
  List<Path> paths = new ArrayList<>();

  @Mixin TrialOptions trial = new TrialOptions();
  @Mixin ProjectOptions project = new ProjectOptions();
  @Mixin AnalysisOptions analysis = new AnalysisOptions();

  /** What the command line names: a project, its files, and how to analyse them. */
  record Program(Project project, Selection selection, Options asked) {}

  /** The value of --flags or --arg may well look like one of Heddle's own options. */
  @Spec
  void configure(CommandSpec spec) {
    spec.parser().allowOptionsAsOptionParameters(true);
  }

  final Program program(List<String> compilerFlags, Terminal terminal) {
    Project found = project.find(paths);
    Options asked = analysis.toOptions(compilerFlags, found.options(), Target::isBuildable);
    FileOptions files = new FileOptions();
    files.paths = paths;
    return new Program(found, files.select(found, terminal), asked);
  }
}
