package heddle.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;

/** Compares what programs print. A reordered sum may move a fraction by a millionth of itself. */
public final class Results {
  private static final Pattern FRACTION = Pattern.compile("-?[0-9]+\\.[0-9]*(?:e[-+]?[0-9]+)?");
  private static final double TOLERANCE = 1e-6;

  private Results() {}

  public static void assertSame(String expected, String actual) {
    if (!areClose(expected, actual)) {
      assertThat(actual).as("what the program prints").isEqualTo(expected);
    }
  }

  private static boolean areClose(String expected, String actual) {
    if (!List.of(FRACTION.split(expected, -1)).equals(List.of(FRACTION.split(actual, -1)))) {
      return false;
    }
    double[] wanted = fractions(expected);
    double[] got = fractions(actual);
    for (int i = 0; i < wanted.length; i++) {
      if (Math.abs(wanted[i] - got[i]) > TOLERANCE * Math.abs(wanted[i])) {
        return false;
      }
    }
    return true;
  }

  private static double[] fractions(String text) {
    return FRACTION
        .matcher(text)
        .results()
        .mapToDouble(match -> Double.parseDouble(match.group()))
        .toArray();
  }
}
