package heddle.clang;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One definition of a macro. Most are a system header's and never used, so it is read lazily. */
final class Macro {
  private final TranslationUnit unit;
  private final Node node;
  private final String name;
  private @Nullable Form form;

  /**
   * What a definition says.
   *
   * @param variadic whether the last parameter takes all the remaining arguments
   */
  record Form(boolean functionLike, List<String> parameters, boolean variadic, List<Token> body) {}

  Macro(TranslationUnit unit, Node node) {
    this.unit = unit;
    this.node = node;
    this.name = node.name();
  }

  String name() {
    return name;
  }

  /** Whether it comes from the command line, the file or a header that isn't the system's. */
  boolean isUsers() {
    return !node.isInSystemHeader();
  }

  Place place() {
    return node.start().place();
  }

  Form form() {
    if (form == null) {
      form = parse(unit.lexer().tokens(node));
    }
    return form;
  }

  private static Form parse(List<Token> tokens) {
    if (tokens.size() < 2 || !tokens.get(1).is("(") || tokens.get(1).spaced()) {
      return new Form(false, List.of(), false, tokens.stream().skip(1).toList());
    }
    int close = Math.max(1, Token.closing(tokens, 1));
    List<String> parameters = new ArrayList<>();
    for (int i = 2; i < close; i++) {
      Token token = tokens.get(i);
      if (!token.is("...") && !token.is(",")) {
        parameters.add(token.text());
      } else if (token.is("...") && (i == 2 || tokens.get(i - 1).is(","))) {
        parameters.add("__VA_ARGS__");
      }
    }
    return new Form(
        true,
        parameters,
        tokens.get(close - 1).is("..."),
        tokens.subList(close + 1, tokens.size()));
  }
}
