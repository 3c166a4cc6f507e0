package heddle.driver;

import heddle.edit.Stripped;
import heddle.files.RealPath;
import heddle.syntax.Hints;
import heddle.syntax.SourceText;
import heddle.syntax.Syntax;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Words for the {@code heddle:} comments that some readings of a file couldn't understand. */
final class HintMistakes {
  private final List<Syntax> readings;

  HintMistakes(List<Driver.View> views) {
    this.readings = views.stream().map(view -> view.unit().syntax()).toList();
  }

  /** Those of the file itself, at the input's lines. A misspelt {@code off} must not be ignored. */
  List<String> errors(SourceText input, Stripped stripped) {
    return readings.stream()
        .flatMap(syntax -> syntax.hints().mistakes().stream())
        .filter(mistake -> mistake.header().isEmpty())
        .map(
            mistake -> {
              int lineEnd = stripped.source().lineRange(mistake.line()).end();
              return "line "
                  + input.line(stripped.inputOffset(lineEnd - 1))
                  + ": "
                  + mistake.message();
            })
        .distinct()
        .toList();
  }

  /** Those of its headers, unless a header is read for its own loops and so gets an error. */
  List<String> notes() {
    Set<String> notes = new LinkedHashSet<>();
    for (Syntax syntax : readings) {
      for (Hints.Mistake mistake : syntax.hints().mistakes()) {
        mistake
            .header()
            .map(RealPath::of)
            .filter(header -> !syntax.inclusions().contains(new Syntax.Inclusion(header, true)))
            .map(header -> RealPath.shortened(header) + ":" + mistake.line())
            .ifPresent(
                place -> notes.add("ignored the comment at " + place + ": " + mistake.message()));
      }
    }
    return List.copyOf(notes);
  }
}
