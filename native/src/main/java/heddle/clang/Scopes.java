package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_DeclStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_EnumConstantDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_EnumDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_FieldDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_LinkageSpec;
import static org.bytedeco.llvm.global.clang.CXCursor_Namespace;
import static org.bytedeco.llvm.global.clang.CXCursor_ParmDecl;
import static org.bytedeco.llvm.global.clang.clang_getEnumConstantDeclValue;
import static org.bytedeco.llvm.global.clang.clang_isConstQualifiedType;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds what a name means at a place where Clang never looked it up, as in a pragma. */
final class Scopes {
  private final Macros macros;
  private final Variables variables;
  private final List<Node> functions;
  private final Supplier<ImmutableListMultimap<String, Local>> locals;
  private final Supplier<ImmutableListMultimap<String, Node>> globals;

  private record Local(Node declaration, Range scope) {}

  Scopes(List<Node> topLevel, List<Node> functions, Macros macros, Variables variables) {
    this.macros = macros;
    this.variables = variables;
    this.functions = functions;
    this.locals = Suppliers.memoize(this::findLocals);
    this.globals =
        Suppliers.memoize(
            () -> {
              ImmutableListMultimap.Builder<String, Node> found = ImmutableListMultimap.builder();
              addGlobals(topLevel, found);
              return found.build();
            });
  }

  /** The declaration of a variable or an enumerator. Absent too if namespaces have several. */
  Optional<Node> lookUp(String name, int offset) {
    Optional<Node> local =
        locals.get().get(name).stream()
            .filter(each -> each.scope().contains(offset))
            .max(Comparator.comparingInt(each -> each.scope().start()))
            .map(Local::declaration);
    if (local.isPresent()) {
      return local;
    }
    List<Node> outer = globals.get().get(name);
    return outer.stream().map(each -> each.firstDeclaration().identity()).distinct().count() == 1
            && !isMember(name, offset)
        ? Optional.of(outer.get(outer.size() - 1))
        : Optional.empty();
  }

  Optional<Variable> variable(Node declaration) {
    return Optional.of(declaration).filter(Node::isVariable).map(variables::declaredBy);
  }

  static Optional<BigInteger> constant(Node declaration) {
    if (declaration.is(CXCursor_EnumConstantDecl)) {
      return Optional.of(BigInteger.valueOf(clang_getEnumConstantDeclValue(declaration.cursor())));
    }
    return declaration.is(CXCursor_ParmDecl) || clang_isConstQualifiedType(declaration.type()) == 0
        ? Optional.empty()
        : declaration.initializer().flatMap(Node::value);
  }

  private boolean isMember(String name, int offset) {
    return functions.stream()
        .filter(function -> macros.range(function).contains(offset))
        .flatMap(function -> function.owner().stream())
        .flatMap(owner -> owner.children().stream())
        .anyMatch(member -> member.is(CXCursor_FieldDecl) && member.name().equals(name));
  }

  private ImmutableListMultimap<String, Local> findLocals() {
    ImmutableListMultimap.Builder<String, Local> found = ImmutableListMultimap.builder();
    for (Node function : functions) {
      for (Node node : function.subtree()) {
        if ((node.isVariable() || node.is(CXCursor_EnumConstantDecl)) && node.isInMainFile()) {
          int start = node.start().offset();
          scopeOf(node)
              .map(scope -> new Range(start, Math.max(start, macros.range(scope).end())))
              .ifPresent(scope -> found.put(node.name(), new Local(node, scope)));
        }
      }
    }
    return found.build();
  }

  private static Optional<Node> scopeOf(Node declaration) {
    Optional<Node> outer = declaration.parent();
    if (declaration.is(CXCursor_ParmDecl)) {
      return outer.filter(Node::isFunction);
    }
    while (outer.isPresent() && (!outer.get().isStatement() || outer.get().is(CXCursor_DeclStmt))) {
      outer = outer.get().parent();
    }
    return outer;
  }

  private static void addGlobals(
      List<Node> nodes, ImmutableListMultimap.Builder<String, Node> found) {
    for (Node node : nodes) {
      if (node.isVariable() || node.is(CXCursor_EnumConstantDecl)) {
        found.put(node.name(), node);
      } else if ((node.is(CXCursor_Namespace)
              || node.is(CXCursor_LinkageSpec)
              || node.is(CXCursor_EnumDecl))
          && !node.isInSystemHeader()) {
        addGlobals(node.children(), found);
      }
    }
  }
}
