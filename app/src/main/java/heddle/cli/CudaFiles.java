package heddle.cli;

import com.google.common.io.MoreFiles;
import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.files.RealPath;
import heddle.files.Replacement;
import heddle.files.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The names of the files that CUDA output has, beyond those that the user gave. */
final class CudaFiles {
  private CudaFiles() {}

  static Path renamed(Path path, String ending) {
    return path.resolveSibling(MoreFiles.getNameWithoutExtension(path) + ending);
  }

  static Path kernelsBeside(Path source) {
    return renamed(source, "_kernels.cu");
  }

  /** Writes a file that the user didn't name. Among their sources it replaces only Heddle's own. */
  static void write(Path path, byte[] bytes, FileResult from) throws IOException {
    checkFree(path, from);
    Replacement.write(path, bytes);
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
