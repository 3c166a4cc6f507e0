package heddle.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.io.Resources;
import heddle.report.Checked;
import heddle.report.Entry;
import heddle.report.FileReport;
import heddle.report.Ranking;
import heddle.report.RunReport;
import heddle.report.Spelling;
import heddle.report.Totals;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the templates show of a report. */
public final class Page {
  /** The overview lists this many loops of a kind; the files show them all. */
  public static final int LISTED = 25;

  /**
   * A file with its loops.
   *
   * @param name its path below the report's common directory
   */
  public record File(int index, String name, FileReport report, Totals totals, List<Entry> loops) {
    public List<Checked> constructs() {
      return Checked.in(report, index);
    }

    /** The codes of its refusals and faults, by which the table is filtered. */
    public String causes() {
      return String.join(
          " ",
          Stream.concat(
                  loops.stream()
                      .flatMap(each -> each.refusal().stream())
                      .map(reason -> reason.code()),
                  report.constructs().stream()
                      .flatMap(each -> each.findings().stream())
                      .map(finding -> finding.code()))
              .distinct()
              .toList());
    }

    public double hottestShare() {
      return loops.stream().mapToDouble(each -> each.share().orElse(0.0)).max().orElse(0);
    }
  }

  private final RunReport report;
  private final Ranking ranking;
  private final String directory;
  private final List<File> files;
  private final String style = resource("report.css");
  private final String script = resource("report.js");

  Page(RunReport report) throws IOException {
    this.report = report;
    this.ranking = new Ranking(report);
    this.directory = FileReport.commonDirectory(report.files());
    ImmutableListMultimap<Integer, Entry> loops =
        Multimaps.index(ranking.inInputOrder(), Entry::fileIndex);
    this.files =
        IntStream.range(0, report.files().size())
            .mapToObj(i -> file(i, report.files().get(i), loops.get(i)))
            .toList();
  }

  private File file(int index, FileReport file, List<Entry> loops) {
    String name = Spelling.printable(file.path().substring(directory.length()));
    return new File(index, name, file, Totals.of(List.of(file)), loops);
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(Page.class, name), UTF_8);
  }

  public RunReport report() {
    return report;
  }

  public Ranking ranking() {
    return ranking;
  }

  public String directory() {
    return Spelling.printable(directory);
  }

  public List<File> files() {
    return files;
  }

  public String placeOf(Entry entry) {
    return files.get(entry.fileIndex()).name() + ":" + entry.loop().line();
  }

  public String placeOf(Checked checked) {
    return files.get(checked.fileIndex()).name() + ":" + checked.construct().line();
  }

  public String style() {
    return style;
  }

  public String script() {
    return script;
  }

  /** Lets the page load nothing, and run no script but its own. */
  public String policy() {
    String hash =
        BaseEncoding.base64().encode(Hashing.sha256().hashString(script, UTF_8).asBytes());
    return "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" + hash + "'";
  }
}
