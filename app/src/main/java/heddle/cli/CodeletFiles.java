package heddle.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import heddle.api.FileResult;
import heddle.emit.codelet.Plugin;
import heddle.emit.codelet.RuntimeFiles;
import heddle.files.Replacement;
import heddle.files.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/** The directory of plug-ins and of the run time's sources, beside a translated program. */
final class CodeletFiles {
  /** A directory that has this is Heddle's own. */
  private static final String MARK = "heddle_codelet.h";

  private CodeletFiles() {}

  static byte[] current(Path path) throws IOException {
    return Files.exists(path) ? SourceFile.read(path) : new byte[0];
  }

  /** A file that is as it should be keeps its date, for the sake of {@code make}. */
  static void writeBeside(Path program, FileResult file) throws IOException {
    for (String name : file.companions().keySet()) {
      if (name.endsWith(MARK)) {
        claim(program.resolveSibling(name));
      } else if (!RuntimeFiles.has(name)) {
        checkGenerated(program.resolveSibling(name));
      }
    }
    for (Map.Entry<String, byte[]> each : file.companions().entrySet()) {
      Path path = program.resolveSibling(each.getKey());
      if (!Arrays.equals(current(path), each.getValue())) {
        Replacement.write(path, each.getValue());
      }
    }
  }

  private static void checkGenerated(Path plugin) throws IOException {
    if (Files.exists(plugin) && !new String(current(plugin), ISO_8859_1).contains(Plugin.NOTICE)) {
      throw new IOException(plugin + " is in the way, and Heddle didn't write it");
    }
  }

  private static void claim(Path mark) throws IOException {
    Path directory = Files.createDirectories(mark.toAbsolutePath().getParent());
    if (!Files.exists(mark)) {
      try (Stream<Path> others = Files.list(directory)) {
        if (others.findAny().isPresent()) {
          throw new IOException(
              directory + " is in the way, and has files that Heddle didn't write");
        }
      }
      Files.createFile(mark);
    }
  }
}
