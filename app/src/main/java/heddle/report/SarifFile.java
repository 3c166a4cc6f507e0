package heddle.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.PercentEscaper;
import heddle.api.LoopResult.Place;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.List;

/** Places and edits of one file in SARIF's terms: a URI for a path, and columns in UTF-16 units. */
final class SarifFile {
  private static final PercentEscaper URI_PATH = new PercentEscaper("/-._~", false);

  private final FileReport report;
  private final SourceText input;

  SarifFile(FileReport report) {
    this.report = report;
    this.input = report.input();
  }

  FileReport report() {
    return report;
  }

  void name(ObjectNode parent) {
    String path = report.path();
    parent
        .putObject("artifactLocation")
        .put("uri", (path.startsWith("/") ? "file://" : "") + URI_PATH.escape(path));
  }

  void locate(ObjectNode location, Place place) {
    ObjectNode physical = location.putObject("physicalLocation");
    name(physical);
    ObjectNode region = physical.putObject("region");
    if (report.source().isPresent()) {
      span(region, Excerpt.rangeOf(input, place));
    } else {
      region.put("startLine", place.line());
    }
  }

  /** Each edit is given as text and as bytes, since a copied comment may be in any encoding. */
  void describeEdits(ObjectNode change, List<Edit> edits) {
    name(change);
    ArrayNode replacements = change.putArray("replacements");
    for (Edit edit : edits) {
      ObjectNode replacement = replacements.addObject();
      ObjectNode region = replacement.putObject("deletedRegion");
      span(region, new Range(edit.offset(), edit.end()));
      region.put("byteOffset", edit.offset()).put("byteLength", edit.length());
      byte[] bytes = edit.text().getBytes(ISO_8859_1);
      replacement
          .putObject("insertedContent")
          .put("text", new String(bytes, UTF_8))
          .put("binary", bytes);
    }
  }

  private void span(ObjectNode region, Range range) {
    region
        .put("startLine", input.line(range.start()))
        .put("startColumn", column(range.start()))
        .put("endLine", input.line(range.end()))
        .put("endColumn", column(range.end()));
  }

  private int column(int offset) {
    int start = Math.min(offset, input.lineRange(input.line(offset)).start());
    return input.text(new Range(start, offset)).length() + 1;
  }
}
