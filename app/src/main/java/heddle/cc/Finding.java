package heddle.cc;

import java.io.IOException;
import java.util.List;

/**
 * What became of one source, as the cache keeps it.
 *
 * @param refusal why it is compiled as it is, if Heddle couldn't handle it
 * @param summary what there is to say otherwise
 * @param output a hash of the annotated text, or empty if no loop got a directive
 * @param added the flags that the copy needs
 * @param reading the flags under which Clang reads it; none if it wasn't analysed
 * @param defined the functions that other sources can call
 * @param wanted the functions that its loops call, and whose bodies the analysis lacked
 * @param database the compilation database that its settings name, if any
 */
record Finding(
    String refusal,
    String summary,
    String output,
    List<String> added,
    List<String> reading,
    List<String> defined,
    List<String> wanted,
    String database) {

  static final String INTERNAL_ERROR = "internal error: ";

  static Finding refused(String reason) {
    return new Finding(reason, "", "", List.of(), List.of(), List.of(), List.of(), "");
  }

  static Finding passedOver(String summary) {
    return new Finding("", summary, "", List.of(), List.of(), List.of(), List.of(), "");
  }

  /** The same source, compiled as it is after all. */
  Finding but(String reason) {
    return new Finding(reason, "", "", List.of(), reading, defined, wanted, database);
  }

  boolean hasCopy() {
    return !output.isEmpty();
  }

  boolean wasAnalysed() {
    return !reading.isEmpty();
  }

  /** What to tell the user. */
  String remark() {
    return refusal.isEmpty() ? summary : "compiled as it is: " + refusal;
  }

  byte[] bytes() throws IOException {
    return Table.write(
        List.of(List.of(refusal, summary, output, database), added, reading, defined, wanted));
  }

  static Finding of(byte[] bytes) throws IOException {
    List<List<String>> rows = Table.read(bytes);
    List<String> texts = rows.get(0);
    return new Finding(
        texts.get(0),
        texts.get(1),
        texts.get(2),
        rows.get(1),
        rows.get(2),
        rows.get(3),
        rows.get(4),
        texts.get(3));
  }
}
