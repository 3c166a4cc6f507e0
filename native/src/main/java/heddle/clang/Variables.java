package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.llvm.clang.CXType;

/** Gives each variable one record, whichever of its declarations it is reached through. */
final class Variables {
  private final TranslationUnit unit;
  private final Types types;
  private final Map<Long, Variable> byDeclaration = new HashMap<>();
  private final Map<String, Variable> globals = new LinkedHashMap<>();
  private final Set<String> asmLabels = new LinkedHashSet<>();

  Variables(TranslationUnit unit, Types types) {
    this.unit = unit;
    this.types = types;
  }

  /** The variable that a node declares. */
  Variable declaredBy(Node declaration) {
    Variable known = byDeclaration.get(declaration.identity());
    if (known != null) {
      return known;
    }
    Node first = declaration.firstDeclaration();
    Variable variable =
        byDeclaration.computeIfAbsent(first.identity(), unused -> convert(first, declaration));
    byDeclaration.put(declaration.identity(), variable);
    if (variable.storage() == Variable.Storage.GLOBAL && !Functions.isInTemplate(declaration)) {
      String linkerName = Libclang.take(clang_Cursor_getMangling(declaration.cursor()));
      globals.putIfAbsent(linkerName, variable);
      if (declaration.hasAttribute(CXCursor_AsmLabelAttr)) {
        asmLabels.add(linkerName);
      }
    }
    return variable;
  }

  /** The variable that a node names, if it is a name. */
  Optional<Variable> namedBy(Node node) {
    return node.is(CXCursor_DeclRefExpr)
            || node.is(CXCursor_MemberRefExpr)
            || node.is(CXCursor_VariableRef)
        ? node.referenced().filter(Node::isVariable).map(this::declaredBy)
        : Optional.empty();
  }

  /** All the variables named in some trees, in order. */
  ImmutableSet<Variable> namedIn(Node... trees) {
    ImmutableSet.Builder<Variable> named = ImmutableSet.builder();
    for (Node tree : trees) {
      tree.subtree().forEach(node -> namedBy(node).ifPresent(named::add));
    }
    return named.build();
  }

  /** The variables outside functions that were met, by linker name. */
  ImmutableMap<String, Variable> globals() {
    return ImmutableMap.copyOf(globals);
  }

  ImmutableSet<String> asmLabels() {
    return ImmutableSet.copyOf(asmLabels);
  }

  private Variable convert(Node first, Node declaration) {
    // A later declaration may give the length of an array.
    CXType complete = declaration.definition().type();
    CType type = first.is(CXCursor_ParmDecl) ? types.ofParameter(complete) : types.of(complete);
    Place place = first.location().place();
    return new Variable(
        byDeclaration.size(),
        first.name(),
        type,
        storage(first),
        unit.isMain(place) ? place.offset() : -1);
  }

  private static Variable.Storage storage(Node declaration) {
    if (!declaration.hasStaticStorage()) {
      return Variable.Storage.AUTOMATIC;
    }
    return clang_Cursor_hasVarDeclExternalStorage(declaration.cursor()) != 1
            && declaration.owner().filter(Node::isFunction).isPresent()
        ? Variable.Storage.STATIC_LOCAL
        : Variable.Storage.GLOBAL;
  }
}
