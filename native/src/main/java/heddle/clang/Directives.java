package heddle.clang;

import com.google.common.base.CharMatcher;
import heddle.syntax.Directive;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lists the preprocessor lines and {@code _Pragma}s, and finds the statement after each pragma. */
final class Directives {
  private final Lines lines;
  private final Macros macros;
  private final Statements statements;
  private final List<Node> functions;
  private final PragmaTokens pragmas;
  private final Map<Integer, Node> statementsByStart = new HashMap<>();

  Directives(
      Lines lines, Macros macros, Statements statements, List<Node> functions, Scopes scopes) {
    this.pragmas = new PragmaTokens(macros, scopes);
    this.lines = lines;
    this.macros = macros;
    this.statements = statements;
    this.functions = functions;
  }

  List<Directive> list() {
    List<Directive> directives = new ArrayList<>();
    for (Lines.Line line : lines.directives()) {
      boolean obeyed = line.active() && line.name().equals("pragma");
      directives.add(
          new Directive(
              line.name(),
              Token.join(line.rest()),
              line.range(),
              line.active(),
              obeyed ? statementFrom(line.range().end()) : Optional.empty(),
              obeyed ? pragmas.ofLine(line.rest()) : List.of(),
              true));
    }
    for (Token token : lines.codeFrom(0)) {
      macros
          .useAt(token.place())
          .filter(use -> use.range().start() == token.start())
          .ifPresent(use -> addPragmas(use, directives));
    }
    List<Token> skipped = lines.skippedCode(new Range(0, Integer.MAX_VALUE));
    for (int i = 0; i < skipped.size(); i++) {
      if (isPragma(skipped, i)) {
        Range range = new Range(skipped.get(i).start(), skipped.get(i + 3).end());
        directives.add(
            new Directive(
                "pragma",
                unquote(skipped.get(i + 2)),
                range,
                false,
                Optional.empty(),
                List.of(),
                true));
      }
    }
    directives.sort(Comparator.comparingInt(directive -> directive.range().start()));
    return List.copyOf(directives);
  }

  private void addPragmas(Macros.Use use, List<Directive> directives) {
    List<Token> tokens = use.tokens();
    for (int i = 0; i < tokens.size(); i++) {
      if (isPragma(tokens, i)) {
        boolean last = onlyPragmas(tokens.subList(i, tokens.size()));
        directives.add(
            new Directive(
                "pragma",
                unquote(tokens.get(i + 2)),
                use.range(),
                true,
                statementFrom(last ? use.range().end() : use.range().start()),
                pragmas.ofOperator(unquote(tokens.get(i + 2)), use.range()),
                onlyPragmas(tokens)));
      }
    }
  }

  static boolean isPragma(List<Token> tokens, int at) {
    return tokens.get(at).is("_Pragma") && at + 3 < tokens.size() && tokens.get(at + 2).isString();
  }

  private static boolean onlyPragmas(List<Token> tokens) {
    int at = 0;
    while (at < tokens.size() && isPragma(tokens, at)) {
      at += 4;
    }
    return at == tokens.size();
  }

  static String unquote(Token string) {
    String text = string.text();
    String inside = text.substring(text.indexOf('"') + 1, text.length() - 1);
    return CharMatcher.whitespace()
        .trimAndCollapseFrom(inside.replace("\\\"", "\"").replace("\\\\", "\\"), ' ');
  }

  /** The statement that starts with the next token that reaches the parser. */
  private Optional<Range> statementFrom(int offset) {
    if (statementsByStart.isEmpty()) {
      for (Node function : functions) {
        if (!function.isExpression()) {
          statementsByStart.putIfAbsent(function.start().offset(), function);
        }
        for (Node node : function.last().subtree()) {
          if (node.parent().filter(Node::isStatement).isPresent() && node.isInMainFile()) {
            statementsByStart.putIfAbsent(node.start().offset(), node);
          }
        }
      }
    }
    return lines.codeFrom(offset).stream()
        .filter(token -> macros.useAt(token.place()).filter(u -> onlyPragmas(u.tokens())).isEmpty())
        .findFirst()
        .map(token -> statementsByStart.get(token.start()))
        .map(
            node ->
                node.isFunction() && !node.isExpression()
                    ? macros.range(node)
                    : statements.range(node));
  }
}
