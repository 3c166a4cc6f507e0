package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.ImmutableSet;
import com.google.common.graph.Traverser;
import heddle.clang.Roles.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows a name through the user's declarations to the integer macros that it depends on. */
final class Dependencies {
  private final Macros macros;
  private final Functions functions;
  private final IntegerMacros integers;
  private final boolean cpp;
  private final Map<Need, Direct> direct = new HashMap<>();
  private final Map<Need, ImmutableSet<Pin>> closed = new HashMap<>();

  private record Need(Node declaration, boolean whole) {}

  private record Direct(Set<Pin> pins, Set<Need> needs) {}

  Dependencies(Macros macros, Functions functions, IntegerMacros integers, boolean cpp) {
    this.macros = macros;
    this.functions = functions;
    this.integers = integers;
    this.cpp = cpp;
  }

  Scan scan(Node root, Role role) {
    return new Scan(root, new Roles(root, role, macros, functions), macros, integers, cpp);
  }

  /** See {@link Scan.Link} for {@code whole}. */
  ImmutableSet<Pin> pins(Node declaration, boolean whole) {
    return closed.computeIfAbsent(
        new Need(declaration, whole),
        start -> {
          ImmutableSet.Builder<Pin> pins = ImmutableSet.builder();
          Traverser.<Need>forGraph(need -> direct(need).needs())
              .breadthFirst(start)
              .forEach(need -> pins.addAll(direct(need).pins()));
          return pins.build();
        });
  }

  private Direct direct(Need need) {
    return direct.computeIfAbsent(need, this::examine);
  }

  private Direct examine(Need need) {
    Node declaration = need.declaration();
    Direct found = new Direct(new LinkedHashSet<>(), new LinkedHashSet<>());
    // An extent, a default argument or a body may be on any one declaration.
    for (Node other :
        List.of(declaration.firstDeclaration(), declaration.definition(), declaration.pattern())) {
      if (!other.isInSystemHeader()) {
        found.needs().add(new Need(other, need.whole()));
      }
    }
    boolean constant = need.whole() || declaration.is(CXCursor_EnumConstantDecl);
    for (Node part : parts(declaration, need.whole())) {
      Scan scan = scan(part, constant ? Role.CONSTANT : Role.EXECUTED);
      scan.values().forEach(value -> found.pins().add(value.macro().pin()));
      scan.links().forEach(link -> found.needs().add(new Need(link.declaration(), link.whole())));
    }
    return found;
  }

  private List<Node> parts(Node declaration, boolean whole) {
    return switch (declaration.kind()) {
      case CXCursor_EnumConstantDecl -> countedFrom(declaration);
      case CXCursor_EnumDecl -> List.of();
      case CXCursor_FieldDecl ->
          whole || declaration.holds(node -> node.is(CXCursor_TemplateRef) || isTypedef(node))
              ? List.of(declaration)
              : List.of();
      case CXCursor_StructDecl,
          CXCursor_UnionDecl,
          CXCursor_ClassDecl,
          CXCursor_ClassTemplate,
          CXCursor_ClassTemplatePartialSpecialization ->
          whole
              ? declaration.children().stream().filter(Dependencies::shapesLayout).toList()
              : List.of();
      default ->
          // No constant of C depends on the body of a function.
          (!whole || !cpp) && speaksForItself(declaration)
              ? declaration.children().stream()
                  .filter(child -> !child.isStatement())
                  .filter(child -> !child.isExpression() || !declaration.is(CXCursor_Constructor))
                  .toList()
              : List.of(declaration);
    };
  }

  private static boolean isTypedef(Node node) {
    return node.is(CXCursor_TypeRef)
        && node.referenced()
            .filter(type -> type.is(CXCursor_TypedefDecl) || type.is(CXCursor_TypeAliasDecl))
            .isPresent();
  }

  /** Whether a function's body has folded values of its own, and is never folded into a caller. */
  private boolean speaksForItself(Node declaration) {
    return declaration.isFunction()
        && declaration.isInMainFile()
        && !functions.isTemplated(declaration)
        && !functions.isConstexpr(declaration);
  }

  private static boolean shapesLayout(Node member) {
    return switch (member.kind()) {
      case CXCursor_FieldDecl -> member.type().kind() != CXType_Pointer;
      case CXCursor_CXXBaseSpecifier,
          CXCursor_NonTypeTemplateParameter,
          CXCursor_TemplateTypeParameter ->
          true;
      default -> false;
    };
  }

  /** The nearest enumerator at or before this one that is given a value. */
  private static List<Node> countedFrom(Node enumerator) {
    List<Node> given = new ArrayList<>();
    for (Node sibling : enumerator.owner().map(Node::children).orElse(List.of())) {
      if (sibling.is(CXCursor_EnumConstantDecl) && !sibling.children().isEmpty()) {
        given.clear();
        given.add(sibling);
      }
      if (sibling.identity() == enumerator.identity()) {
        break;
      }
    }
    return given;
  }
}
