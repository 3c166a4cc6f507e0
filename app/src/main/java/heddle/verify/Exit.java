package heddle.verify;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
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
  private static final int SHOWN_COLUMNS = 400;

  /** The end of what it said, each line after a line break. */
  String lastWords() throws IOException {
    Deque<String> last = new ArrayDeque<>();
    try (Lines lines = new Lines(Files.size(err) > 0 ? err : out, List.of())) {
      for (String line = lines.next(); line != null; line = lines.next()) {
        last.add("\n" + Ascii.truncate(Lines.decode(line), SHOWN_COLUMNS, "..."));
        if (last.size() > SHOWN_LINES) {
          last.remove();
        }
      }
    }
    return String.join("", last);
  }
}
