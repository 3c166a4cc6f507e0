package heddle.clang;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import heddle.syntax.Lexeme;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Expands the macros of a parallel dialect's pragma, and looks its names up. */
final class PragmaTokens {
  private static final ImmutableSet<String> DIALECTS = ImmutableSet.of("omp", "acc", "api");
  private static final ImmutableList<String> PAIRS =
      ImmutableList.of("->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "::");

  /** A call of one of Heddle's own macros says more than its expansion. */
  private static final String OWN_PREFIX = "HEDDLE_";

  private final Macros macros;
  private final Scopes scopes;

  PragmaTokens(Macros macros, Scopes scopes) {
    this.macros = macros;
    this.scopes = scopes;
  }

  /** Those of a {@code #pragma} line, from the dialect's name on. */
  List<Lexeme> ofLine(List<Token> written) {
    return read(written, Optional.empty());
  }

  /** Those in the string of a {@code _Pragma}. */
  List<Lexeme> ofOperator(String text, Range use) {
    return read(split(text), Optional.of(use));
  }

  private List<Lexeme> read(List<Token> line, Optional<Range> operator) {
    String dialect = line.isEmpty() ? "" : line.get(0).text();
    boolean hmpp = Ascii.equalsIgnoreCase(dialect, "hmpp");
    if (!DIALECTS.contains(dialect) && !hmpp) {
      return List.of();
    }
    int offset = operator.map(Range::start).orElse(line.get(0).start());
    List<Token> written =
        hmpp ? HmppTokens.withOpenConditions(line, tokens -> expand(tokens, offset)) : line;
    List<Lexeme> lexemes = new ArrayList<>();
    for (int first = 0, last = 0; first < written.size(); first = ++last) {
      List<Token> tokens = written.subList(first, first + 1);
      if (first > 0) {
        tokens = expand(tokens, offset);
        int close = Token.closing(written, first + 1);
        if (close > 0
            && !tokens.isEmpty()
            && macroAt(tokens.get(tokens.size() - 1).text(), offset)
                .filter(macro -> macro.form().functionLike())
                .isPresent()) {
          last = close;
          tokens = expand(written.subList(first, last + 1), offset);
        } else if (hmpp && HmppTokens.isKeyword(written, first, tokens)) {
          tokens = written.subList(first, first + 1);
        }
      }
      List<Token> use = written.subList(first, last + 1);
      Range range =
          operator.orElseGet(() -> new Range(use.get(0).start(), use.get(use.size() - 1).end()));
      for (int i = 0; i < tokens.size(); i++) {
        Token token = tokens.get(i);
        Optional<Node> declaration = scopes.lookUp(token.text(), offset);
        lexemes.add(
            new Lexeme(
                token.text(),
                token.spaced(),
                range,
                List.copyOf(Lists.transform(Lists.reverse(token.via()), Macro::name)),
                i == 0 ? Token.join(use) : "",
                declaration.flatMap(scopes::variable),
                declaration.flatMap(Scopes::constant)));
      }
    }
    return List.copyOf(lexemes);
  }

  private List<Token> expand(List<Token> tokens, int offset) {
    return Expander.expand(tokens, name -> macroAt(name, offset)).tokens();
  }

  private Optional<Macro> macroAt(String name, int offset) {
    return name.startsWith(OWN_PREFIX) ? Optional.empty() : macros.definedAt(name, offset);
  }

  /** libclang gives tokens only for the text of a file. */
  static List<Token> split(String text) {
    List<Token> tokens = new ArrayList<>();
    for (int start = 0, end; start < text.length(); start = end) {
      end = endOfToken(text, start);
      if (text.charAt(start) != ' ') {
        boolean spaced = start > 0 && text.charAt(start - 1) == ' ';
        tokens.add(new Token(text.substring(start, end), Place.NOWHERE, -1, spaced, List.of()));
      }
    }
    return tokens;
  }

  private static int endOfToken(String text, int start) {
    char first = text.charAt(start);
    int end = start + 1;
    if (first == '"' || first == '\'') {
      while (end < text.length() && text.charAt(end) != first) {
        end += text.charAt(end) == '\\' ? 2 : 1;
      }
      return Math.min(end + 1, text.length());
    }
    if (!Character.isJavaIdentifierPart(first)) {
      return PAIRS.stream().anyMatch(pair -> text.startsWith(pair, start)) ? end + 1 : end;
    }
    while (end < text.length()
        && (Character.isJavaIdentifierPart(text.charAt(end))
            || (Character.isDigit(first) && continuesNumber(text, end)))) {
      end++;
    }
    return end;
  }

  private static boolean continuesNumber(String text, int at) {
    char next = text.charAt(at);
    return next == '.'
        || ((next == '+' || next == '-') && "eEpP".indexOf(text.charAt(at - 1)) >= 0);
  }
}
