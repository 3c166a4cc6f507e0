package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.Range;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.clang.CXType;

/** Decides for each node of a declaration whether a call could stand where it does. */
final class Roles {
  private final Macros macros;
  private final Functions functions;
  private final Map<Node, Role> roles = new LinkedHashMap<>();
  private boolean constantsStay;

  /** How a value reaches the IR. */
  enum Role {
    /** It is computed as the code runs, so a call could give it. */
    EXECUTED,
    /** It must be a constant, and the code holds it as a plain number. */
    CONSTANT,
    /** It must be a constant, but is no number in the code: an extent, or static data. */
    UNSEEN
  }

  Roles(Node root, Role role, Macros macros, Functions functions) {
    this.macros = macros;
    this.functions = functions;
    assign(root, role);
    if (nodes().stream().anyMatch(this::needsLocalConstant)) {
      constantsStay = true;
      assign(root, role);
    }
  }

  /** All the nodes, parents first. */
  Set<Node> nodes() {
    return roles.keySet();
  }

  Role of(Node node) {
    return roles.getOrDefault(node, Role.CONSTANT);
  }

  /** A lambda may use a constant without capturing it. */
  private boolean needsLocalConstant(Node node) {
    return node.is(CXCursor_DeclRefExpr)
        && node.referenced()
            .filter(each -> each.is(CXCursor_VarDecl) && isConst(each) && !each.hasStaticStorage())
            .filter(each -> each.value().isPresent())
            .isPresent()
        && (of(node) != Role.EXECUTED
            || node.isInside(outer -> outer.isFunction() && outer.isInside(Node::isFunction)));
  }

  static boolean isConst(Node variable) {
    return clang_isConstQualifiedType(variable.type()) != 0;
  }

  private void assign(Node node, Role role) {
    roles.put(node, role);
    for (Node child : node.children()) {
      boolean inherits = role == Role.CONSTANT || (role == Role.UNSEEN && !node.isFunction());
      assign(child, inherits ? role : inCode(node, child));
    }
  }

  private Role inCode(Node parent, Node child) {
    boolean last = child.equals(parent.last());
    if (parent.isFunction()) {
      boolean initializes = parent.is(CXCursor_Constructor) || parent.is(CXCursor_LambdaExpr);
      return constantIf(child.isExpression() && !initializes);
    }
    return switch (parent.kind()) {
      case CXCursor_VarDecl, CXCursor_ParmDecl ->
          last && parent.initializer().isPresent() ? initializer(parent) : inType(parent, child);
      case CXCursor_TypedefDecl, CXCursor_TypeAliasDecl -> inType(parent, child);
      case CXCursor_CStyleCastExpr,
          CXCursor_CXXStaticCastExpr,
          CXCursor_CXXReinterpretCastExpr,
          CXCursor_CXXConstCastExpr,
          CXCursor_CXXFunctionalCastExpr ->
          last ? Role.EXECUTED : inType(parent, child);
      case CXCursor_StaticAssert,
          CXCursor_EnumDecl,
          CXCursor_StructDecl,
          CXCursor_UnionDecl,
          CXCursor_ClassDecl ->
          Role.UNSEEN;
      case CXCursor_CaseStmt, CXCursor_CompoundLiteralExpr -> constantIf(!last);
      // With several children it is a designator or a built-in. A null pointer must be constant.
      case CXCursor_UnexposedExpr ->
          constantIf(
              !last || (parent.type().kind() == CXType_Pointer && Types.isInteger(child.type())));
      // The size of a scalar doesn't depend on it, and a variable extent is computed.
      case CXCursor_UnaryExpr ->
          constantIf(!child.isExpression() || !isScalar(child.type()) || child.value().isPresent());
      case CXCursor_DeclRefExpr, CXCursor_AsmStmt -> Role.CONSTANT;
      case CXCursor_MemberRefExpr -> constantIf(Types.isInteger(child.type()));
      case CXCursor_CXXNewExpr ->
          constantIf(
              !child.isExpression()
                  || hasTemplateArguments(parent)
                  || Types.layers(parent.type()).stream().anyMatch(Types::isArray));
      case CXCursor_CallExpr -> constantIf(hasTemplateArguments(parent) || takesConstants(parent));
      case CXCursor_IfStmt -> constantIf(child.isExpression() && isConstexprTest(parent, child));
      default -> Role.EXECUTED;
    };
  }

  private Role initializer(Node variable) {
    if (variable.hasStaticStorage()) {
      return isConst(variable) ? Role.CONSTANT : Role.UNSEEN;
    }
    return constantIf(
        variable.is(CXCursor_ParmDecl)
            || (isConst(variable)
                && ((constantsStay && variable.value().isPresent())
                    || functions.isConstexpr(variable))));
  }

  /** The role of an extent or a template argument in the type of {@code holder}. */
  private static Role inType(Node holder, Node part) {
    if (hasTemplateArguments(holder)) {
      return Role.CONSTANT;
    }
    long variable = Types.variableDimensions(holder.type());
    if (variable > 0
        && part.holds(node -> node.referenced().filter(Node::isVariable).isPresent())) {
      return Role.EXECUTED;
    }
    // The code multiplies a constant extent into the variable ones inside it, and has the size of
    // an array that it initializes.
    boolean filled =
        Types.isArray(holder.type())
            && holder.initializer().isPresent()
            && !holder.hasStaticStorage();
    return variable > 1 || filled ? Role.CONSTANT : Role.UNSEEN;
  }

  private static boolean hasTemplateArguments(Node node) {
    return node.children().stream().anyMatch(child -> child.is(CXCursor_TemplateRef));
  }

  private static boolean takesConstants(Node call) {
    String name = call.name();
    return name.startsWith("__builtin_") && !name.equals("__builtin_expect");
  }

  private boolean isConstexprTest(Node statement, Node test) {
    int start = statement.start().offset();
    return test.equals(statement.child(0))
        && statement.isInMainFile()
        && macros.expanded(new Range(start, Math.max(start + 1, test.start().offset()))).stream()
            .anyMatch(token -> token.is("constexpr"));
  }

  private static boolean isScalar(CXType type) {
    return type.kind() == CXType_Pointer
        || type.kind() == CXType_Enum
        || (type.kind() >= CXType_FirstBuiltin && type.kind() <= CXType_LastBuiltin);
  }

  private static Role constantIf(boolean constant) {
    return constant ? Role.CONSTANT : Role.EXECUTED;
  }
}
