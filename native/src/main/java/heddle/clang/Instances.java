package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the instances of the main file's templates. libclang lists none, so they are reached
 * through the names in ordinary functions and in other instances. Those that only a header's code
 * or an explicit instantiation asks for are missed.
 */
final class Instances {
  private static final int MAX_INSTANCES = 256;

  private final Map<Node.Bound, Node> templatesByBody = new HashMap<>();
  private final Map<Node, Set<Node>> named = new HashMap<>();
  private final Map<Node, Instance> found = new LinkedHashMap<>();

  /** {@code users} are the functions and instances whose code leads to it. */
  record Instance(Node node, Node template, List<Node> users) {}

  Instances(Functions functions) {
    List<Node> roots = new ArrayList<>();
    for (Node function : functions.definitions()) {
      if (!function.isInside(Node::isFunction)) {
        if (!functions.isTemplated(function)) {
          roots.add(function);
        } else if (!function.isExpression()) {
          templatesByBody.put(function.last().start(), function);
        }
      }
    }
    if (!templatesByBody.isEmpty()) {
      Traverser<Node> traverser = Traverser.forGraph(this::namedIn);
      for (Node user : traverser.breadthFirst(roots)) {
        for (Node reached : traverser.breadthFirst(namedIn(user))) {
          found.computeIfPresent(reached, (node, instance) -> usedBy(instance, user));
        }
      }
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
            .filter(callee -> callee.isInMainFile() && callee.isDefinition() && admit(callee))
            .ifPresent(instances::add);
      }
    }
    return instances;
  }

  private boolean admit(Node callee) {
    Node template = templatesByBody.get(callee.last().start());
    if (template != null && found.size() < MAX_INSTANCES) {
      found.computeIfAbsent(callee, node -> new Instance(node, template, new ArrayList<>()));
    }
    return found.containsKey(callee);
  }
}
