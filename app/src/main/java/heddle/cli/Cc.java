package heddle.cli;

import heddle.api.Options;
import heddle.api.ProjectException;
import heddle.api.Target;
import heddle.cc.Launcher;
import heddle.cc.Request;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/**
 * A well-formed call is split by {@link Request} and comes to {@link #launch}. Picocli sees only
 * its analysis options, and only when there is something to analyse. It also gives the help, and
 * names the mistake in any other call.
 */
@Command(
    name = "cc",
    customSynopsis = "heddle cc [options] COMPILER [ARGUMENT...]",
    description = "Run a compiler on annotated copies of its sources, as a launcher in a build.",
    modelTransformer = Cc.WithoutFlags.class,
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  heddle cc gcc -O2 -o program main.c",
      "  make CC=\"heddle cc gcc\" CXX=\"heddle cc g++\"",
      "  make CC=\"heddle cc --report-dir $PWD/loops ccache gcc\""
    })
final class Cc extends Subcommand {
  @Parameters(paramLabel = "COMPILER", description = "GCC or Clang, and then its arguments.")
  List<String> command = new ArrayList<>();

  @Mixin AnalysisOptions analysis = new AnalysisOptions();

  @Option(
      names = "-p",
      paramLabel = "BUILD_DIR",
      description = "Follow calls into the other sources of its compile_commands.json.")
  @Nullable Path database;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Read settings from a file. Default: the heddle.toml at or above each source.")
  @Nullable Path settings;

  @Option(names = "--no-config", description = "Read no heddle.toml.")
  boolean noSettings;

  @Option(
      names = "--report-dir",
      paramLabel = "DIR",
      description = "Leave a JSON report for each source there, for 'heddle report DIR'.")
  @Nullable Path reports;

  @Option(names = "--verbose", description = "Say in one line what became of each source.")
  boolean verbose;

  /**
   * The build gives the flags, and no call of a compiler is sure to be the whole program. A machine
   * profile goes in the settings, which the cache watches.
   */
  static final class WithoutFlags implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      for (String name :
          List.of("-I", "-D", "-U", "-std", "--whole-program", "--machine", "--cuda-without")) {
        Optional.ofNullable(spec.findOption(name)).ifPresent(spec::remove);
      }
      spec.parser().stopAtPositional(true);
      return spec;
    }
  }

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    if (noSettings && settings != null) {
      throw new UsageException("give only one of --config and --no-config");
    }
    throw new UsageException(
        command.isEmpty() && compilerFlags.isEmpty()
            ? "cc needs a compiler, as in 'heddle cc gcc -c file.c'"
            : "write each option of cc as 'heddle cc --help' shows it");
  }

  /** Gives the compiler's exit status. */
  static int launch(Request request, PrintStream err) throws ProjectException {
    return new Launcher(
            request,
            defaults -> over(defaults, request.options()),
            err,
            Terminal.errorsGoToAScreen())
        .run();
  }

  private static Options over(Options defaults, List<String> options) throws ProjectException {
    if (options.isEmpty() && defaults.target().isBuildable()) {
      return defaults;
    }
    Cc parsed = new Cc();
    try {
      Main.parser(parsed).parseArgs(options.toArray(String[]::new));
      return parsed.analysis.toOptions(
          List.of(), defaults, target -> target.isBuildable() || target == Target.CODELET);
    } catch (ParameterException | UsageException e) {
      throw new ProjectException(String.valueOf(e.getMessage()));
    }
  }
}
