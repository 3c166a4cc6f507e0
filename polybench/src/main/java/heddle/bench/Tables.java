package heddle.bench;

import static java.util.Objects.requireNonNull;

import heddle.bench.Results.Cell;
import heddle.bench.Results.Outcome;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The results as Markdown: for each size the speed-ups, and what went to a GPU. */
final class Tables {
  private final Results results;
  private final StringBuilder text = new StringBuilder();

  private Tables(Results results) {
    this.results = results;
  }

  static String of(Results results) {
    Tables tables = new Tables(results);
    results.setup().forEach((key, value) -> tables.text.append("- " + key + ": `" + value + "`\n"));
    for (String size : results.sizes()) {
      tables.speedups(size);
      tables.devices(size);
    }
    return tables.text.toString();
  }

  /** Three significant digits. */
  static String rounded(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  private void speedups(String size) {
    text.append("\n## " + size + "\n");
    head(
        Stream.concat(Stream.of("program", results.baseline() + ", ms"), results.rivals().stream())
            .toList());
    for (String program : results.programs(size)) {
      row(
          program,
          results.cell(size, program, results.baseline()).map(Tables::time).orElse(""),
          variant -> results.cell(size, program, variant).map(Tables::speedup).orElse(""));
    }
    row(
        "geometric mean",
        "",
        variant ->
            results
                .mean(size, variant)
                .map(mean -> rounded(mean.speedup()) + "x of " + mean.programs())
                .orElse(""));
    row(
        "slower, in bold",
        "",
        variant ->
            Long.toString(
                results.cells().stream()
                    .filter(
                        cell ->
                            cell.size().equals(size)
                                && cell.variant().equals(variant)
                                && cell.slower())
                    .count()));
  }

  private static String time(Cell cell) {
    return switch (cell.outcome()) {
      case RIGHT -> rounded(cell.seconds() * 1e3);
      case WRONG -> String.format(Locale.ROOT, "wrong by %.2g", cell.error());
      case CAPPED, FAILED, UNBUILT -> cell.outcome().name().toLowerCase(Locale.ROOT);
    };
  }

  private static String speedup(Cell cell) {
    Double speedup = cell.speedup();
    String unit = cell.outcome() == Outcome.RIGHT ? " ms" : "";
    String plain = speedup == null ? time(cell) + unit : rounded(speedup) + "x";
    return cell.slower() ? "**" + plain + "**" : plain;
  }

  private void devices(String size) {
    List<Cell> cells =
        results.cells().stream()
            .filter(cell -> cell.size().equals(size) && cell.gpu() != null)
            .toList();
    if (!cells.isEmpty()) {
      head(
          List.of(
              "on the GPU",
              "variant",
              "ms",
              "in kernels",
              "launches",
              "MB in",
              "MB out",
              "context, ms"));
    }
    for (Cell cell : cells) {
      Results.Gpu gpu = requireNonNull(cell.gpu());
      line(
          List.of(
              cell.program(),
              cell.variant(),
              time(cell),
              gpu.kernelSeconds() == 0 ? "" : rounded(gpu.kernelSeconds() * 1e3),
              gpu.launches() == 0 ? "" : Long.toString(gpu.launches()),
              rounded(gpu.bytesIn() / 1e6),
              rounded(gpu.bytesOut() / 1e6),
              rounded(gpu.startSeconds() * 1e3)));
    }
  }

  private void head(List<String> names) {
    text.append('\n');
    line(names);
    line(Collections.nCopies(names.size(), "---"));
  }

  private void row(String name, String baseline, UnaryOperator<String> rival) {
    line(Stream.concat(Stream.of(name, baseline), results.rivals().stream().map(rival)).toList());
  }

  private void line(List<String> cells) {
    text.append("| " + String.join(" | ", cells) + " |\n");
  }
}
