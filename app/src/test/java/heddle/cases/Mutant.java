package heddle.cases;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import heddle.edit.Stripped;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.testing.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** An annotated program in which one thing that Heddle wrote is spoilt. */
record Mutant(Program original, Kind kind, Range range, String replacement) {
  enum Kind {
    CLAUSE,
    SECTION,
    GUARD
  }

  private static final Pattern DIRECTIVE = Pattern.compile("#pragma (?:.*\\\\\r?\n)*.*");
  private static final Pattern CLAUSE =
      Pattern.compile("\\b(?:\\w*private|reduction|linear|map|to|from) ?\\(");
  private static final Pattern SECTION = Pattern.compile("\\w\\[[^:\\]]*:");
  private static final Pattern TEST = Pattern.compile("\\bif \\(|\\bheddle_safe = (?!1;)");

  /** Each removes a clause, takes the last element off a section, or drops a test of a guard. */
  static List<Mutant> allOf(Program program) {
    String text = textOf(program);
    List<Mutant> all = new ArrayList<>();
    for (Range span : Stripped.markedIn(new SourceText(program.bytes()))) {
      List<MatchResult> directives = find(DIRECTIVE, text, span.start(), span.end());
      for (MatchResult line : directives) {
        for (MatchResult clause : find(CLAUSE, text, line.start(), line.end())) {
          all.add(
              new Mutant(
                  program,
                  Kind.CLAUSE,
                  new Range(clause.start(), closer(text, clause.end(), ")") + 1),
                  ""));
        }
        for (MatchResult section : find(SECTION, text, line.start(), line.end())) {
          int end = closer(text, section.end(), "]");
          all.add(new Mutant(program, Kind.SECTION, new Range(end, end), " - 1"));
        }
      }
      // What follows the first directive is a copy of the user's code.
      int guards = directives.isEmpty() ? span.start() : directives.get(0).end();
      for (MatchResult test : find(TEST, text, span.start(), guards)) {
        int end = closer(text, test.end(), ");");
        for (int start = test.end(); start < end; ) {
          int next = closer(text, start, ");&");
          all.add(new Mutant(program, Kind.GUARD, new Range(start, next), "1"));
          start = next + "&&".length();
        }
      }
    }
    return all;
  }

  private static List<MatchResult> find(Pattern pattern, String text, int from, int to) {
    return pattern.matcher(text).region(from, to).results().toList();
  }

  /** The first of some signs outside brackets, where {@code &} stands for {@code &&}. */
  private static int closer(String text, int from, String signs) {
    int depth = 0;
    for (int at = from; ; at++) {
      char c = text.charAt(at);
      if (depth == 0 && signs.indexOf(c) >= 0 && (c != '&' || text.startsWith("&&", at))) {
        return at;
      }
      depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
    }
  }

  private static String textOf(Program program) {
    return new String(program.bytes(), ISO_8859_1);
  }

  Program program() {
    return original.with(
        new StringBuilder(textOf(original))
            .replace(range.start(), range.end(), replacement)
            .toString()
            .getBytes(ISO_8859_1));
  }

  @Override
  public String toString() {
    SourceText source = new SourceText(original.bytes());
    return (original.path().getFileName()
            + ":"
            + source.line(range.start())
            + ":"
            + source.column(range.start()))
        + (" " + kind + " " + source.text(range).replaceAll("[\\s\\\\]+", " "));
  }
}
