package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_AsmLabelAttr;
import static org.bytedeco.llvm.global.clang.CXCursor_CXXThisExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_DeclRefExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_LinkageSpec;
import static org.bytedeco.llvm.global.clang.CXCursor_MemberRefExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_Namespace;
import static org.bytedeco.llvm.global.clang.CXCursor_ParmDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_VarDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_VariableRef;
import static org.bytedeco.llvm.global.clang.CXType_Enum;
import static org.bytedeco.llvm.global.clang.CX_SC_Register;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getMangling;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getStorageClass;
import static org.bytedeco.llvm.global.clang.clang_Cursor_hasVarDeclExternalStorage;
import static org.bytedeco.llvm.global.clang.clang_Cursor_isAnonymous;
import static org.bytedeco.llvm.global.clang.clang_isCursorDefinition;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.llvm.clang.CXType;

/** Gives each variable one record, whichever of its declarations it is reached through. */
final class Variables {
  private static final String BEGIN = "__begin";
  private static final String RANGE = "__range";

  private final TranslationUnit unit;
  private final Types types;
  private final boolean cpp;
  private final Map<Long, Variable> byDeclaration = new HashMap<>();
  private final Map<String, Variable> globals = new LinkedHashMap<>();
  private final Set<String> asmLabels = new LinkedHashSet<>();
  private final Map<Node, Variable> selves = new HashMap<>();
  private final Map<Node, List<Variable>> hidden = new HashMap<>();
  private int nextId;

  Variables(TranslationUnit unit, Types types, boolean cpp) {
    this.cpp = cpp;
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
      Node function = selves.isEmpty() ? null : tree.function().orElse(null);
      Variable self = function == null ? null : selves.get(function);
      for (Node node : tree.subtree()) {
        namedBy(node).ifPresent(named::add);
        if (function != null && self != null && needsSelf(node, function)) {
          named.add(self);
        }
      }
    }
    return named.build();
  }

  private boolean needsSelf(Node node, Node function) {
    if (node.is(CXCursor_CXXThisExpr)) {
      return true;
    }
    // libclang leaves an implicit this out.
    if (node.is(CXCursor_MemberRefExpr)) {
      return node.children().stream().noneMatch(Node::isExpression);
    }
    return function.isExpression()
        && namedBy(node)
            .filter(variable -> variable.storage() == Variable.Storage.AUTOMATIC)
            .filter(variable -> variable.offset() < function.last().start().offset())
            .filter(
                variable ->
                    function.children().stream()
                        .noneMatch(
                            each ->
                                each.is(CXCursor_ParmDecl) && declaredBy(each).equals(variable)))
            .isPresent();
  }

  /** The {@code this} of a member function, or the pointer to a lambda's closure. */
  Variable self(Node function, CXType owner) {
    return selves.computeIfAbsent(
        function,
        unused ->
            new Variable(
                nextId++,
                "this",
                types.pointerTo(owner),
                Variable.Storage.AUTOMATIC,
                function.start().offset(),
                function.isExpression()));
  }

  /** The range, the iterator and the end of a range-based loop, or none if libclang shows none. */
  List<Variable> hiddenIn(Node loop) {
    return hidden.computeIfAbsent(loop, this::findHidden);
  }

  private List<Variable> findHidden(Node loop) {
    Node begin = hiddenName(loop.child(0), BEGIN).orElse(null);
    Node range = begin == null ? null : hiddenName(begin, RANGE).orElse(null);
    if (begin == null || range == null || loop.children().size() != 3) {
      return List.of();
    }
    Variable iterator = declaredBy(begin);
    // No name leads to the end, which in other ranges may have a type of its own.
    CType type = Types.isSequence(loop.child(1).type()) ? iterator.type() : new CType.Other(-1);
    String name = "__end" + iterator.name().substring(BEGIN.length());
    return List.of(
        declaredBy(range),
        iterator,
        new Variable(nextId++, name, type, iterator.storage(), iterator.offset(), true));
  }

  private static Optional<Node> hiddenName(Node tree, String prefix) {
    return Streams.stream(tree.subtree())
        .filter(node -> node.is(CXCursor_DeclRefExpr) && node.name().startsWith(prefix))
        .findFirst()
        .flatMap(Node::referenced);
  }

  /** Ties the static variables of an instance to their linker names, as all share one place. */
  void linkStatics(Node instance) {
    for (Node node : instance.subtree()) {
      if (node.is(CXCursor_VarDecl) && node.hasStaticStorage() && !Functions.isInTemplate(node)) {
        globals.putIfAbsent(
            Libclang.take(clang_Cursor_getMangling(node.cursor())), declaredBy(node));
      }
    }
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
    Optional<CXType> iterator = Library.wrappedPointer(complete);
    String name = first.name();
    Place place = first.location().place();
    Optional<String> scope =
        cpp && storage(first) == Variable.Storage.GLOBAL ? scopeOf(first) : Optional.of("");
    return new Variable(
        nextId++,
        scope.orElse("") + name,
        iterator.map(types::of).orElse(type),
        storage(first),
        unit.isMain(place) ? place.offset() : -1,
        iterator.isPresent()
            || name.startsWith(BEGIN)
            || name.startsWith(RANGE)
            || scope.isEmpty()
            || (cpp && complete.kind() == CXType_Enum),
        clang_Cursor_getStorageClass(first.cursor()) == CX_SC_Register,
        isDefined(first) || isDefined(declaration));
  }

  /** libclang gives no definition for a tentative one, such as C's {@code int n;}. */
  private static boolean isDefined(Node variable) {
    return clang_isCursorDefinition(variable.definition().cursor()) != 0
        || (clang_Cursor_hasVarDeclExternalStorage(variable.cursor()) != 1
            && variable.owner().isEmpty());
  }

  /** The qualifier that nothing can hide, such as {@code ::grid::}. A class's member has none. */
  private static Optional<String> scopeOf(Node declaration) {
    Node owner = declaration.owner().orElse(null);
    if (owner == null) {
      return Optional.of("::");
    }
    if (owner.is(CXCursor_Namespace)) {
      String name = clang_Cursor_isAnonymous(owner.cursor()) != 0 ? "" : owner.name() + "::";
      return scopeOf(owner).map(outer -> outer + name);
    }
    return owner.is(CXCursor_LinkageSpec) ? scopeOf(owner) : Optional.empty();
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
