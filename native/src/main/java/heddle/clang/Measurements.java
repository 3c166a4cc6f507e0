package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.ImmutableSet;
import heddle.syntax.Variable;
import java.util.Optional;

/**
 * Finds the variables whose declared type or address matters to a loop, so that a copy or a pointer
 * of the same name can't stand in for them. A use that isn't known to be plain counts.
 */
record Measurements(Variables variables, boolean cpp) {
  ImmutableSet<Variable> in(Node loop) {
    ImmutableSet.Builder<Variable> measured = ImmutableSet.builder();
    for (Node node : loop.subtree()) {
      variables
          .namedBy(node)
          .filter(variable -> isUnevaluated(node, loop) || !isPlain(node))
          .ifPresent(measured::add);
    }
    return measured.build();
  }

  private static boolean isUnevaluated(Node name, Node loop) {
    return isInType(name)
        || name.isInside(
            loop,
            outer ->
                outer.is(CXCursor_UnaryExpr)
                    || outer.is(CXCursor_GenericSelectionExpr)
                    || outer.is(CXCursor_CXXTypeidExpr)
                    || outer.is(CXCursor_LambdaExpr)
                    || isInType(outer));
  }

  /** Whether an expression is the operand of {@code typeof} or {@code decltype}. */
  private static boolean isInType(Node node) {
    Node holder = node.parent().orElseThrow();
    boolean inType =
        switch (holder.kind()) {
          case CXCursor_VarDecl -> !holder.initializer().equals(Optional.of(node));
          case CXCursor_TypedefDecl, CXCursor_TypeAliasDecl -> true;
          case CXCursor_CStyleCastExpr,
              CXCursor_CXXStaticCastExpr,
              CXCursor_CXXReinterpretCastExpr,
              CXCursor_CXXConstCastExpr,
              CXCursor_CXXFunctionalCastExpr,
              CXCursor_CompoundLiteralExpr ->
              !node.equals(holder.last());
          default -> false;
        };
    // Unlike an extent, the operand of typeof has its parentheses.
    return inType && (node.is(CXCursor_ParenExpr) || Types.variableDimensions(holder.type()) == 0);
  }

  /** Whether the object that an expression designates is only read, assigned or decayed. */
  private boolean isPlain(Node object) {
    Node user = object.parent().orElseThrow();
    return switch (user.kind()) {
      case CXCursor_UnexposedExpr -> user.children().size() == 1 && isValue(user);
      case CXCursor_ParenExpr, CXCursor_ConditionalOperator -> isPlain(user);
      case CXCursor_MemberRefExpr ->
          user.referenced().filter(member -> member.is(CXCursor_FieldDecl)).isPresent()
              && isPlain(user);
      // The result of an assignment is a value in C, but the object itself in C++.
      case CXCursor_UnaryOperator, CXCursor_BinaryOperator, CXCursor_CompoundAssignOperator ->
          Effects.writes(user) ? !cpp || isPlain(user) : isComma(user) && isPlain(user);
      case CXCursor_CStyleCastExpr -> user.type().kind() == CXType_Void;
      // libclang shows an extent without its conversion.
      case CXCursor_VarDecl -> !user.initializer().equals(Optional.of(object));
      case CXCursor_ReturnStmt, CXCursor_AsmStmt -> false;
      case CXCursor_CXXForRangeStmt -> object.equals(user.last());
      default -> user.isStatement();
    };
  }

  private static boolean isComma(Node node) {
    return node.is(CXCursor_BinaryOperator) && node.binaryOperator() == CXBinaryOperator_Comma;
  }

  /** A conversion that binds a reference adds a qualifier, or leads to a base class. */
  private static boolean isValue(Node conversion) {
    if (Types.isArray(conversion.type())) {
      // libclang shows a parameter with the array type that it is declared with.
      return conversion.bare().referenced().filter(each -> each.is(CXCursor_ParmDecl)).isPresent()
          && clang_equalTypes(conversion.type(), conversion.child(0).type()) != 0;
    }
    return clang_isConstQualifiedType(conversion.type()) == 0
        && clang_isVolatileQualifiedType(conversion.type()) == 0
        && (conversion.type().kind() != CXType_Record
            || clang_equalTypes(conversion.type(), conversion.child(0).type()) != 0);
  }
}
