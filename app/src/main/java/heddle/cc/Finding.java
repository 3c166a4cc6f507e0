package heddle.cc;

import heddle.api.Symbols;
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
 * @param database the compilation database that its settings name, if any
 */
record Finding(
    String refusal,
    String summary,
    String output,
    List<String> added,
    List<String> reading,
    Symbols symbols,
    String database) {

  static final String INTERNAL_ERROR = "internal error: ";

  static Finding refused(String reason) {
    return new Finding(reason, "", "", List.of(), List.of(), Symbols.NONE, "");
  }

  static Finding passedOver(String summary) {
    return new Finding("", summary, "", List.of(), List.of(), Symbols.NONE, "");
  }

  /** The same source, compiled as it is after all. */
  Finding but(String reason) {
    return new Finding(reason, "", "", List.of(), reading, symbols, database);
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
        List.of(
            List.of(refusal, summary, output, database),
            added,
            reading,
            symbols.defined(),
            symbols.wanted(),
            symbols.called()));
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
        new Symbols(rows.get(3), rows.get(4), rows.get(5)),
        texts.get(3));
  }
}
