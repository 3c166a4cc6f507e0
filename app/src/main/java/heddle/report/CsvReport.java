package heddle.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import heddle.api.ConstructResult;
import heddle.api.Failure;
import heddle.api.LoopResult;
import heddle.report.Measurements.Guard;
import heddle.report.Measurements.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The report for spreadsheets: a row for each loop, directive or fault, and one for each file that
 * failed.
 */
final class CsvReport {
  private enum Column {
    PATH,
    LINE,
    COLUMN,
    FUNCTION,
    VERDICT,
    ACTION,
    CODE,
    REASON,
    ADVICE,
    NOTES,
    RESTRUCTURED,
    ASSUMED,
    CONDITIONS,
    CLAUSES,
    BOUNDS,
    TRANSFERS,
    ACCESSES_SEEN,
    ACCESSES_BOUNDED,
    SHARE,
    SERIAL_SHARE,
    GUARD_TAKEN,
    GUARD_FAILED,
    RUN_SERIAL_SECONDS,
    RUN_PARALLEL_SECONDS,
    RUN_SPEED_UP,
    RUN_LOWEST_SPEED_UP,
    RUN_HIGHEST_SPEED_UP,
    RUN_OUTPUTS_EQUAL,
    RUN_PARALLEL_SHARE,
    RUN_OUTCOME
  }

  /** A spreadsheet takes such a cell for a formula, even in quotes. */
  private static final Pattern FORMULA = Pattern.compile("\\s*[-=+@]|\t");

  private CsvReport() {}

  static byte[] of(RunReport report) throws IOException {
    List<Row> rows = new ArrayList<>();
    new Ranking(report).byUrgency().forEach(entry -> rows.add(loop(entry)));
    Checked.byUrgency(report).forEach(checked -> rows.addAll(construct(checked)));
    for (FileReport file : report.files()) {
      file.failure().ifPresent(failure -> rows.add(failure(file, failure)));
    }
    report.measurements().ifPresent(run -> rows.forEach(row -> addRun(row, run)));

    CsvSchema.Builder schema = CsvSchema.builder().setUseHeader(true).setLineSeparator("\r\n");
    for (Column column : Column.values()) {
      schema.addColumn(heading(column));
    }
    return CsvMapper.builder()
        .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
        .build()
        .writer(schema.build())
        .writeValueAsBytes(rows.stream().map(row -> row.cells).toList());
  }

  private static Row loop(Entry entry) {
    LoopResult loop = entry.loop();
    return new Row()
        .text(Column.PATH, entry.file().path())
        .value(Column.LINE, Optional.of(loop.line()))
        .value(Column.COLUMN, Optional.of(loop.column()))
        .text(Column.FUNCTION, loop.function())
        .text(Column.VERDICT, Spelling.of(loop.verdict()))
        .text(Column.ACTION, Spelling.of(loop.action()))
        .text(Column.CODE, loop.reason().map(LoopResult.Reason::code).orElse(""))
        .text(Column.REASON, loop.reason().map(LoopResult.Reason::message).orElse(""))
        .text(Column.ADVICE, entry.refusal().flatMap(LoopResult.Reason::advice).orElse(""))
        .lines(Column.NOTES, loop.notes())
        .lines(Column.RESTRUCTURED, loop.restructured())
        .lines(Column.ASSUMED, loop.assumed())
        .lines(Column.CONDITIONS, loop.conditions())
        .lines(Column.CLAUSES, loop.clauses())
        .lines(Column.BOUNDS, loop.bounds().stream().map(Remark::describe).toList())
        .lines(Column.TRANSFERS, loop.transfers().stream().map(Remark::describe).toList())
        .value(Column.ACCESSES_SEEN, Optional.of(loop.accessesSeen()))
        .value(Column.ACCESSES_BOUNDED, Optional.of(loop.accessesBounded()))
        .value(Column.SHARE, entry.share())
        .value(Column.SERIAL_SHARE, entry.measured().flatMap(Measurements.Loop::serialShare))
        .value(Column.GUARD_TAKEN, entry.guard().map(Guard::taken))
        .value(Column.GUARD_FAILED, entry.guard().map(Guard::failed));
  }

  private static List<Row> construct(Checked checked) {
    ConstructResult construct = checked.construct();
    Supplier<Row> row =
        () ->
            new Row()
                .text(Column.PATH, checked.file().path())
                .value(Column.LINE, Optional.of(construct.line()))
                .value(Column.COLUMN, Optional.of(construct.column()))
                .text(Column.VERDICT, Spelling.of(construct.verdict()))
                .text(Column.CLAUSES, construct.directive());
    return construct.findings().isEmpty()
        ? List.of(row.get().text(Column.REASON, construct.reason().orElse("")))
        : construct.findings().stream()
            .map(
                finding ->
                    row.get()
                        .text(Column.CODE, finding.code())
                        .text(Column.REASON, finding.message())
                        .text(Column.ADVICE, finding.fix().orElse(""))
                        .text(Column.NOTES, finding.witness().orElse("")))
            .toList();
  }

  private static Row failure(FileReport file, Failure failure) {
    return new Row()
        .text(Column.PATH, file.path())
        .text(Column.CODE, Spelling.of(failure.kind()))
        .lines(Column.REASON, failure.message().lines().toList());
  }

  private static void addRun(Row row, Measurements run) {
    row.value(Column.RUN_SERIAL_SECONDS, run.timing().map(Timing::serialSeconds))
        .value(Column.RUN_PARALLEL_SECONDS, run.timing().map(Timing::parallelSeconds))
        .value(Column.RUN_SPEED_UP, run.timing().map(Timing::speedUp))
        .value(Column.RUN_LOWEST_SPEED_UP, run.timing().map(Timing::lowestSpeedUp))
        .value(Column.RUN_HIGHEST_SPEED_UP, run.timing().map(Timing::highestSpeedUp))
        .value(Column.RUN_OUTPUTS_EQUAL, run.outputsEqual())
        .value(Column.RUN_PARALLEL_SHARE, run.parallelShare())
        .value(Column.RUN_OUTCOME, run.outcome().map(Spelling::of));
  }

  private static String heading(Column column) {
    return Spelling.of(column).replace('-', '_');
  }

  private static final class Row {
    private final Map<String, Object> cells = new HashMap<>();

    Row value(Column column, Optional<?> value) {
      value.ifPresent(present -> cells.put(heading(column), present));
      return this;
    }

    Row text(Column column, String text) {
      return lines(column, List.of(text));
    }

    Row lines(Column column, List<String> lines) {
      String text = lines.stream().map(Spelling::printable).collect(joining("\n"));
      return value(column, Optional.of(FORMULA.matcher(text).lookingAt() ? "'" + text : text));
    }
  }
}
