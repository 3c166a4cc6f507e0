package heddle.driver;

import heddle.clang.CompileException;
import heddle.clang.FrontEnd;
import heddle.clang.Translation;
import heddle.directives.Conditionals;
import heddle.directives.Constructs;
import heddle.ir.Unit;
import heddle.probes.ProbedText;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.syntax.Syntax;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * One reading of a file that is checked.
 *
 * @param flags the user's, and the macros of the dialects that the file has
 * @param syntax that of the user's text
 * @param unit what the text with probes compiles to; the user's if there is an obstacle
 * @param obstacle why that text doesn't compile
 * @param hmpp present if the file has such directives
 */
record Probing(
    Translation translation,
    List<String> flags,
    Syntax syntax,
    ProbedText text,
    Unit unit,
    Optional<String> obstacle,
    Optional<HmppReading> hmpp) {

  static Probing of(Translation translation, List<String> given, FrontEnd.Order order)
      throws CompileException {
    List<String> flags = withMacros(translation.texts().values(), given);
    Unit plain = FrontEnd.read(translation, flags, order);
    ProbedText text = new ProbedText(plain.source(), plain.syntax(), Constructs.of(plain.syntax()));
    Unit unit = plain;
    Optional<String> obstacle = Optional.empty();
    try {
      if (!text.constructs().roots().isEmpty() && text.constructs().mistakes().isEmpty()) {
        unit = FrontEnd.read(translation.with(text.bytes()), flags, order);
      }
    } catch (CompileException e) {
      obstacle = Optional.of(firstError(String.valueOf(e.getMessage())));
    }
    Optional<HmppReading> hmpp =
        Optional.of(plain)
            .filter(own -> HmppReading.isNeeded(own.syntax()))
            .map(own -> HmppReading.of(translation, flags, own));
    return new Probing(translation, flags, plain.syntax(), text, unit, obstacle, hmpp);
  }

  /** Its place is in a text that the user has never seen. */
  private static String firstError(String diagnostics) {
    String mark = "error: ";
    return diagnostics
        .lines()
        .filter(line -> line.contains(mark))
        .findFirst()
        .map(line -> line.substring(line.indexOf(mark) + mark.length()))
        .orElse(diagnostics.lines().findFirst().orElse(""));
  }

  /** The user's flags come last, so that {@code -U} switches a dialect's code off. */
  private static List<String> withMacros(Collection<SourceText> texts, List<String> given) {
    List<String> words =
        texts.stream()
            .flatMap(text -> Conditionals.wordsOf(text.text(new Range(0, text.length()))).stream())
            .toList();
    boolean acc = mentions(words, "acc", "_OPENACC");
    List<String> flags = new ArrayList<>();
    if (acc) {
      flags.add("-D_OPENACC=" + Backend.OPENACC_VERSION);
    }
    if (!acc || mentions(words, "omp", "_OPENMP")) {
      flags.add("-D_OPENMP=" + Backend.OPENMP_VERSION);
    }
    flags.addAll(given);
    return List.copyOf(flags);
  }

  private static boolean mentions(List<String> words, String dialect, String macro) {
    return words.contains(macro)
        || Collections.indexOfSubList(words, List.of("pragma", dialect)) >= 0
        || Collections.indexOfSubList(words, List.of("_Pragma", dialect)) >= 0;
  }
}
