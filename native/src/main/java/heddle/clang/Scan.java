package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import heddle.clang.Roles.Role;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.llvm.clang.CXType;

/**
 * What the code of one declaration takes from macros: those that it uses itself, and the other
 * declarations whose macros may show in it.
 */
final class Scan {
  private final List<Value> values = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();

  /** An integer macro whose value reaches the code. If {@code executed}, a call could give it. */
  record Value(long file, Range range, IntegerMacros.Found macro, boolean executed) {}

  /**
   * A node that depends on another declaration.
   *
   * @param whole whether all of that declaration matters, as its extents do to {@code sizeof}, and
   *     not just what becomes part of the code that names it
   */
  record Link(Node from, Node declaration, boolean whole, Role role) {}

  Scan(Node root, Roles roles, Macros macros, IntegerMacros integers, boolean cpp) {
    Set<Node> accounted = findValues(root, roles, macros, integers);
    Set<Node> measured = new HashSet<>();
    for (Node node : roles.nodes()) {
      Node parent = node.parent().orElse(node);
      if (accounted.contains(node) || accounted.contains(parent)) {
        accounted.add(node);
        continue;
      }
      if (measured.contains(parent) || subtractsRows(node) || (cpp && keepsExtent(node))) {
        measured.add(node);
      }
      Role role = roles.of(node);
      findLinks(node, role, role == Role.CONSTANT || measured.contains(node));
    }
  }

  List<Value> values() {
    return values;
  }

  List<Link> links() {
    return links;
  }

  /** Returns the nodes that are integer macros, which account for all that is inside them. */
  private Set<Node> findValues(Node root, Roles roles, Macros macros, IntegerMacros integers) {
    ListMultimap<Place, Node> inUses = ArrayListMultimap.create();
    Set<Place> starts = new LinkedHashSet<>();
    // Uses may also stand where libclang shows no node, as in an attribute. The range of any other
    // declaration may hold those before it, as that of b does in "double a[N], b[M]".
    boolean exhaustive = root.isFunction() || roles.of(root) == Role.CONSTANT;
    if (exhaustive) {
      for (Macros.Use use : macros.usesIn(root.start().place().file(), macros.range(root))) {
        starts.add(new Place(use.file(), use.range().start()));
      }
    }
    for (Node node : roles.nodes()) {
      if (node.isExpression()) {
        Place place =
            node.is(CXCursor_MemberRefExpr) ? node.location().place() : node.start().place();
        if (macros.useAt(place).isPresent()) {
          inUses.put(place, node);
          starts.add(place);
        } else if (node.start().inMacro() && integers.isMacrosLiteral(node)) {
          values.add(
              new Value(place.file(), macros.range(node), IntegerMacros.Found.UNKNOWN, false));
        }
      }
    }
    Set<Node> accounted = new HashSet<>();
    for (Place start : starts) {
      Macros.Use use = macros.useAt(start).orElseThrow();
      for (IntegerMacros.Found macro : integers.in(use, inUses.get(start))) {
        List<Node> nodes = macro.nodes().isEmpty() ? inUses.get(start) : macro.nodes();
        accounted.addAll(macro.nodes());
        boolean allShown = macro.replaceable() || (macro.nodes().isEmpty() && !nodes.isEmpty());
        if ((exhaustive && !allShown) || !allHave(nodes, Role.UNSEEN, roles)) {
          values.add(
              new Value(
                  use.file(),
                  use.range(),
                  macro,
                  macro.replaceable() && allHave(nodes, Role.EXECUTED, roles)));
        }
      }
    }
    return accounted;
  }

  private static boolean allHave(List<Node> nodes, Role role, Roles roles) {
    return nodes.stream().allMatch(node -> roles.of(node) == role);
  }

  private void findLinks(Node node, Role role, boolean whole) {
    if (node.is(CXCursor_TypeRef) || node.is(CXCursor_TemplateRef)) {
      node.referenced().ifPresent(type -> link(node, type, whole, role));
    }
    if (!node.isExpression() || role == Role.UNSEEN) {
      return;
    }
    if (node.is(CXCursor_DeclRefExpr)
        || node.is(CXCursor_MemberRefExpr)
        || node.is(CXCursor_CallExpr)) {
      node.referenced().ifPresent(declaration -> linkName(node, declaration, role, whole));
    }
    // Any value that leads to a struct may be indexed, copied or selected from.
    List<CXType> layers = Types.layers(node.type());
    CXType innermost = layers.get(layers.size() - 1);
    if (innermost.kind() == CXType_Record) {
      node.declarationOf(innermost).ifPresent(struct -> link(node, struct, true, role));
    }
  }

  private void linkName(Node name, Node declaration, Role role, boolean whole) {
    if (declaration.is(CXCursor_FieldDecl)) {
      declaration.owner().ifPresent(struct -> link(name, struct, true, role));
    }
    // What an automatic variable adds to the code is in the scan of its own function.
    if (whole || !declaration.isVariable() || declaration.hasStaticStorage()) {
      link(name, declaration, whole, role);
    }
  }

  private void link(Node from, Node declaration, boolean whole, Role role) {
    if (!declaration.isInSystemHeader()) {
      links.add(new Link(from, declaration, whole, role));
    }
  }

  /** The difference of two pointers to arrays is divided by the size of one. */
  private static boolean subtractsRows(Node node) {
    return node.is(CXCursor_BinaryOperator)
        && node.binaryOperator() == CXBinaryOperator_Sub
        && Types.layers(node.last().type()).stream().skip(1).anyMatch(Types::isArray);
  }

  /** An array that doesn't decay gives its extent to a range-based loop or a template. */
  private static boolean keepsExtent(Node node) {
    return node.isExpression()
        && Types.isArray(node.type())
        && !node.parentIs(CXCursor_UnexposedExpr)
        && !node.parentIs(CXCursor_ParenExpr)
        && !isParameter(node.unconverted());
  }

  /** libclang shows a parameter with the array type that it is declared with. */
  private static boolean isParameter(Node node) {
    return node.referenced()
        .filter(declaration -> declaration.is(CXCursor_ParmDecl))
        .filter(declaration -> Types.isArray(declaration.type()))
        .isPresent();
  }
}
