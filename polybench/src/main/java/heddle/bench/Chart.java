package heddle.bench;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.FormatMethod;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The speed-ups at one size as SVG: a group of bars for each program, on a logarithmic axis. */
final class Chart {
  /** Okabe and Ito's colours, which stay distinct to colour-blind readers. */
  private static final ImmutableList<String> COLOURS =
      ImmutableList.of("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000");

  private static final int LEFT = 120;
  private static final int TOP = 70;
  private static final int WIDTH = 600;
  private static final int BAR = 6;
  private static final int GAP = 10;

  private final Results results;
  private final List<String> rivals;
  private final StringBuilder svg = new StringBuilder();

  /** The axis runs from two to the one power to two to the other. */
  private final int low;

  private final int high;

  private Chart(Results results, String size) {
    this.results = results;
    this.rivals = results.rivals();
    DoubleSummaryStatistics powers =
        results.cells().stream()
            .filter(cell -> cell.size().equals(size))
            .flatMap(cell -> Stream.ofNullable(cell.speedup()))
            .mapToDouble(Chart::log2)
            .summaryStatistics();
    this.low = (int) Math.floor(Math.min(0, powers.getMin()));
    this.high = (int) Math.ceil(Math.max(1, powers.getMax()));
  }

  static String of(Results results, String size) {
    return new Chart(results, size).draw(size);
  }

  private String draw(String size) {
    List<String> programs = results.programs(size);
    int bottom = topOf(programs.size() + 1);
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
        LEFT + WIDTH + 30, bottom + 10);
    add("<rect width='100%%' height='100%%' fill='white'/>");
    add(
        "<text x='%d' y='18' font-weight='bold'>Speed-up over %s at %s</text>",
        LEFT, results.baseline(), size);
    for (int i = 0; i < rivals.size(); i++) {
      int x = LEFT + i * WIDTH / rivals.size();
      add("<rect x='%d' y='28' width='10' height='10' fill='%s'/>", x, colourOf(i));
      add("<text x='%d' y='37'>%s</text>", x + 14, rivals.get(i));
    }
    for (int power = low; power <= high; power++) {
      add(
          "<path d='M%.1f %dV%d' stroke='%s'/>",
          xOf(power), TOP - 8, bottom, power == 0 ? "black" : "#ddd");
      add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
          xOf(power), TOP - 12, power < 0 ? "1/" + (1L << -power) : (1L << power) + "x");
    }
    for (int row = 0; row < programs.size(); row++) {
      String program = programs.get(row);
      group(
          row, program, variant -> results.cell(size, program, variant).map(Results.Cell::speedup));
    }
    group(
        programs.size(),
        "geometric mean",
        variant -> results.mean(size, variant).map(Results.Mean::speedup));
    add("</svg>");
    return svg.toString();
  }

  private void group(int row, String name, Function<String, Optional<Double>> speedups) {
    add(
        "<text x='%d' y='%d' text-anchor='end'>%s</text>",
        LEFT - 8, topOf(row) + rivals.size() * BAR / 2 + 4, name);
    for (int i = 0; i < rivals.size(); i++) {
      Optional<Double> speedup = speedups.apply(rivals.get(i));
      if (speedup.isPresent()) {
        add(
            "<path d='M%.1f %dH%.1f' stroke='%s' stroke-width='%d'><title>%s: %sx</title></path>",
            xOf(0),
            topOf(row) + i * BAR + BAR / 2,
            xOf(log2(speedup.get())),
            colourOf(i),
            BAR - 1,
            rivals.get(i),
            Tables.rounded(speedup.get()));
      }
    }
  }

  private int topOf(int row) {
    return TOP + row * (rivals.size() * BAR + GAP);
  }

  private double xOf(double power) {
    return LEFT + (power - low) * WIDTH / (high - low);
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }

  private static String colourOf(int rival) {
    return COLOURS.get(rival % COLOURS.size());
  }

  /** Names need no escapes, as {@link Suite#checkedName} has seen them all. */
  @FormatMethod
  private void add(String format, Object... arguments) {
    svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}
