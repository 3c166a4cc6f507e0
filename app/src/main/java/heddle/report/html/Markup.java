package heddle.report.html;

import com.google.common.base.Splitter;
import heddle.report.Checked;
import heddle.report.Entry;
import heddle.report.Figures;
import heddle.report.Spelling;
import java.util.List;
import java.util.Locale;

/** The small pieces of text that templates share. No anchor holds any text of the user's. */
public final class Markup {
  private Markup() {}

  public static String fileId(int file) {
    return "f" + file;
  }

  public static String loopId(Entry entry) {
    return fileId(entry.fileIndex()) + "-loop" + entry.index();
  }

  public static String constructId(Checked checked) {
    return fileId(checked.fileIndex()) + "-directive" + checked.index();
  }

  public static String lineId(int file, int line) {
    return fileId(file) + "-line" + line;
  }

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** The style of a bar. */
  public static String width(double part, double whole) {
    return "width:" + Figures.percent(whole > 0 ? part / whole : 0);
  }

  /** A message cut at its backquotes, so that every second part is code. */
  public static List<String> parts(String message) {
    return Splitter.on('`').splitToList(Spelling.printable(message));
  }

  /** Several lines, each safe to show. */
  public static String block(String text) {
    return String.join("\n", text.lines().map(Spelling::printable).toList());
  }
}
