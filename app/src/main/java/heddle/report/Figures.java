package heddle.report;

import static heddle.report.Spelling.count;

import heddle.report.Measurements.Guard;
import heddle.report.Measurements.Timing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Measurements in words, the same in every format and locale. */
public final class Figures {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private Figures() {}

  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  public static String seconds(double seconds) {
    return BigDecimal.valueOf(seconds).round(THREE_DIGITS).toPlainString() + " s";
  }

  public static String times(double speedUp) {
    return String.format(Locale.ROOT, "%.2fx", speedUp);
  }

  public static String spread(Timing timing) {
    return (times(timing.lowestSpeedUp()) + " to " + times(timing.highestSpeedUp()))
        + (" in " + count(timing.runs(), "run"));
  }

  public static String of(Guard guard) {
    return "taken " + count(guard.taken(), "time") + ", failed " + count(guard.failed(), "time");
  }

  /** Lines to follow a remark. */
  static List<String> of(Entry entry) {
    List<String> lines = new ArrayList<>();
    entry.share().ifPresent(share -> lines.add("time: " + percent(share) + " of the serial run"));
    entry.guard().ifPresent(guard -> lines.add("guard: " + of(guard)));
    return lines;
  }

  static List<String> of(Measurements run) {
    List<String> lines = new ArrayList<>();
    run.outcome().ifPresent(outcome -> lines.add("verification: " + Spelling.of(outcome)));
    run.outputsEqual()
        .ifPresent(equal -> lines.add(equal ? "the outputs are equal" : "the outputs differ"));
    run.timing()
        .ifPresent(
            timing ->
                lines.add(
                    ("serial " + seconds(timing.serialSeconds()))
                        + (", parallel " + seconds(timing.parallelSeconds()))
                        + (": speed-up " + times(timing.speedUp()) + " (" + spread(timing) + ")")));
    run.parallelShare()
        .ifPresent(share -> lines.add(percent(share) + " of the serial run became parallel"));
    run.notes().forEach(note -> ("note: " + note).lines().forEach(lines::add));
    return lines;
  }
}
