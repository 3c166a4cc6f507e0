package heddle.cli;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.files.RealPath;
import heddle.files.Replacement;
import heddle.files.SourceFile;
import heddle.report.OutputNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The names of the files that CUDA output has, beyond those that the user gave. */
final class CudaFiles {
  private CudaFiles() {}

  static Path renamed(Path path, String ending) {
    return path.resolveSibling(OutputNames.withEnding(path.getFileName().toString(), ending));
  }

  static Path kernelsBeside(Path source) {
    return source.resolveSibling(OutputNames.kernels(source.getFileName().toString()));
  }

  /** Writes a file that the user didn't name. Among their sources it replaces only Heddle's own. */
  static void write(Path path, byte[] bytes, FileResult from) throws IOException {
    checkFree(path, from);
    Replacement.write(path, bytes);
  }

  /** Whether a file's kernels differ from those that lie beside it. */
  static boolean areStale(FileResult file) {
    try {
      Path path = kernelsBeside(file.path());
      return file.kernels().isPresent()
          && !(Files.exists(path) && Arrays.equals(SourceFile.read(path), file.kernels().get()));
    } catch (IOException unreadable) {
      return true;
    }
  }

  static void checkFree(Path path, FileResult from) throws IOException {
    Path input = RealPath.of(from.path());
    if (Files.exists(path) && RealPath.of(path).resolveSibling(input.getFileName()).equals(input)) {
      FileResult old = Heddle.strip(path, SourceFile.read(path));
      if (old.failure().isPresent() || old.output().length > 0 || RealPath.of(path).equals(input)) {
        throw new IOException(path + " is in the way, and has text that Heddle didn't write");
      }
    }
  }
}
