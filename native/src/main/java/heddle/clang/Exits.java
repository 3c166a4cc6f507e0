package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.Range;
import heddle.syntax.SourceLoop.ExitTest;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXPrintingPolicy;

/** Finds the ways out of a loop other than its own test. */
record Exits(
    Lines lines, Macros macros, Statements statements, Variables variables, Effects effects) {

  List<ExitTest> tests(Node loop) {
    Node body = loop.body();
    return (body.is(CXCursor_CompoundStmt) ? body.children() : List.of(body))
        .stream()
            .filter(each -> each.is(CXCursor_IfStmt) && each.children().size() == 2)
            .flatMap(each -> test(each, loop).stream())
            .toList();
  }

  /** Whether a return, a break or a goto outside these tests leaves the loop. */
  boolean existOutside(Node loop, List<ExitTest> tests) {
    IntPredicate outside = at -> tests.stream().noneMatch(test -> test.statement().contains(at));
    Set<String> labels = labels(loop);
    return loop.holds(
            node ->
                leaves(node, loop, labels)
                    && !node.isInside(loop, Node::isFunction)
                    && (!node.isInMainFile() || outside.test(node.start().offset())))
        || lines.skippedCode(statements.range(loop)).stream()
            .filter(token -> token.is("return") || token.is("break") || token.is("goto"))
            .anyMatch(token -> outside.test(token.start()));
  }

  private Optional<ExitTest> test(Node statement, Node loop) {
    Node condition = statement.child(0);
    Node action = statement.last();
    if (!condition.isExpression() || !alwaysLeaves(action, loop) || !effects.isPure(condition)) {
      return Optional.empty();
    }
    Range text = macros.range(condition);
    return statements
        .whole(statement)
        .filter(all -> spells(all.start(), text.start(), "if", "("))
        .filter(all -> spells(text.end(), action.start().offset(), ")"))
        .filter(all -> lines.isBalanced(text))
        .map(all -> new ExitTest(all, text, variables.namedIn(condition)));
  }

  private boolean spells(int start, int end, String... tokens) {
    return start <= end
        && lines.code(new Range(start, end)).stream()
            .map(Token::text)
            .toList()
            .equals(List.of(tokens));
  }

  private static boolean alwaysLeaves(Node action, Node loop) {
    Node last = action;
    while (last.is(CXCursor_CompoundStmt) && !last.children().isEmpty()) {
      last = last.last();
    }
    last = last.bare();
    boolean ends =
        switch (last.kind()) {
          case CXCursor_ReturnStmt, CXCursor_BreakStmt, CXCursor_GotoStmt, CXCursor_CXXThrowExpr ->
              true;
          case CXCursor_CallExpr -> last.referenced().filter(Exits::neverReturns).isPresent();
          default -> false;
        };
    if (!ends) {
      return false;
    }
    Set<String> labels = labels(loop);
    return !action.holds(
        node ->
            switch (node.kind()) {
              case CXCursor_LabelStmt, CXCursor_IndirectGotoStmt -> true;
              case CXCursor_CaseStmt, CXCursor_DefaultStmt ->
                  !node.isInside(loop, outer -> outer.is(CXCursor_SwitchStmt));
              case CXCursor_LabelRef -> labels.contains(node.name());
              case CXCursor_ContinueStmt -> !node.isInside(loop, Node::isLoop);
              default -> false;
            });
  }

  /** libclang shows GNU's attribute only in a type's spelling, and the standard's in a listing. */
  private static boolean neverReturns(Node function) {
    if (!function.is(CXCursor_FunctionDecl)
        || clang_getResultType(function.type()).kind() != CXType_Void) {
      return false;
    }
    String type = Libclang.take(clang_getTypeSpelling(function.type()));
    if (Stream.of("", " noexcept", " throw()")
        .anyMatch(tail -> type.endsWith("__attribute__((noreturn))" + tail))) {
      return true;
    }
    var first = function.firstDeclaration().cursor();
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(first);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    String listing = Libclang.take(clang_getCursorPrettyPrinted(first, policy));
    clang_PrintingPolicy_dispose(policy);
    return Stream.of("_Noreturn ", "[[noreturn]]").anyMatch(listing::startsWith);
  }

  private static Set<String> labels(Node loop) {
    Set<String> labels = new HashSet<>();
    for (Node node : loop.subtree()) {
      if (node.is(CXCursor_LabelStmt) && !node.isInside(loop, Node::isFunction)) {
        labels.add(node.name());
      }
    }
    return labels;
  }

  private static boolean leaves(Node node, Node loop, Set<String> labels) {
    return switch (node.kind()) {
      case CXCursor_ReturnStmt, CXCursor_IndirectGotoStmt -> true;
      case CXCursor_LabelRef -> !labels.contains(node.name());
      case CXCursor_BreakStmt ->
          !node.isInside(loop, outer -> outer.isLoop() || outer.is(CXCursor_SwitchStmt));
      default -> false;
    };
  }
}
