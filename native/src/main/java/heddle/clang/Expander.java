package heddle.clang;

import com.google.common.collect.ImmutableList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Expands macros as the preprocessor does, and notes on each token which macros it came out of.
 * libclang tells neither what a use expands to nor which macros took part.
 */
final class Expander {
  /** Bounds the work on one use, for libraries that compute with the preprocessor. */
  private static final int MAX_TOKENS = 200_000;

  private final Function<String, Optional<Macro>> definitions;
  private final Set<Macro> spelledOut = new LinkedHashSet<>();
  private int budget = MAX_TOKENS;

  /**
   * The result of a use.
   *
   * @param spelledOut the macros whose expansion became an operand of {@code #} or {@code ##}
   * @param complete false if the work was cut short
   */
  record Expansion(List<Token> tokens, Set<Macro> spelledOut, boolean complete) {}

  private Expander(Function<String, Optional<Macro>> definitions) {
    this.definitions = definitions;
  }

  static Expansion expand(List<Token> tokens, Function<String, Optional<Macro>> definitions) {
    Expander expander = new Expander(definitions);
    List<Token> output = expander.rescan(tokens);
    return new Expansion(output, expander.spelledOut, expander.budget > 0);
  }

  private List<Token> rescan(List<Token> tokens) {
    Deque<Token> input = new ArrayDeque<>(tokens);
    List<Token> output = new ArrayList<>();
    while (!input.isEmpty() && budget > 0) {
      Token name = input.pop();
      Macro macro = definitions.apply(name.text()).orElse(null);
      if (macro == null
          || isHidden(name, macro)
          || (macro.form().functionLike() && (input.isEmpty() || !input.element().is("(")))) {
        output.add(name);
        continue;
      }
      Macro.Form form = macro.form();
      List<Token> body =
          substitute(form, form.body(), form.functionLike() ? arguments(form, input) : List.of());
      budget -= body.size() + 1;
      for (int i = body.size() - 1; i >= 0; i--) {
        Token token = body.get(i);
        Set<Macro> via = new LinkedHashSet<>(token.via());
        via.removeAll(name.via());
        via.add(macro);
        via.addAll(name.via());
        input.push(
            new Token(
                token.text(),
                token.place(),
                token.end(),
                i == 0 ? name.spaced() : token.spaced(),
                ImmutableList.copyOf(via)));
      }
    }
    return output;
  }

  /** A macro doesn't expand inside its own expansion. */
  private static boolean isHidden(Token name, Macro macro) {
    return name.via().contains(macro);
  }

  /** Takes a parenthesized list of arguments off the input. */
  private static List<List<Token>> arguments(Macro.Form form, Deque<Token> input) {
    List<List<Token>> arguments = new ArrayList<>();
    List<Token> current = new ArrayList<>();
    input.pop();
    for (int depth = 0; !input.isEmpty(); ) {
      Token token = input.pop();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth < 0) {
        break;
      }
      boolean takesRest = form.variadic() && arguments.size() == form.parameters().size() - 1;
      if (depth == 0 && token.is(",") && !takesRest) {
        arguments.add(current);
        current = new ArrayList<>();
      } else {
        current.add(token);
      }
    }
    arguments.add(current);
    while (arguments.size() < form.parameters().size()) {
      arguments.add(List.of());
    }
    return arguments;
  }

  private List<Token> substitute(Macro.Form form, List<Token> body, List<List<Token>> arguments) {
    List<Token> output = new ArrayList<>();
    boolean leftIsEmpty = true;
    for (int i = 0; i < body.size(); i++) {
      Token token = body.get(i);
      if (token.is("##")) {
        continue;
      }
      boolean joinsLeft = i > 0 && body.get(i - 1).is("##");
      boolean joinsRight = i + 1 < body.size() && body.get(i + 1).is("##");
      int parameter = form.parameters().indexOf(token.text());
      int quoted =
          token.is("#") && i + 1 < body.size()
              ? form.parameters().indexOf(body.get(i + 1).text())
              : -1;
      List<Token> piece = List.of(token);
      if (quoted >= 0) {
        piece = List.of(quote(arguments.get(quoted)));
        i++;
      } else if (parameter >= 0) {
        List<Token> argument = arguments.get(parameter);
        piece = joinsLeft || joinsRight ? argument : rescan(argument);
      } else if (form.variadic() && token.is("__VA_OPT__") && Token.closing(body, i + 1) > 0) {
        int close = Token.closing(body, i + 1);
        boolean absent = arguments.get(form.parameters().size() - 1).isEmpty();
        piece = absent ? List.of() : substitute(form, body.subList(i + 2, close), arguments);
        i = close;
      }
      append(output, piece, token.spaced(), joinsLeft && !leftIsEmpty);
      leftIsEmpty = piece.isEmpty() && (!joinsLeft || leftIsEmpty);
    }
    return output;
  }

  private void append(List<Token> output, List<Token> piece, boolean spaced, boolean paste) {
    Token left = paste && !output.isEmpty() ? output.get(output.size() - 1) : null;
    if (piece.isEmpty()) {
      // GNU C drops the comma of ", ## __VA_ARGS__" when there are no such arguments.
      if (left != null && left.is(",")) {
        output.remove(output.size() - 1);
      }
      return;
    }
    Token right = piece.get(0);
    if (left == null || left.is(",")) {
      output.add(right.withSpace(spaced));
    } else {
      spelledOut.addAll(left.via());
      spelledOut.addAll(right.via());
      output.set(
          output.size() - 1,
          new Token(left.text() + right.text(), Place.NOWHERE, -1, left.spaced(), List.of()));
    }
    output.addAll(piece.subList(1, piece.size()));
  }

  private Token quote(List<Token> argument) {
    argument.forEach(token -> spelledOut.addAll(token.via()));
    String text = Token.join(argument).replace("\\", "\\\\").replace("\"", "\\\"");
    return new Token('"' + text + '"', Place.NOWHERE, -1, false, List.of());
  }
}
