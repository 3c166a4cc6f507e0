package heddle.report;

import heddle.api.ConstructResult;
import heddle.syntax.SourceText;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A directive that was checked, with its file.
 *
 * @param fileIndex the file's place in the report
 * @param index the directive's place in the file
 */
public record Checked(FileReport file, int fileIndex, int index) {
  /** Those of one file, in source order. */
  public static List<Checked> in(FileReport file, int fileIndex) {
    return IntStream.range(0, file.constructs().size())
        .mapToObj(i -> new Checked(file, fileIndex, i))
        .toList();
  }

  /** Those of a run: the faulty, the undecided and then the safe, each in input order. */
  public static List<Checked> byUrgency(RunReport report) {
    return IntStream.range(0, report.files().size())
        .mapToObj(i -> in(report.files().get(i), i))
        .flatMap(List::stream)
        .sorted(
            Comparator.comparing((Checked each) -> each.construct().findings().isEmpty())
                .thenComparing(each -> each.construct().reason().isEmpty()))
        .toList();
  }

  public ConstructResult construct() {
    return file.constructs().get(index);
  }

  /** As in {@code blur.c:41:5}. */
  String place() {
    return file.path() + ":" + construct().line() + ":" + construct().column();
  }

  /** A fix changes only its own directive, so these are the edits up to the next one. */
  List<Edit> edits() {
    SourceText input = file.input();
    int end =
        index + 1 < file.constructs().size()
            ? input.lineStart(file.constructs().get(index + 1).line())
            : input.length() + 1;
    int start = input.lineStart(construct().line());
    return file.edits().stream()
        .filter(edit -> edit.offset() >= start && edit.offset() < end)
        .toList();
  }
}
