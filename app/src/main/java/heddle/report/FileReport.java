package heddle.report;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Strings;
import heddle.api.ConstructResult;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Statistics;
import heddle.emit.codelet.RuntimeFiles;
import heddle.syntax.SourceText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One file of a report.
 *
 * @param source the input, with one char for each byte, so that any encoding survives
 * @param edits what turns the input into the output, in order
 * @param outputPath present if the output needs another name than the input's
 */
public record FileReport(
    String path,
    boolean changed,
    Optional<Failure> failure,
    List<String> notes,
    Statistics statistics,
    List<LoopResult> loops,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ConstructResult> constructs,
    Optional<String> source,
    List<Edit> edits,
    Optional<String> outputPath,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Beside> beside) {
  /** A new file that the output needs, with one char for each byte. */
  public record Beside(String path, String text) {}

  /** No file that Heddle reads has more lines. */
  private static final int LAST_LINE = 1 << 24;

  public FileReport {
    notes = List.copyOf(notes);
    loops = List.copyOf(loops);
    constructs = List.copyOf(constructs);
    edits = List.copyOf(edits);
    beside = List.copyOf(beside);
    int length = source.orElse("").length();
    int done = 0;
    for (Edit edit : edits) {
      checkArgument(
          edit.offset() >= done && edit.length() >= 0 && edit.length() <= length - edit.offset(),
          "the edit at offset %s overlaps another or leaves the source",
          edit.offset());
      done = edit.end();
    }
    int lines = source.map(text -> bytesOf(text).lineCount()).orElse(LAST_LINE);
    for (LoopResult loop : loops) {
      checkPlaces(lines, loop.line(), loop.places());
    }
    for (ConstructResult construct : constructs) {
      checkPlaces(
          lines,
          construct.line(),
          construct.findings().stream().flatMap(finding -> finding.places().stream()).toList());
    }
  }

  private static void checkPlaces(int lines, int line, List<LoopResult.Place> places) {
    checkArgument(line >= 1 && line <= lines, "the source has no line %s", line);
    for (LoopResult.Place place : places) {
      checkArgument(
          place.line() >= 1 && place.line() <= lines && place.length() >= 0,
          "the source has no such place on line %s",
          place.line());
    }
  }

  /** The longest directory that starts every path, with its last slash; maybe empty. */
  public static String commonDirectory(List<FileReport> files) {
    String prefix = files.stream().map(FileReport::path).reduce(Strings::commonPrefix).orElse("");
    return prefix.substring(0, prefix.lastIndexOf('/') + 1);
  }

  private static SourceText bytesOf(String text) {
    return new SourceText(text.getBytes(ISO_8859_1));
  }

  static FileReport of(FileResult file) {
    return new FileReport(
        file.path().toString(),
        file.changed(),
        file.failure(),
        file.notes(),
        file.statistics(),
        file.loops(),
        file.constructs(),
        Optional.of(new String(file.input(), ISO_8859_1)),
        file.changed() ? Edit.between(file.input(), file.output()) : List.of(),
        Optional.of(OutputNames.cuda(file.path().toString())).filter(any -> file.isCuda()),
        besideOf(file));
  }

  /** The run time of codelets is the same for all files, and is left out. */
  private static List<Beside> besideOf(FileResult file) {
    Map<String, byte[]> texts = new TreeMap<>();
    file.kernels().ifPresent(text -> texts.put(OutputNames.kernels(file.path().toString()), text));
    file.companions()
        .forEach(
            (name, text) -> {
              if (!RuntimeFiles.has(name)) {
                texts.put(file.path().resolveSibling(name).toString(), text);
              }
            });
    return texts.entrySet().stream()
        .map(each -> new Beside(each.getKey(), new String(each.getValue(), ISO_8859_1)))
        .toList();
  }

  /** Empty if the report doesn't hold the source. */
  public SourceText input() {
    return bytesOf(source.orElse(""));
  }

  public SourceText output() {
    String input = source.orElse("");
    StringBuilder output = new StringBuilder();
    int done = 0;
    for (Edit edit : edits) {
      output.append(input, done, edit.offset()).append(edit.text());
      done = edit.end();
    }
    output.append(input, done, input.length());
    return bytesOf(output.toString());
  }
}
