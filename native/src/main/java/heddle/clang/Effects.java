package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import java.util.HashMap;
import java.util.Map;

/**
 * Decides from the text whether an expression changes nothing, so that it may run any number of
 * times.
 */
final class Effects {
  private final Map<Long, Boolean> pureFunctions = new HashMap<>();

  boolean isPure(Node expression) {
    return !expression.holds(
        node -> node.is(CXCursor_StmtExpr) || node.isFunction() || writes(node) || acts(node));
  }

  /** Whether a node assigns to its first child. */
  static boolean writes(Node node) {
    return switch (node.kind()) {
      case CXCursor_CompoundAssignOperator -> true;
      case CXCursor_BinaryOperator -> node.binaryOperator() == CXBinaryOperator_Assign;
      case CXCursor_UnaryOperator ->
          node.unaryOperator() >= CXUnaryOperator_PostInc
              && node.unaryOperator() <= CXUnaryOperator_PreDec;
      default -> false;
    };
  }

  /** Whether a node may have an effect other than an assignment. */
  private boolean acts(Node node) {
    return switch (node.kind()) {
      case CXCursor_CXXNewExpr, CXCursor_CXXDeleteExpr, CXCursor_CXXThrowExpr, CXCursor_AsmStmt ->
          true;
      case CXCursor_CallExpr ->
          clang_Cursor_isDynamicCall(node.cursor()) != 0
              || !node.referenced().map(this::isPureFunction).orElseGet(() -> copiesIterator(node));
      // Besides conversions, these are the likes of va_arg and the atomic built-ins.
      case CXCursor_UnexposedExpr ->
          (!node.children().isEmpty() && node.unconverted().equals(node)) || isVolatile(node);
      default -> node.isExpression() && isVolatile(node);
    };
  }

  /** Before C++17 there are copies that may be elided, and libclang gives those no callee. */
  private static boolean copiesIterator(Node call) {
    return call.children().size() == 1
        && Library.wrappedPointer(call.type()).isPresent()
        && Library.wrappedPointer(call.child(0).type()).isPresent();
  }

  private static boolean isVolatile(Node node) {
    return clang_isVolatileQualifiedType(node.type()) != 0 || node.type().kind() == CXType_Atomic;
  }

  private boolean isPureFunction(Node function) {
    if (!function.isFunction()) {
      return false;
    }
    // An iterator's copy constructor has no body to read.
    if (function.is(CXCursor_Constructor)
        && function.owner().flatMap(owner -> Library.wrappedPointer(owner.type())).isPresent()) {
      return true;
    }
    Boolean known = pureFunctions.putIfAbsent(function.identity(), false);
    if (known != null) {
      return known;
    }
    Node definition = function.definition();
    boolean pure =
        function.hasAttribute(CXCursor_ConstAttr)
            || function.hasAttribute(CXCursor_PureAttr)
            || (definition.isDefinition()
                && !definition.holds(
                    node -> acts(node) || (writes(node) && !isOwn(node.child(0)))));
    pureFunctions.put(function.identity(), pure);
    return pure;
  }

  /** Whether an expression names an automatic variable, and not something that it refers to. */
  private static boolean isOwn(Node target) {
    return target.is(CXCursor_DeclRefExpr)
        && target
            .referenced()
            .filter(Node::isVariable)
            .filter(variable -> !variable.hasStaticStorage() && !Types.isReference(variable.type()))
            .filter(
                variable ->
                    !target.isInside(outer -> outer.is(CXCursor_CXXMethod) && isCall(outer)))
            .isPresent();
  }

  /** The variables that a lambda assigns may be captured ones. */
  private static boolean isCall(Node method) {
    return method.name().equals("operator()");
  }
}
