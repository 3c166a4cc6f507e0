package heddle.report;

import com.google.common.base.Ascii;
import java.util.HexFormat;

/** How names, counts and the user's own text are shown. */
public final class Spelling {
  private Spelling() {}

  /** A constant as options and reports spell it: {@code OPENMP_GPU} is {@code openmp-gpu}. */
  public static String of(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name()).replace('_', '-');
  }

  /** A number with its noun, such as "1 loop" or "2 loops". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** Text for one line of a terminal. Whatever could steer it is shown as {@code <U+001B>}. */
  public static String printable(String text) {
    if (text.chars().noneMatch(Spelling::steers)) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    for (int c : text.codePoints().toArray()) {
      if (steers(c)) {
        shown
            .append("<U+")
            .append(HexFormat.of().withUpperCase().toHexDigits((char) c))
            .append('>');
      } else {
        shown.appendCodePoint(c);
      }
    }
    return shown.toString();
  }

  private static boolean steers(int c) {
    boolean turnsText = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return turnsText || (Character.isISOControl(c) && c != '\t');
  }
}
