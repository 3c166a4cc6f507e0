package heddle.cli;

import heddle.api.ProjectException;
import heddle.api.Tuner;
import heddle.api.Tuning;
import heddle.api.VerifyOptions;
import heddle.files.Cause;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;

@Command(
    name = "tune",
    description = {
      "Time the ways to restructure each function, and store the winners in heddle.toml.",
      "Arguments after -- go to Clang and to the compiler. Run it while the machine is idle."
    },
    modelTransformer = Tune.OnlyTiming.class,
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  heddle tune solver.c --flags '-O3 -march=native' --arg 2000 --ignore '^time'",
      "  heddle tune src --function 'sweep_*' --build make --run './app < typical.in'"
    })
final class Tune extends TrialCommand {
  /** Takes what {@code verify} does, but for the options that have nothing to do with time. */
  static final class OnlyTiming implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      for (String name : List.of("--tsan", "--profile", "--restructure")) {
        Optional.ofNullable(spec.findOption(name)).ifPresent(spec::remove);
      }
      return spec;
    }
  }

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    VerifyOptions how = trial.toOptions();
    Program program = program(compilerFlags, terminal);
    Selection selection = program.selection();
    Tuning tuning;
    try {
      tuning =
          Tuner.tune(
              selection.inputs().files(),
              selection.narrow(program.asked(), terminal),
              how,
              step -> terminal.say("heddle: " + step));
    } catch (CancellationException e) {
      terminal.error("interrupted");
      return;
    }
    tuning.winners().forEach(winner -> terminal.say(describe(winner)));
    tuning.problems().forEach(problem -> VerifySummary.show(problem, terminal));
    if (!tuning.problems().isEmpty()) {
      terminal.say("heddle: nothing is stored");
    } else if (tuning.winners().isEmpty()) {
      terminal.say("heddle: no nest can be restructured, so there is nothing to tune");
    } else if (!project.noSettings) {
      store(
          tuning,
          program.project().settingsFile().orElse(selection.inputs().root().resolve("heddle.toml")),
          terminal);
    }
  }

  private static String describe(Tuning.Winner winner) {
    if (winner.tile().isEmpty()) {
      return String.format(
          Locale.ROOT,
          "%s: the cost model's choice, %.3f s",
          winner.function(),
          winner.secondsAfter());
    }
    int tile = winner.tile().getAsInt();
    return String.format(
        Locale.ROOT,
        "%s: %s, %.3f s against %.3f s",
        winner.function(),
        tile == 0 ? "its own order" : "tiles of " + tile,
        winner.secondsAfter(),
        winner.secondsBefore());
  }

  private static void store(Tuning tuning, Path settings, Terminal terminal) {
    try {
      Tuner.store(tuning, settings);
      terminal.say("heddle: stored in " + settings);
    } catch (IOException e) {
      terminal.error(settings, "cannot write: " + Cause.of(e));
    } catch (ProjectException e) {
      terminal.error(String.valueOf(e.getMessage()));
    }
  }
}
