package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import heddle.syntax.Outline;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bytedeco.llvm.clang.CXType;

/** Splits the body of a loop into statements that can be rearranged. */
record Outlines(
    Macros macros,
    Statements statements,
    Variables variables,
    Effects effects,
    Accumulations accumulations) {

  /** The outline of a loop that is part of a nest. */
  Optional<Outline> of(Node loop) {
    Node body = loop.body();
    if (!body.holds(Node::isLoop) && !loop.isInside(Node::isLoop)) {
      return Optional.empty();
    }
    List<Outline.Part> parts = new ArrayList<>();
    for (Node each : body.is(CXCursor_CompoundStmt) ? body.children() : List.of(body)) {
      if (!each.is(CXCursor_NullStmt)) {
        Optional<Outline.Part> part = partOf(each);
        if (part.isEmpty()) {
          return Optional.empty();
        }
        parts.add(part.get());
      }
    }
    return Optional.of(new Outline(List.copyOf(parts), typesIn(loop)));
  }

  private Optional<Outline.Part> partOf(Node statement) {
    List<Node> declarations = statement.is(CXCursor_DeclStmt) ? statement.children() : List.of();
    if (!Statements.isClosed(statement) || !declarations.stream().allMatch(Outlines::isPlain)) {
      return Optional.empty();
    }
    List<Variable> declared = declarations.stream().map(variables::declaredBy).toList();
    return statements
        .whole(statement)
        .filter(range -> macros.expanded(range).stream().noneMatch(Outlines::dependsOnItsPlace))
        .map(
            range ->
                new Outline.Part(
                    range,
                    ImmutableSet.<Variable>builder()
                        .addAll(declared)
                        .addAll(variables.namedIn(statement))
                        .build(),
                    namesIn(statement),
                    declared,
                    !declarations.isEmpty() && declarations.stream().allMatch(this::isCheap),
                    accumulations.of(statement)));
  }

  private static boolean dependsOnItsPlace(Token token) {
    return token.is("__LINE__") || token.is("__COUNTER__") || token.is("__builtin_LINE");
  }

  /** Nothing happens at the end of such a variable's scope. */
  private static boolean isPlain(Node declaration) {
    if (!declaration.is(CXCursor_VarDecl)
        || declaration.hasStaticStorage()
        || clang_Cursor_hasAttrs(declaration.cursor()) != 0) {
      return false;
    }
    CXType type = declaration.type();
    return Types.isReference(type)
        ? !declaration.holds(node -> node.is(CXCursor_CallExpr) && !Types.isNumber(node.type()))
        : clang_isPODType(type) != 0;
  }

  private boolean isCheap(Node declaration) {
    return declaration
        .initializer()
        .filter(value -> effects.isPure(value) && !value.holds(Outlines::isCostly))
        .isPresent();
  }

  private static boolean isCostly(Node node) {
    return node.is(CXCursor_CallExpr)
        || (node.is(CXCursor_BinaryOperator)
            && (node.binaryOperator() == CXBinaryOperator_Div
                || node.binaryOperator() == CXBinaryOperator_Rem));
  }

  private static ImmutableSet<String> namesIn(Node statement) {
    return Streams.stream(statement.subtree())
        .filter(node -> node.is(CXCursor_DeclRefExpr) || isMemberOrType(node))
        .map(node -> node.referenced().orElse(node).name())
        .collect(ImmutableSet.toImmutableSet());
  }

  private static boolean isMemberOrType(Node node) {
    return node.is(CXCursor_MemberRefExpr) || node.is(CXCursor_TypeRef);
  }

  private ImmutableMap<Variable, String> typesIn(Node loop) {
    ImmutableMap.Builder<Variable, String> types = ImmutableMap.builder();
    for (Node node : loop.subtree()) {
      Optional<Variable> variable =
          node.isVariable() ? Optional.of(variables.declaredBy(node)) : variables.namedBy(node);
      if (variable.isPresent() && Types.isNumber(node.type())) {
        types.put(
            variable.get(),
            Libclang.take(clang_getTypeSpelling(clang_getUnqualifiedType(node.type()))));
      }
    }
    return types.buildKeepingLast();
  }
}
