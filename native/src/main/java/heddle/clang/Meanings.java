package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.Sets;
import heddle.syntax.Range;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Those things about a file that may differ between C and C++ though it compiles as both. */
final class Meanings {
  /** What is so, and the words for its difference. */
  private final Map<String, String> facts = new LinkedHashMap<>();

  private boolean closed;

  Meanings(TranslationUnit unit) {
    boolean borrows = false;
    for (Range skipped : unit.skippedRanges()) {
      facts.put("skipped " + skipped, "an #if takes another branch");
    }
    for (Node top : unit.topLevel()) {
      if (clang_isDeclaration(top.kind()) != 0) {
        closed |= top.isDefinition() && top.name().equals("main");
        for (Node node : top.subtree()) {
          note(node);
          borrows |=
              node.is(CXCursor_DeclRefExpr)
                  && node.referenced().filter(Meanings::isBorrowed).isPresent();
        }
      }
    }
    closed &= !borrows;
    for (Node top : closed ? List.<Node>of() : unit.topLevel()) {
      if (top.is(CXCursor_VarDecl) || top.is(CXCursor_FunctionDecl)) {
        boolean inline = clang_Cursor_isFunctionInlined(top.cursor()) != 0;
        boolean external = clang_getCursorLinkage(top.cursor()) == CXLinkage_External;
        // Only a unique fact tells C's `inline` from that of C++.
        facts.put(
            top.name() + " " + external + (inline && external ? " " + unit.hashCode() : ""),
            "`" + top.name() + "` is linked in another way");
      }
    }
  }

  private static boolean isBorrowed(Node declaration) {
    Node own = declaration.definition();
    return !declaration.firstDeclaration().isInSystemHeader()
        && !declaration.name().startsWith("__builtin_")
        && (own.isFunction()
            ? !own.isDefinition()
            : clang_Cursor_hasVarDeclExternalStorage(own.cursor()) == 1);
  }

  private void note(Node node) {
    String at = " at " + node.start().offset() + ": ";
    Node callee = node.is(CXCursor_CallExpr) ? node.referenced().orElse(null) : null;
    if (callee != null
        && callee.is(CXCursor_FunctionDecl)
        && !callee.name().startsWith("__assert")) {
      String types =
          Stream.concat(Stream.of(node), node.children().stream().skip(1))
              .map(
                  each -> Types.isNumber(each.type()) ? Long.toString(Types.size(each.type())) : "")
              .collect(Collectors.joining(" "));
      facts.put(
          callee.name() + at + types + " " + Types.isInteger(node.type()),
          "`" + callee.name() + "` is another function");
    } else if (node.is(CXCursor_UnaryExpr) && !isDiscarded(node)) {
      facts.put("size" + at + node.value(), "a `sizeof` has another value");
    } else if (node.is(CXCursor_VarDecl)) {
      facts.put(
          node.name() + at + Types.size(node.type()) + " " + Types.isInteger(node.type()),
          "`" + node.name() + "` has another type");
    } else if (node.is(CXCursor_CompoundLiteralExpr)) {
      facts.put("literal" + at + node.hashCode(), "a compound literal has another lifetime");
    } else if (node.is(CXCursor_ImaginaryLiteral)) {
      facts.put("literal" + at + node.hashCode(), "nvcc has no imaginary constants");
    } else if (!unsignedEnumsIn(node).isEmpty()) {
      facts.put("enum" + at, "arithmetic on an `enum` has a sign");
    }
  }

  /** As the {@code sizeof} in the {@code assert} of C is. */
  private static boolean isDiscarded(Node value) {
    return value.parent().filter(cast -> cast.type().kind() == CXType_Void).isPresent();
  }

  /** Those operands of an operator that make it unsigned in C, and that C++ takes as an int. */
  static List<Node> unsignedEnumsIn(Node operation) {
    List<Node> operands = operation.children();
    boolean matters =
        switch (operation.kind()) {
          case CXCursor_UnaryOperator, CXCursor_ConditionalOperator ->
              operation.type().kind() == CXType_UInt;
          case CXCursor_BinaryOperator, CXCursor_CompoundAssignOperator ->
              switch (operation.binaryOperator()) {
                case CXBinaryOperator_LT,
                    CXBinaryOperator_LE,
                    CXBinaryOperator_GT,
                    CXBinaryOperator_GE ->
                    operands.stream().anyMatch(Meanings::mayBeNegative);
                case CXBinaryOperator_DivAssign, CXBinaryOperator_RemAssign -> true;
                default -> operation.type().kind() == CXType_UInt;
              };
          default -> false;
        };
    return !matters || operands.stream().anyMatch(own -> own.bare().type().kind() == CXType_UInt)
        ? List.of()
        : operands.stream()
            .filter(own -> own.type().kind() == CXType_UInt)
            .map(Node::bare)
            .filter(own -> own.type().kind() == CXType_Enum)
            .toList();
  }

  private static boolean mayBeNegative(Node operand) {
    return operand.bare().type().kind() != CXType_Enum
        && operand.bare().value().filter(value -> value.signum() >= 0).isEmpty();
  }

  /** Whether it is a whole program, so that no other file needs the names of C. */
  boolean isClosed() {
    return closed;
  }

  Optional<String> differenceFrom(Meanings other) {
    return Sets.symmetricDifference(facts.keySet(), other.facts.keySet()).stream()
        .findFirst()
        .map(fact -> facts.getOrDefault(fact, other.facts.getOrDefault(fact, "")));
  }
}
