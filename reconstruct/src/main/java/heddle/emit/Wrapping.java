package heddle.emit;

import heddle.syntax.Expression;
import java.util.ArrayList;
import java.util.List;

/** Breaks long directives and guards into lines. */
public final class Wrapping {
  static final String CONTINUATION = "    ";

  private Wrapping() {}

  /** {@code open a && b close}, cut wherever a line may break; nothing if there are no tests. */
  static List<String> conjunction(String open, List<Expression> tests, String close) {
    if (tests.size() == 1
        && tests.get(0) instanceof Expression.Binary either
        && either.operator().equals("||")
        && either.right().conjuncts().size() > 1) {
      return conjunction(
          open + either.left().print() + " || (", either.right().conjuncts(), ")" + close);
    }
    List<String> words = new ArrayList<>();
    for (int i = 0; i < tests.size(); i++) {
      String test = tests.size() == 1 ? tests.get(i).print() : tests.get(i).printConjunct();
      words.add((i == 0 ? open : "&& ") + test + (i == tests.size() - 1 ? close : ""));
    }
    return words;
  }

  /** The same for {@code open a || b close}. */
  static List<String> disjunction(String open, List<Expression> tests, String close) {
    List<String> words = new ArrayList<>();
    for (int i = 0; i < tests.size(); i++) {
      Expression test = tests.get(i);
      boolean grouped =
          tests.size() > 1
              && test instanceof Expression.Binary both
              && both.operator().equals("&&");
      words.add(
          (i == 0 ? open : "|| ")
              + (grouped ? "(" + test.print() + ")" : test.print())
              + (i == tests.size() - 1 ? close : ""));
    }
    return words;
  }

  /** {@code open a, b close} in lines that fit a width. */
  public static List<String> list(String open, List<String> items, String close, int width) {
    List<String> words = new ArrayList<>();
    for (int i = 0; i < Math.max(1, items.size()); i++) {
      String item = items.isEmpty() ? "" : items.get(i);
      words.add((i == 0 ? open : "") + item + (i + 1 < items.size() ? "," : close));
    }
    List<String> lines = fill(words, width);
    for (int i = 1; i < lines.size(); i++) {
      lines.set(i, CONTINUATION + lines.get(i));
    }
    return lines;
  }

  /** Joins words by spaces into lines that fit a width, unless one word doesn't. */
  static List<String> fill(List<String> words, int width) {
    List<String> lines = new ArrayList<>();
    String line = words.get(0);
    for (String word : words.subList(1, words.size())) {
      int room = lines.isEmpty() ? width : width - CONTINUATION.length();
      if (line.length() + 1 + word.length() > room) {
        lines.add(line);
        line = word;
      } else {
        line += " " + word;
      }
    }
    lines.add(line);
    return lines;
  }
}
