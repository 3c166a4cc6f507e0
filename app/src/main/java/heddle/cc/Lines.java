package heddle.cc;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Lines of a preprocessor's output, to compare with another's whatever their spacing. */
record Lines(List<Line> all) {
  /** {@code macro} is the one that the line defines or undefines, if any. */
  record Line(String file, int number, String macro, String text) {}

  Lines(Preprocessed output, Predicate<Preprocessed.Stretch> taken) {
    this(linesOf(output, taken));
  }

  private static List<Line> linesOf(Preprocessed output, Predicate<Preprocessed.Stretch> taken) {
    List<Line> lines = new ArrayList<>();
    for (Preprocessed.Stretch stretch : output.stretches()) {
      int number = stretch.line();
      for (String raw : taken.test(stretch) ? output.linesOf(stretch) : List.<String>of()) {
        String text = raw.strip();
        String macro = Preprocessed.macroOf(text);
        // Each compiler swallows other pragmas, and only this one changes what code means.
        boolean counts =
            !text.startsWith("#") || !macro.isEmpty() || text.startsWith("#pragma pack");
        if (counts && !text.isEmpty()) {
          lines.add(new Line(stretch.name(), number, macro, text));
        }
        number++;
      }
    }
    return lines;
  }

  Lines filter(Predicate<Line> kept) {
    return new Lines(all.stream().filter(kept).toList());
  }

  /** Those that define no macro. */
  Lines code() {
    return filter(line -> line.macro().isEmpty());
  }

  /** The file and line here at which the other text first differs. */
  Optional<String> firstDifference(Lines other) {
    int at = Arrays.mismatch(squeezed(all).toCharArray(), squeezed(other.all).toCharArray());
    if (at < 0) {
      return Optional.empty();
    }
    String place = "its start";
    for (Iterator<Line> rest = all.iterator(); at >= 0 && rest.hasNext(); ) {
      Line line = rest.next();
      at -= squeezed(List.of(line)).length();
      place = line.file() + ":" + line.number();
    }
    return Optional.of(place);
  }

  private static String squeezed(List<Line> lines) {
    StringBuilder text = new StringBuilder();
    lines.forEach(line -> text.append(CharMatcher.whitespace().removeFrom(line.text())));
    return text.toString();
  }
}
