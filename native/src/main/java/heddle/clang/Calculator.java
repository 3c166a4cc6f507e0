package heddle.clang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.SourceText;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Evaluates expanded tokens that are no node of the tree, by parsing them as a file of their own.
 */
final class Calculator {
  private final Compilation compilation;
  private final Map<String, Result> results = new HashMap<>();

  /** {@code integer} is absent if the tokens have another type, or mean nothing on their own. */
  record Result(boolean parses, Optional<BigInteger> integer) {}

  Calculator(Compilation compilation) {
    this.compilation = compilation;
  }

  Result evaluate(List<Token> tokens) {
    return results.computeIfAbsent(
        tokens.stream().map(Token::text).collect(joining(" ")), this::parse);
  }

  private Result parse(String expression) {
    String text = "__typeof__(" + expression + ") __heddle_value = (" + expression + ");";
    try (var unit =
        new TranslationUnit(
            compilation.input(),
            new SourceText(text.getBytes(UTF_8)),
            compilation.arguments(),
            TranslationUnit.Purpose.SYNTAX)) {
      if (unit.firstError().isPresent()) {
        return new Result(false, Optional.empty());
      }
      return new Result(
          true,
          unit.topLevel().stream()
              .filter(node -> node.is(CXCursor_VarDecl) && node.isInMainFile())
              .findFirst()
              .flatMap(Node::value));
    } catch (CompileException e) {
      return new Result(false, Optional.empty());
    }
  }
}
