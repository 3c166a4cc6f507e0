package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_CallExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_DeclRefExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_MemberRefExpr;
import static org.bytedeco.llvm.global.clang.clang_isDeclaration;

import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the instances of the main file's templates. libclang lists none, so they are reached
 * through the names in the user's ordinary functions and variables, in other instances, and in the
 * unit's appendix. A constructor, an overload or a private member that none of them names is
 * missed.
 */
final class Instances {
  private static final int MAX_INSTANCES = 256;
  private static final int MAX_GO_BETWEENS = 4096;

  private final Map<Node.Bound, Node> templatesByBody = new HashMap<>();
  private final Map<Node, Set<Node>> named = new HashMap<>();
  private final Map<Node, Instance> found = new LinkedHashMap<>();
  private final Set<Node> goBetweens = new HashSet<>();

  /** {@code users} are the main file's functions and instances whose code leads to it. */
  record Instance(Node node, Node template, List<Node> users) {}

  Instances(Iterable<Node> topLevel, Functions functions) {
    for (Node function : functions.definitions()) {
      if (!function.isInside(Node::isFunction)
          && !function.isExpression()
          && functions.isTemplated(function)) {
        templatesByBody.put(function.last().start(), function);
      }
    }
    if (!templatesByBody.isEmpty()) {
      List<Node> roots = new ArrayList<>();
      topLevel.forEach(node -> addRoots(node, roots));
      Traverser<Node> traverser = Traverser.forGraph(this::namedIn);
      for (Node user : traverser.breadthFirst(roots)) {
        if (user.isInMainFile()) {
          for (Node reached : traverser.breadthFirst(namedIn(user))) {
            found.computeIfPresent(reached, (node, instance) -> usedBy(instance, user));
          }
        }
      }
    }
  }

  private static void addRoots(Node node, List<Node> roots) {
    if (clang_isDeclaration(node.kind()) == 0 || Functions.isInTemplate(node)) {
      return;
    }
    if (node.isFunction() || node.isVariable()) {
      roots.add(node);
    } else {
      node.children().forEach(child -> addRoots(child, roots));
    }
  }

  private static Instance usedBy(Instance instance, Node user) {
    instance.users().add(user);
    return instance;
  }

  List<Instance> list() {
    return List.copyOf(found.values());
  }

  private Set<Node> namedIn(Node function) {
    return named.computeIfAbsent(function, this::search);
  }

  private Set<Node> search(Node function) {
    Set<Node> instances = new LinkedHashSet<>();
    for (Node node : function.subtree()) {
      if (node.is(CXCursor_CallExpr)
          || node.is(CXCursor_DeclRefExpr)
          || node.is(CXCursor_MemberRefExpr)) {
        node.referenced()
            .filter(callee -> callee.isFunction() && !Functions.isInTemplate(callee))
            .map(Node::definition)
            .filter(callee -> !callee.isInSystemHeader() && callee.isDefinition() && admit(callee))
            .ifPresent(instances::add);
      }
    }
    return instances;
  }

  private boolean admit(Node callee) {
    if (!callee.isInMainFile()) {
      if (goBetweens.size() < MAX_GO_BETWEENS && !callee.pattern().equals(callee)) {
        goBetweens.add(callee);
      }
      return goBetweens.contains(callee);
    }
    Node template = templatesByBody.get(callee.last().start());
    if (template != null && found.size() < MAX_INSTANCES) {
      found.computeIfAbsent(callee, node -> new Instance(node, template, new ArrayList<>()));
    }
    return found.containsKey(callee);
  }
}
