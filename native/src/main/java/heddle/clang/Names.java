package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the user's declarations say about names: which may be hidden, and which are called unseen.
 */
final class Names {
  private final Set<String> inner = new HashSet<>();
  private final List<Node> calledImplicitly = new ArrayList<>();

  Names(List<Node> topLevel, boolean cpp) {
    for (Node node : topLevel) {
      if (clang_isDeclaration(node.kind()) != 0
          && (cpp || (node.isFunction() && node.isInMainFile()))) {
        visit(node);
      }
    }
  }

  private void visit(Node node) {
    if (clang_isDeclaration(node.kind()) != 0 && node.parent().isPresent()) {
      if (node.isInSystemHeader()) {
        return;
      }
      if (!isAtFileLevel(node)) {
        inner.add(node.name());
      }
    }
    if (node.isFunction() && !node.isInMainFile()) {
      if (needsNoCall(node)) {
        calledImplicitly.add(node);
      }
      return;
    }
    node.children().forEach(this::visit);
  }

  private static boolean needsNoCall(Node function) {
    String name = function.name();
    return function.is(CXCursor_Constructor)
        || function.is(CXCursor_Destructor)
        || name.startsWith("operator")
        || List.of("begin", "end", "size", "data", "get", "swap").contains(name);
  }

  /** Whether the plain name of a declaration means it in every function that follows it. */
  boolean isNeverHidden(Node declaration) {
    return isAtFileLevel(declaration) && !inner.contains(declaration.name());
  }

  private static boolean isAtFileLevel(Node declaration) {
    Optional<Node> owner = declaration.owner();
    return owner.isEmpty()
        || ((owner.get().is(CXCursor_LinkageSpec)
                || (owner.get().is(CXCursor_EnumDecl)
                    && clang_EnumDecl_isScoped(owner.get().cursor()) == 0))
            && isAtFileLevel(owner.get()));
  }

  /** The functions in the user's headers that C++ or its library may call with no call in sight. */
  List<Node> calledImplicitly() {
    return calledImplicitly;
  }
}
