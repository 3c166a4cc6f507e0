package heddle.server;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Progress;
import java.nio.file.Path;
import java.util.List;

/** The commands that the server runs. Each has a route of its name. */
enum Command {
  ANNOTATE,
  CHECK,
  TRANSLATE;

  List<FileResult> run(List<Path> paths, Options options, int threads) {
    return switch (this) {
      case ANNOTATE -> Heddle.annotateAll(paths, options, threads);
      case CHECK -> Heddle.checkAll(paths, options, threads, Progress.NONE);
      case TRANSLATE -> Heddle.translateAll(paths, options, threads, Progress.NONE);
    };
  }
}
