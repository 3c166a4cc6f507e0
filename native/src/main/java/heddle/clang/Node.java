package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import com.google.common.primitives.UnsignedLong;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXEvalResult;
import org.bytedeco.llvm.clang.CXSourceLocation;
import org.bytedeco.llvm.clang.CXSourceRange;
import org.bytedeco.llvm.clang.CXType;
import org.jspecify.annotations.Nullable;

/** A declaration, statement or expression of libclang's tree. It asks libclang only on demand. */
final class Node {
  private final TranslationUnit unit;
  private final CXCursor cursor;
  private final int kind;
  private final @Nullable Node parent;
  private @Nullable List<Node> children;
  private @Nullable Bound start;
  private @Nullable Bound end;
  private @Nullable CXType type;
  private @Nullable Node referenced;
  private @Nullable Boolean inSystemHeader;

  /**
   * One end of a node.
   *
   * @param place in a macro, the start of the outermost use
   * @param encoding differs between any two tokens, even those of one macro use
   */
  record Bound(Place place, int encoding) {
    /** Clang keeps this in the sign of a location. */
    boolean inMacro() {
      return encoding < 0;
    }

    int offset() {
      return place.offset();
    }
  }

  Node(TranslationUnit unit, CXCursor cursor, @Nullable Node parent) {
    this.unit = unit;
    this.cursor = cursor;
    this.kind = cursor.kind();
    this.parent = parent;
  }

  CXCursor cursor() {
    return cursor;
  }

  int kind() {
    return kind;
  }

  boolean is(int wanted) {
    return kind == wanted;
  }

  boolean isExpression() {
    return kind >= CXCursor_FirstExpr && kind <= CXCursor_LastExpr;
  }

  boolean isStatement() {
    return kind >= CXCursor_FirstStmt && kind <= CXCursor_LastStmt;
  }

  boolean isVariable() {
    return is(CXCursor_VarDecl) || is(CXCursor_ParmDecl);
  }

  boolean isLoop() {
    return is(CXCursor_ForStmt)
        || is(CXCursor_WhileStmt)
        || is(CXCursor_DoStmt)
        || is(CXCursor_CXXForRangeStmt);
  }

  boolean isFunction() {
    return switch (kind) {
      case CXCursor_FunctionDecl,
          CXCursor_CXXMethod,
          CXCursor_Constructor,
          CXCursor_Destructor,
          CXCursor_ConversionFunction,
          CXCursor_FunctionTemplate,
          CXCursor_LambdaExpr,
          CXCursor_BlockExpr ->
          true;
      default -> false;
    };
  }

  /** Whether it is a function with a body, which is then its last child. */
  boolean isDefinition() {
    return isFunction()
        && !children().isEmpty()
        && (last().is(CXCursor_CompoundStmt) || last().is(CXCursor_CXXTryStmt));
  }

  /** Absent at file level, and for a declaration that was reached through a reference. */
  Optional<Node> parent() {
    return Optional.ofNullable(parent);
  }

  boolean parentIs(int wanted) {
    return parent != null && parent.is(wanted);
  }

  boolean isInside(Predicate<Node> wanted) {
    for (Node outer = parent; outer != null; outer = outer.parent) {
      if (wanted.test(outer)) {
        return true;
      }
    }
    return false;
  }

  /** Whether something strictly between this node and one around it is of the wanted kind. */
  boolean isInside(Node limit, Predicate<Node> wanted) {
    for (Node outer = parent; outer != null && !outer.equals(limit); outer = outer.parent) {
      if (wanted.test(outer)) {
        return true;
      }
    }
    return false;
  }

  /** The innermost function or lambda around it. */
  Optional<Node> function() {
    return parent().flatMap(outer -> outer.isFunction() ? Optional.of(outer) : outer.function());
  }

  /** The statement that a loop repeats. */
  Node body() {
    return is(CXCursor_DoStmt) ? child(0) : last();
  }

  /** The children, without attributes. */
  List<Node> children() {
    if (children == null) {
      List<Node> found = new ArrayList<>();
      if (!is(CXCursor_IntegerLiteral) && !is(CXCursor_FloatingLiteral)) {
        for (CXCursor child : Libclang.children(cursor, each -> !isAttribute(each.kind()))) {
          found.add(new Node(unit, child, this));
        }
      }
      children = found;
    }
    return children;
  }

  Node child(int index) {
    return children().get(index);
  }

  Node last() {
    return Iterables.getLast(children());
  }

  /** This node and all below it, parents first. */
  Iterable<Node> subtree() {
    return Traverser.forTree(Node::children).depthFirstPreOrder(this);
  }

  boolean holds(Predicate<Node> wanted) {
    return Iterables.any(subtree(), wanted::test);
  }

  boolean hasAttribute(int attribute) {
    return clang_Cursor_hasAttrs(cursor) != 0
        && !Libclang.children(cursor, child -> child.kind() == attribute).isEmpty();
  }

  private static boolean isAttribute(int kind) {
    return kind >= CXCursor_FirstAttr && kind <= CXCursor_LastAttr;
  }

