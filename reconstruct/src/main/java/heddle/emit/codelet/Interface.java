package heddle.emit.codelet;

import static java.util.stream.Collectors.joining;

import heddle.codelets.Codelet;
import heddle.codelets.Codelet.Argument;
import heddle.codelets.Codelet.Conversion;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a program and its plug-ins must spell alike. */
final class Interface {
  private Interface() {}

  static String elementOf(Argument argument) {
    return argument.conversion().map(Conversion::spelling).orElse(argument.parameter().element());
  }

  /** Such as {@code int, float[], double[][100], float[][*]}. */
  static String signatureOf(Codelet codelet) {
    return codelet.arguments().stream()
        .map(
            each ->
                elementOf(each)
                    + (each.parameter().isArray() ? "[]" : "")
                    + each.parameter().extents().stream()
                        .skip(1)
                        .map(extent -> extent < 0 ? "[*]" : "[" + extent + "]")
                        .collect(joining()))
        .collect(joining(", "));
  }

  /** A string of C. No two question marks meet in it, as they may start a trigraph. */
  static String quoted(String text) {
    return text.chars()
        .mapToObj(
            each ->
                each < ' '
                    ? "\\%03o".formatted(each)
                    : ("\\\"?".indexOf(each) < 0 ? "" : "\\") + (char) each)
        .collect(joining("", "\"", "\""));
  }

  static String headOf(String name) {
    return "static int "
        + name
        + "(int heddle_number, int heddle_count, const heddle_argument *heddle_all)";
  }

  /** A call of the codelet's function on the arguments that the run time gives. */
  static String callOf(Codelet codelet, IntFunction<String> array) {
    return IntStream.range(0, codelet.arguments().size())
        .mapToObj(
            at ->
                codelet.arguments().get(at).parameter().isArray()
                    ? array.apply(at)
                    : "HEDDLE_VALUE(%s, heddle_all[%d])"
                        .formatted(elementOf(codelet.arguments().get(at)), at))
        .collect(joining(",\n      ", codelet.function().name() + "(", ");"));
  }

  /** The {@code run} of a plug-in that works in host memory. */
  static String hostRunOf(Codelet codelet, String name) {
    return """
        %s {
          (void)heddle_number, (void)heddle_count, (void)heddle_all;
          %s
          return HEDDLE_DONE;
        }
        """
        .formatted(headOf(name), callOf(codelet, at -> "HEDDLE_ARRAY(heddle_all[" + at + "])"));
  }
}
