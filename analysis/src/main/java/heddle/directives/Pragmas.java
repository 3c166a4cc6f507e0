package heddle.directives;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Routine;
import heddle.syntax.Directive;
import heddle.syntax.Hints;
import heddle.syntax.Range;
import heddle.syntax.Syntax;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;

/** Finds the pragmas that keep Heddle away from a loop. */
public final class Pragmas {
  private static final ImmutableSet<String> DIALECTS = ImmutableSet.of("omp", "acc", "api");

  /** Pragmas that must stand right before their loop, where a directive would have to go. */
  private static final ImmutableList<String> HINTS =
      ImmutableList.of(
          "GCC unroll",
          "GCC ivdep",
          "GCC novector",
          "clang loop",
          "unroll",
          "nounroll",
          "ivdep",
          "simd",
          "vector",
          "novector",
          "loop",
          "loop_count",
          "parallel",
          "noparallel");

  private final List<Directive> pragmas;
  private final Hints hints;

  public Pragmas(Syntax syntax) {
    this.hints = syntax.hints();
    this.pragmas =
        syntax.directives().stream()
            .filter(line -> line.active() && line.name().equals("pragma"))
            .toList();
  }

  /**
   * Refuses a loop that has a directive on it, around it, in it, or in a function that it calls.
   */
  public void checkFree(Range loop, List<Routine> callees) throws Refusal {
    List<Range> code = new ArrayList<>(List.of(loop));
    callees.forEach(callee -> callee.source().ifPresent(source -> code.add(source.range())));
    for (Directive pragma : pragmas) {
      boolean applies =
          isParallel(pragma)
              ? code.stream().anyMatch(range -> range.contains(pragma.range().start()))
                  || pragma.statement().filter(next -> next.contains(loop)).isPresent()
              : isHint(pragma)
                  && pragma.statement().filter(next -> next.start() == loop.start()).isPresent();
      if (applies) {
        throw refusal(pragma);
      }
    }
  }

  public boolean hasDirectiveIn(Range code) {
    return pragmas.stream()
        .anyMatch(pragma -> isParallel(pragma) && code.contains(pragma.range().start()));
  }

  /** In a translation, refuses a loop that no directive meant. */
  public void checkOffered(Range loop) throws Refusal {
    if (!hints.offers(loop)) {
      throw new Refusal(Cause.UNMARKED.at(-1));
    }
  }

  /**
   * Refuses a file that manages a device itself, as its data may be there already. A translation
   * offers no loop of which that is true.
   */
  public void checkNoDeviceCode() throws Refusal {
    for (Directive pragma : hints.offered().isPresent() ? List.<Directive>of() : pragmas) {
      List<String> words = wordsOf(pragma);
      if (isParallel(pragma) && (!words.get(0).equals("omp") || words.contains("target"))) {
        throw refusal(pragma);
      }
    }
  }

  /** Whether a directive gives each thread its own copy of a variable. */
  public boolean isThreadPrivate(Variable variable) {
    return pragmas.stream()
        .map(Pragmas::wordsOf)
        .anyMatch(words -> words.contains("threadprivate") && words.contains(variable.name()));
  }

  /** Whether the file has a directive of a dialect, such as {@code omp}. */
  public boolean hasDialect(String dialect) {
    return pragmas.stream().anyMatch(pragma -> wordsOf(pragma).get(0).equals(dialect));
  }

  private static Refusal refusal(Directive pragma) {
    String name =
        wordsOf(pragma).stream().filter(word -> !word.isEmpty()).limit(2).collect(joining(" "));
    return new Refusal(Cause.HAS_DIRECTIVE.at(-1, name));
  }

  private static boolean isParallel(Directive pragma) {
    String dialect = wordsOf(pragma).get(0);
    return DIALECTS.contains(dialect) || Ascii.equalsIgnoreCase(dialect, "hmpp");
  }

  private static boolean isHint(Directive pragma) {
    String text = String.join(" ", wordsOf(pragma)) + " ";
    return HINTS.stream().anyMatch(hint -> text.startsWith(hint + " "));
  }

  private static List<String> wordsOf(Directive pragma) {
    return Splitter.on(CharMatcher.anyOf(" (),")).splitToList(pragma.argument());
  }
}
