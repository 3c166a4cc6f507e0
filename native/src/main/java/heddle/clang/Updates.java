package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.Range;
import heddle.syntax.SourceLoop.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bytedeco.llvm.clang.CXType;

/** Recognizes the statements that both GCC and Clang accept after {@code omp atomic}. */
record Updates(
    Lines lines, Macros macros, Statements statements, Variables variables, Effects effects) {
  private static final Map<Integer, String> COMPOUND =
      Map.of(
          CXBinaryOperator_AddAssign, "+=",
          CXBinaryOperator_SubAssign, "-=",
          CXBinaryOperator_MulAssign, "*=",
          CXBinaryOperator_AndAssign, "&=",
          CXBinaryOperator_OrAssign, "|=",
          CXBinaryOperator_XorAssign, "^=");

  List<Update> in(Node loop) {
    List<Update> updates = new ArrayList<>();
    for (Node node : loop.body().subtree()) {
      if (Effects.writes(node) && isStatement(node) && !node.isInside(loop, Node::isFunction)) {
        of(node).ifPresent(updates::add);
      }
    }
    return List.copyOf(updates);
  }

  private Optional<Update> of(Node update) {
    Node target = update.child(0);
    Range text = macros.range(target);
    if (!hasForm(update, text)
        || !isPlainNumber(target)
        || !statements.startsItsText(target)
        || !effects.isPure(target)) {
      return Optional.empty();
    }
    return statements.whole(update).map(all -> new Update(all, text, variables.namedIn(target)));
  }

  /** The operator must be spelled in the file: then no macro gives both it and the target. */
  private boolean hasForm(Node update, Range target) {
    if (update.is(CXCursor_UnaryOperator)) {
      return update.start().equals(update.child(0).start())
          ? lines.nextIs(target.end(), "++") || lines.nextIs(target.end(), "--")
          : !update.start().inMacro()
              && lines.nextIs(target.end(), ";")
              && macros.expanded(target).stream().noneMatch(token -> token.is(";"));
    }
    String operator = COMPOUND.get(update.binaryOperator());
    Node value = update.last();
    CXType type = value.unconverted().type();
    return operator != null
        && lines.nextIs(target.end(), operator)
        && value.start().offset() > target.end()
        && (Types.isInteger(type) || isNumber(type) || type.kind() == CXType_LongDouble)
        && !value.holds(Effects::writes);
  }

  private static boolean isStatement(Node expression) {
    Node parent = expression.parent().orElseThrow();
    return switch (parent.kind()) {
      case CXCursor_CompoundStmt -> true;
      case CXCursor_LabelStmt, CXCursor_CaseStmt, CXCursor_DefaultStmt ->
          expression.equals(parent.last());
      // A test has no semicolon, so it is never delimited. An init has one.
      case CXCursor_IfStmt -> !expression.equals(parent.child(0)) && !parent.child(0).isVariable();
      default -> parent.isLoop() && expression.equals(parent.body());
    };
  }

  private static boolean isPlainNumber(Node target) {
    Node bare = target.bare();
    boolean bitField =
        bare.is(CXCursor_MemberRefExpr)
            && bare.referenced()
                .filter(each -> clang_Cursor_isBitField(each.cursor()) != 0)
                .isPresent();
    boolean addressable =
        switch (bare.kind()) {
          case CXCursor_DeclRefExpr, CXCursor_MemberRefExpr, CXCursor_CallExpr -> !bitField;
          case CXCursor_ArraySubscriptExpr ->
              bare.children().stream()
                  .map(Node::type)
                  .anyMatch(type -> type.kind() == CXType_Pointer || Types.isArray(type));
          case CXCursor_UnaryOperator -> bare.unaryOperator() == CXUnaryOperator_Deref;
          default -> false;
        };
    return addressable && isNumber(target.type());
  }

  /** An atomic update of anything wider needs a library that {@code -fopenmp} doesn't link. */
  private static boolean isNumber(CXType type) {
    int kind = type.kind();
    return kind > CXType_Bool && kind <= CXType_Double && clang_Type_getSizeOf(type) <= Long.BYTES;
  }
}
