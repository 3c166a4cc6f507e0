package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import heddle.syntax.Range;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds the user's integer macros that take part in one macro use.
 *
 * <p>The expansion says which macros the tokens came through, and the tree says what they mean: a
 * macro that binds tightly is the node whose first token is spelled where the macro's is. The
 * outermost such macro counts, as the user may edit its definition too.
 */
final class IntegerMacros {
  private static final ImmutableSet<String> PREFIXES =
      ImmutableSet.of("-", "+", "~", "!", "sizeof");
  private static final ImmutableSet<String> NOT_ARITHMETIC =
      ImmutableSet.of(";", "{", "}", ",", "=", "++", "--", "_Pragma", "__attribute__");

  private final Macros macros;
  private final Calculator calculator;
  private final Predicate<Node> nameable;
  private final Set<Place> bodies = new HashSet<>();

  /**
   * An integer macro in a use.
   *
   * @param nodes what it expands to; none unless it binds as tightly as a name
   * @param replaceable whether those nodes are all that the use makes of it
   */
  record Found(Pin pin, List<Node> nodes, boolean replaceable) {
    static final Found UNKNOWN = new Found(Pin.UNSPELLABLE, List.of(), false);
  }

  /** {@code nameable} tells whether a declaration's name means it everywhere in the file. */
  IntegerMacros(Macros macros, Calculator calculator, Predicate<Node> nameable) {
    this.macros = macros;
    this.calculator = calculator;
    this.nameable = nameable;
    macros.objectLike().forEach(macro -> macro.form().body().forEach(t -> bodies.add(t.place())));
  }

  /** The integer macros of a use, given the expressions that start in it. */
  Set<Found> in(Macros.Use use, List<Node> nodes) {
    Set<Found> found = new LinkedHashSet<>();
    Map<Macro, Optional<Found>> known = new HashMap<>();
    for (Token token : use.tokens()) {
      for (Macro macro : Lists.reverse(token.via())) {
        Optional<Found> integer = known.computeIfAbsent(macro, each -> classify(each, use, nodes));
        integer.ifPresent(found::add);
        if (integer.filter(each -> !each.nodes().isEmpty()).isPresent()) {
          break;
        }
      }
    }
    for (Macro macro : use.expansion().spelledOut()) {
      if (isCandidate(macro)) {
        calculated(macro, expansion(macro, use), false).ifPresent(found::add);
      }
    }
    // The expansion misses a literal if pop_macro has changed a definition.
    if (!use.expansion().complete()
        || nodes.stream()
            .anyMatch(node -> isMacrosLiteral(node) && count(use, node.startSpelling()) == 0)) {
      found.add(Found.UNKNOWN);
    }
    return found;
  }

  /** Whether a node is a literal in the body of one of the user's object-like macros. */
  boolean isMacrosLiteral(Node node) {
    return node.is(CXCursor_IntegerLiteral) && bodies.contains(node.startSpelling());
  }

  private static boolean isCandidate(Macro macro) {
    return !macro.form().functionLike() && macro.isUsers();
  }

  private List<Token> expansion(Macro macro, Macros.Use use) {
    Token name = new Token(macro.name(), Place.NOWHERE, -1, false, List.of());
    return macros.expand(List.of(name), use.moment()).tokens();
  }

  private Optional<Found> classify(Macro macro, Macros.Use use, List<Node> nodes) {
    List<Token> tokens = isCandidate(macro) ? expansion(macro, use) : List.of();
    if (tokens.isEmpty()) {
      return Optional.empty();
    }
    Place first = tokens.get(0).place();
    List<Node> heads =
        nodes.stream().filter(node -> isUnary(node) && node.startSpelling().equals(first)).toList();
    long occurrences = count(use, first);
    // Another macro in the use may start with the same token, and go on differently.
    boolean certain = tokens.size() == 1 || occurrences == expansions(use, macro);
    if (heads.isEmpty() || !certain || !bindsTightly(tokens)) {
      return namesVariable(tokens, nodes)
          ? Optional.empty()
          : calculated(macro, tokens, !heads.isEmpty());
    }
    boolean replaceable =
        heads.stream().map(Node::start).distinct().count() == occurrences
            && !use.expansion().spelledOut().contains(macro);
    return heads
        .get(0)
        .value()
        .filter(value -> heads.stream().allMatch(this::meansOneThing))
        .map(value -> new Found(pin(macro.name(), value, macro, tokens), heads, replaceable));
  }