  /** The expression under any implicit conversions. */
  Node unconverted() {
    Node node = this;
    while (node.is(CXCursor_UnexposedExpr)
        && node.children().size() == 1
        && node.child(0).isExpression()
        && node.child(0).start().equals(node.start())) {
      node = node.child(0);
    }
    return node;
  }

  /** The expression under any implicit conversions and parentheses. */
  Node bare() {
    Node node = unconverted();
    return node.is(CXCursor_ParenExpr) ? node.last().bare() : node;
  }

  Bound start() {
    if (start == null) {
      try (CXSourceRange extent = clang_getCursorExtent(cursor)) {
        start = bound(clang_getRangeStart(extent));
      }
    }
    return start;
  }

  /** The byte after it. libclang has moved this out of a macro's body, but not of an argument. */
  Bound end() {
    if (end == null) {
      try (CXSourceRange extent = clang_getCursorExtent(cursor)) {
        end = bound(clang_getRangeEnd(extent));
      }
    }
    return end;
  }

  /** Where a declaration's name is. */
  Bound location() {
    return bound(clang_getCursorLocation(cursor));
  }

  /** Frees the location. The collector pays dearly for each struct that is left to it. */
  private Bound bound(CXSourceLocation location) {
    try (location) {
      return new Bound(unit.expansion(location), location.int_data());
    }
  }

  /** Where its first token is spelled, which may be in a macro's definition. */
  Place startSpelling() {
    return unit.spelling(clang_getRangeStart(clang_getCursorExtent(cursor)));
  }

  Place nameSpelling() {
    return unit.spelling(clang_getCursorLocation(cursor));
  }

  boolean isInMainFile() {
    return unit.isMain(start().place());
  }

  boolean isInSystemHeader() {
    if (inSystemHeader == null) {
      inSystemHeader = isInSystemHeader(cursor);
    }
    return inSystemHeader;
  }

  static boolean isInSystemHeader(CXCursor cursor) {
    try (CXSourceLocation location = clang_getCursorLocation(cursor)) {
      return clang_Location_isInSystemHeader(location) != 0;
    }
  }

  String name() {
    return Libclang.take(clang_getCursorSpelling(cursor));
  }

  /** Its type, with typedefs resolved. A parameter that is declared as an array keeps that type. */
  CXType type() {
    if (type == null) {
      type = unit.canonical(clang_getCursorType(cursor));
    }
    return type;
  }

  int binaryOperator() {
    return clang_getCursorBinaryOperatorKind(cursor);
  }

  int unaryOperator() {
    return clang_getCursorUnaryOperatorKind(cursor);
  }

  /** The declaration that a name or a call refers to. */
  Optional<Node> referenced() {
    if (referenced == null) {
      referenced = unit.declaration(clang_getCursorReferenced(cursor)).orElse(null);
    }
    return Optional.ofNullable(referenced);
  }

  /** The definition of what this declares, or else this declaration. */
  Node definition() {
    return unit.declaration(clang_getCursorDefinition(cursor)).orElse(this);
  }

  Node firstDeclaration() {
    return unit.declaration(clang_getCanonicalCursor(cursor)).orElse(this);
  }

  /** The template that this is an instance of, or else this declaration. */
  Node pattern() {
    return unit.declaration(clang_getSpecializedCursorTemplate(cursor)).orElse(this);
  }

  Optional<Node> declarationOf(CXType named) {
    return unit.declaration(clang_getTypeDeclaration(named));
  }

  /** The function, class, enumeration or namespace that a declaration is a member of. */
  Optional<Node> owner() {
    return unit.declaration(clang_getCursorSemanticParent(cursor));
  }

  /** The child that initializes a variable. */
  Optional<Node> initializer() {
    return isVariable()
            && clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)) == 0
            && !children().isEmpty()
            && last().isExpression()
        ? Optional.of(last())
        : Optional.empty();
  }

  /** Whether a variable lives as long as the program or its thread. */
  boolean hasStaticStorage() {
    return clang_Cursor_hasVarDeclGlobalStorage(cursor) == 1;
  }

  /** The same number for all the nodes of one declaration. */
  long identity() {
    return identity(cursor);
  }

  static long identity(CXCursor declaration) {
    return declaration.data(0).address();
  }

  /** The value, if Clang can fold it to an integer of at most 64 bits. */
  Optional<BigInteger> value() {
    if (!Types.isInteger(type()) || clang_Type_getSizeOf(type()) > Long.BYTES) {
      return Optional.empty();
    }
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (result == null) {
      return Optional.empty();
    }
    Optional<BigInteger> value = Optional.empty();
    if (clang_EvalResult_getKind(result) == CXEval_Int) {
      value =
          Optional.of(
              clang_EvalResult_isUnsignedInt(result) != 0
                  ? UnsignedLong.fromLongBits(clang_EvalResult_getAsUnsigned(result))
                      .bigIntegerValue()
                  : BigInteger.valueOf(clang_EvalResult_getAsLongLong(result)));
    }
    clang_EvalResult_dispose(result);
    return value;
  }
}
