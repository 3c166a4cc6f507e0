package heddle.cli;

import com.google.common.collect.ImmutableList;
import heddle.api.Calibrator;
import heddle.api.Target;
import heddle.files.Cause;
import heddle.files.Replacement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "calibrate",
    description = {
      "Measure what threads and the GPU cost on this machine, for --machine.",
      "Arguments after -- go to the compiler. Run it while the machine is idle."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  heddle calibrate -o machine.toml",
      "  heddle calibrate --target openacc -- -no-pie -foffload=nvptx-none",
      "  heddle calibrate --source > calibrate.c"
    })
final class Calibrate extends Subcommand {
  @Option(names = "-o", paramLabel = "FILE", description = "Write to a file, not standard output.")
  @Nullable Path output;

  @Option(
      names = "--target",
      paramLabel = "TARGET",
      completionCandidates = AnalysisOptions.Targets.class,
      description = "openmp (the default), or openmp-gpu or openacc to measure the GPU too.")
  @Nullable String target;

  @Option(names = "--cc", paramLabel = "COMPILER", description = "Default: $CC, or cc.")
  @Nullable String cc;

  @Option(
      names = "--source",
      description = "Only give the C program that measures, to run on another machine.")
  boolean source;

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    Target chosen =
        target == null ? Target.OPENMP : AnalysisOptions.targetNamed(target, Target::isBuildable);
    List<String> compiler =
        ImmutableList.<String>builder()
            .addAll(TrialOptions.cCompiler(cc))
            .add("-O3")
            .addAll(compilerFlags)
            .build();
    try {
      deliver(source ? Calibrator.source() : Calibrator.measure(chosen, compiler), terminal);
    } catch (IOException e) {
      List<String> lines = Cause.of(e).lines().toList();
      terminal.error(lines.get(0));
      lines.stream().skip(1).forEach(terminal::say);
    }
  }

  private void deliver(byte[] text, Terminal terminal) {
    if (output == null) {
      terminal.emit(text);
      return;
    }
    try {
      Replacement.write(output, text);
    } catch (IOException e) {
      terminal.error(output, "cannot write: " + Cause.of(e));
    }
  }
}
