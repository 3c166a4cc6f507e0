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
    } else if (node.is(CXCursor_UnaryExpr) && !node.parentIs(CXCursor_CStyleCastExpr)) {
      facts.put("size" + at + node.value(), "a `sizeof` has another value");
    } else if (node.is(CXCursor_VarDecl)) {
      facts.put(
          node.name() + at + Types.size(node.type()) + " " + Types.isInteger(node.type()),
          "`" + node.name() + "` has another type");
    } else if (node.is(CXCursor_CompoundLiteralExpr)) {
      facts.put("literal" + at + node.hashCode(), "a compound literal has another lifetime");
    }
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
