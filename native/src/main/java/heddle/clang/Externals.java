package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_CallExpr;
import static org.bytedeco.llvm.global.clang.CXType_Record;
import static org.bytedeco.llvm.global.clang.clang_Cursor_isInlineNamespace;

import com.google.common.collect.ImmutableMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Names the members that a file calls and doesn't define, which debug information leaves out. */
final class Externals {
  private final Set<Node> seen = new HashSet<>();
  private final Map<String, String> names = new LinkedHashMap<>();

  /** Adds those that a function calls. It must be no template. */
  void addCalledBy(Node function) {
    for (Node node : function.subtree()) {
      if (node.is(CXCursor_CallExpr)) {
        node.referenced().filter(seen::add).filter(Externals::isExternal).ifPresent(this::add);
      }
    }
  }

  private static boolean isExternal(Node callee) {
    return callee.isFunction()
        && callee
            .owner()
            .filter(owner -> owner.type().kind() == CXType_Record && Types.size(owner.type()) > 0)
            .isPresent()
        && !Functions.isInTemplate(callee)
        && !callee.definition().isDefinition();
  }

  private void add(Node member) {
    String name = Functions.name(member);
    for (Node owner = member.owner().orElse(null);
        owner != null;
        owner = owner.owner().orElse(null)) {
      boolean shown =
          TypeNames.isIdentifier(owner.name())
              && clang_Cursor_isInlineNamespace(owner.cursor()) == 0;
      name = shown ? owner.name() + "::" + name : name;
    }
    for (String linkerName : Functions.manglings(member)) {
      names.put(linkerName, name);
    }
  }

  /** The qualified names, by linker name. */
  ImmutableMap<String, String> names() {
    return ImmutableMap.copyOf(names);
  }
}
