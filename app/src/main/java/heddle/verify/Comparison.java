package heddle.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import heddle.api.Verification;
import heddle.api.VerifyOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Compares the results of two runs, line by line.
 *
 * <p>Lines are equal if their floating-point numbers are within the tolerance and all else is the
 * same. Integers must be equal, since a count or a checksum that is off by one is wrong.
 */
final class Comparison {
  /** With the blanks before it, as a column's padding changes with a sign or a digit. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?:(?<! ) ++|(?<![\\w.]))([-+]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?+\\d++)?+)");

  private static final CharMatcher FRACTION = CharMatcher.anyOf(".eE");
  private static final int CONTEXT = 60;

  private final VerifyOptions how;
  private long lines;
  private long inexact;
  private double largestError;

  /** Where a stream first differs: the line of the first run, and what each has there. */
  record Difference(String stream, long line, String first, String second) {
    boolean isAt(Difference other) {
      return stream.equals(other.stream) && line == other.line;
    }

    String describe(String firstName, String secondName) {
      return "line "
          + line
          + " of "
          + stream
          + "\n  "
          + firstName
          + first
          + "\n  "
          + secondName
          + second;
    }
  }

  Comparison(VerifyOptions how) {
    this.how = how;
  }

  /** The first difference between two runs, each given as its streams' files by name. */
  Optional<Difference> between(Map<String, Path> first, Map<String, Path> second)
      throws IOException {
    for (Map.Entry<String, Path> stream : first.entrySet()) {
      try (Lines left = new Lines(stream.getValue(), how.ignored());
          Lines right = new Lines(requireNonNull(second.get(stream.getKey())), how.ignored())) {
        Optional<Difference> difference = between(stream.getKey(), left, right);
        if (difference.isPresent()) {
          return difference;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Difference> between(String stream, Lines first, Lines second)
      throws IOException {
    while (true) {
      String left = first.next();
      String right = second.next();
      if (left == null && right == null) {
        return Optional.empty();
      }
      int column = left == null || right == null ? 0 : mismatch(left, right);
      if (column >= 0) {
        return Optional.of(
            new Difference(stream, first.number(), excerpt(left, column), excerpt(right, column)));
      }
      if (left != null && !left.isBlank()) {
        lines++;
      }
    }
  }

  /** What has been compared so far. */
  Verification.Match match() {
    return new Verification.Match(lines, inexact, largestError);
  }

  /** An offset at or shortly before the first difference; -1 if there is none. */
  private int mismatch(String first, String second) {
    if (first.equals(second)) {
      return -1;
    }
    Matcher left = NUMBER.matcher(first);
    Matcher right = NUMBER.matcher(second);
    int leftDone = 0;
    int rightDone = 0;
    while (true) {
      boolean more = left.find() && right.find();
      int text =
          Arrays.mismatch(
              first.substring(leftDone, more ? left.start() : first.length()).toCharArray(),
              second.substring(rightDone, more ? right.start() : second.length()).toCharArray());
      if (text >= 0 || !more) {
        return text < 0 ? -1 : leftDone + text;
      }
      if (!left.group(1).equals(right.group(1)) && !areClose(left.group(1), right.group(1))) {
        return left.start();
      }
      leftDone = left.end();
      rightDone = right.end();
    }
  }

  private boolean areClose(String first, String second) {
    double left = Double.parseDouble(first);
    double right = Double.parseDouble(second);
    if (FRACTION.matchesNoneOf(first + second)) {
      // `%g` prints a zero with its sign, and with no point.
      return left == 0 && right == 0;
    }
    double error = Math.abs(left - right);
    double size = Math.max(Math.abs(left), Math.abs(right));
    if (!Double.isFinite(error) || error > how.absoluteTolerance() + how.tolerance() * size) {
      return false;
    }
    if (error > 0) {
      inexact++;
      largestError = Math.max(largestError, error / size);
    }
    return true;
  }

  private static String excerpt(@Nullable String line, int column) {
    if (line == null) {
      return "(no more lines)";
    }
    int start = Math.min(Math.max(0, column - CONTEXT), line.length());
    String rest = Ascii.truncate(line.substring(start), 3 * CONTEXT, "...");
    return (start > 0 ? "..." : "") + Lines.decode(rest);
  }
}
