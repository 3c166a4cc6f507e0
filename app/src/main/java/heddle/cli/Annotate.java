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
    name = "annotate",
    description = {
      "Insert directives. This is the default command.",
      "Arguments after -- go to Clang."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  heddle kernel.c > parallel.c",
      "  heddle src -o parallel --target openacc -I include -DNDEBUG",
      "  heddle -p build --in-place --report loops.html",
      "  heddle src --check -- -fno-strict-aliasing"
    })
final class Annotate extends Rewriting {
  @Override
  boolean takes(Target target) {
    return target.isAnnotatable();
  }

  @Override
  List<FileResult> resultsOf(List<Path> paths, Options options, int jobs, Progress progress) {
    return Heddle.annotateAll(paths, options, jobs, progress);
  }

  @Override
  String activity() {
    return "annotating";
  }
}
