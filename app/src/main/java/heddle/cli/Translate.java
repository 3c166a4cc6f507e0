package heddle.cli;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Progress;
import heddle.api.Target;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "translate",
    description = {
      "Rewrite existing OpenMP, OpenACC, PGI, api or HMPP directives for another target.",
      "Arguments after -- go to Clang."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  heddle translate solver.c --target openmp-gpu > offloaded.c",
      "  heddle translate src --target openmp --diff -I include",
      "  heddle translate hmpp.c --target codelet -o out/",
      "  heddle translate -p build --target openacc --in-place --report loops.html"
    })
final class Translate extends Rewriting {
  @Override
  boolean takes(Target target) {
    return true;
  }

  @Override
  List<FileResult> resultsOf(List<Path> paths, Options options, int jobs, Progress progress) {
    return Heddle.translateAll(paths, options, jobs, progress);
  }

  @Override
  String activity() {
    return "translating";
  }
}