  private Optional<Found> calculated(Macro macro, List<Token> tokens, boolean isExpression) {
    if (tokens.stream().noneMatch(token -> token.isNumber() || token.is("sizeof"))
        || tokens.stream().anyMatch(token -> NOT_ARITHMETIC.contains(token.text()))) {
      return Optional.empty();
    }
    Calculator.Result result = calculator.evaluate(tokens);
    String spelling = bindsTightly(tokens) ? macro.name() : "(" + macro.name() + ")";
    return result
        .integer()
        .map(value -> pin(spelling, value, macro, tokens))
        .or(() -> Optional.of(Pin.UNSPELLABLE).filter(none -> isExpression && !result.parses()))
        .map(pin -> new Found(pin, List.of(), false));
  }

  private Pin pin(String spelling, BigInteger value, Macro macro, List<Token> tokens) {
    Range scope = macros.scope(macro);
    for (Macro inner : tokens.stream().flatMap(token -> token.via().stream()).distinct().toList()) {
      Range other = macros.scope(inner);
      int start = Math.max(scope.start(), other.start());
      scope = new Range(start, Math.max(start, Math.min(scope.end(), other.end())));
    }
    return new Pin(spelling, value, scope);
  }

  /** Whether a constant has no effect, and the same value wherever in the file it is spelled. */
  private boolean meansOneThing(Node constant) {
    return !constant.holds(
        node ->
            Effects.writes(node)
                || node.is(CXCursor_StmtExpr)
                || (node.is(CXCursor_BinaryOperator)
                    && node.binaryOperator() == CXBinaryOperator_Comma)
                || ((node.is(CXCursor_DeclRefExpr) || node.is(CXCursor_TypeRef))
                    && node.referenced().filter(nameable).isEmpty()));
  }

  private static boolean namesVariable(List<Token> tokens, List<Node> nodes) {
    return nodes.stream()
        .filter(node -> node.is(CXCursor_DeclRefExpr) || node.is(CXCursor_MemberRefExpr))
        .filter(node -> node.referenced().filter(to -> to.is(CXCursor_EnumConstantDecl)).isEmpty())
        .map(Node::nameSpelling)
        .anyMatch(place -> tokens.stream().anyMatch(token -> token.place().equals(place)));
  }

  private static long count(Macros.Use use, Place place) {
    return use.tokens().stream().filter(token -> token.place().equals(place)).count();
  }

  /** How many times a macro's expansion appears in a use. */
  private static long expansions(Macros.Use use, Macro macro) {
    List<Boolean> inside = Lists.transform(use.tokens(), token -> token.via().contains(macro));
    return IntStream.range(0, inside.size())
        .filter(i -> inside.get(i) && (i == 0 || !inside.get(i - 1)))
        .count();
  }

  private static boolean isUnary(Node node) {
    return switch (node.kind()) {
      case CXCursor_IntegerLiteral,
          CXCursor_CharacterLiteral,
          CXCursor_FloatingLiteral,
          CXCursor_CXXBoolLiteralExpr,
          CXCursor_DeclRefExpr,
          CXCursor_ParenExpr,
          CXCursor_UnaryOperator,
          CXCursor_UnaryExpr,
          CXCursor_CStyleCastExpr ->
          true;
      default -> false;
    };
  }

  /** Whether tokens are one token or one group, after any prefix operators and casts. */
  private static boolean bindsTightly(List<Token> tokens) {
    if (tokens.size() <= 1) {
      return !tokens.isEmpty();
    }
    if (PREFIXES.contains(tokens.get(0).text())) {
      return bindsTightly(tokens.subList(1, tokens.size()));
    }
    int close = Token.closing(tokens, 0);
    List<Token> rest = tokens.subList(close + 1, tokens.size());
    // After a group, a sign may as well be a binary operator.
    return close > 0
        && (rest.isEmpty() || (!rest.get(0).is("-") && !rest.get(0).is("+") && bindsTightly(rest)));
  }
}
