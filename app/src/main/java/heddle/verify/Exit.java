package heddle.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A process that has ended.
 *
 * @param failure how it failed, as a predicate such as "exits with status 1"
 * @param out the file that holds its standard output, and {@code err} its standard error
 */
record Exit(Optional<String> failure, double seconds, Path out, Path err) {
  private static final int SHOWN_LINES = 20;
  private static final int SHOWN_BYTES = 4000;

  /** The end of what it said, each line after a line break. */
  String lastWords() throws IOException {
    Path file = Files.size(err) > 0 ? err : out;
    long start = Math.max(0, Files.size(file) - SHOWN_BYTES);
    List<String> lines =
        MoreFiles.asByteSource(file).slice(start, SHOWN_BYTES).asCharSource(UTF_8).readLines();
    return lines.stream()
        .skip(Math.max(0, lines.size() - SHOWN_LINES))
        .map(line -> "\n" + line)
        .collect(joining());
  }
}
