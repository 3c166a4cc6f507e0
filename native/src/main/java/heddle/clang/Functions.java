package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.llvm.clang.CXStringSet;

/** Finds the functions that the main file defines, and the variables outside them. */
final class Functions {
  private final Macros macros;
  private final Variables variables;
  private final boolean cpp;
  private final List<Node> definitions = new ArrayList<>();
  private final Set<Node.Bound> seen = new HashSet<>();

  Functions(List<Node> topLevel, Macros macros, Variables variables, boolean cpp) {
    this.macros = macros;
    this.variables = variables;
    this.cpp = cpp;
    topLevel.stream().filter(node -> clang_isDeclaration(node.kind()) != 0).forEach(this::visit);
  }

  private void visit(Node node) {
    if (node.is(CXCursor_VarDecl) && node.hasStaticStorage()) {
      variables.declaredBy(node);
    }
    boolean declaration = !node.isExpression() && !node.isStatement();
    if (declaration && !node.isInMainFile() && !isScope(node)) {
      return;
    }
    // libclang shows a class again under each declaration that it is spelled in.
    if (node.isDefinition() && node.isInMainFile() && seen.add(node.last().start())) {
      definitions.add(node);
    }
    // Only C++ has functions inside functions, classes and initializers.
    if (cpp) {
      node.children().forEach(this::visit);
    }
  }

  private static boolean isScope(Node node) {
    return node.is(CXCursor_Namespace) || node.is(CXCursor_LinkageSpec);
  }

  /** The definitions in the main file, in order. */
  List<Node> definitions() {
    return definitions;
  }

  static String name(Node function) {
    return function.isExpression() ? "operator()" : withoutTemplateArguments(function.name());
  }

  static String withoutTemplateArguments(String name) {
    int open = name.indexOf('<');
    if (name.startsWith("operator()")) {
      return "operator()";
    }
    return open < 0 || name.startsWith("operator") ? name : name.substring(0, open);
  }

  /** The parameters and the variables inside, without those of lambdas and local classes. */
  List<Variable> locals(Node function) {
    List<Variable> locals = new ArrayList<>();
    collectLocals(function, function, locals);
    return locals.stream().distinct().toList();
  }

  private void collectLocals(Node parent, Node function, List<Variable> locals) {
    for (Node child : parent.children()) {
      if (child.is(CXCursor_VarDecl) || (child.is(CXCursor_ParmDecl) && parent.equals(function))) {
        locals.add(variables.declaredBy(child));
      }
      if (!child.isFunction()) {
        collectLocals(child, function, locals);
      }
    }
  }

  /** Whether the text is compiled once for each instance, or not at all. */
  boolean isTemplated(Node function) {
    return isInTemplate(function)
        || function.isInside(Functions::isInTemplate)
        || (cpp && hasSpecifier(function, "template"));
  }

  boolean isConstexpr(Node declaration) {
    return hasSpecifier(declaration, "constexpr") || hasSpecifier(declaration, "consteval");
  }

  boolean isGeneric(Node function) {
    return function.isExpression()
        || function.isInside(Node::isExpression)
        || isTemplated(function)
        || isConstexpr(function);
  }

  private boolean hasSpecifier(Node declaration, String keyword) {
    return declaration.isInMainFile()
        && macros.specifiers(declaration).stream().anyMatch(token -> token.is(keyword));
  }

  static boolean isInTemplate(Node declaration) {
    for (Optional<Node> at = Optional.of(declaration); at.isPresent(); at = at.get().owner()) {
      if (at.get().is(CXCursor_FunctionTemplate)
          || at.get().is(CXCursor_ClassTemplate)
          || at.get().is(CXCursor_ClassTemplatePartialSpecialization)) {
        return true;
      }
    }
    return false;
  }

  /** The linker names of a definition. A lambda or a template has none. */
  List<String> linkerNames(Node function) {
    if (function.isExpression() || function.isInside(Node::isExpression) || isTemplated(function)) {
      return List.of();
    }
    if (!function.is(CXCursor_Constructor) && !function.is(CXCursor_Destructor)) {
      return List.of(Libclang.take(clang_Cursor_getMangling(function.cursor())));
    }
    CXStringSet set = clang_Cursor_getCXXManglings(function.cursor());
    List<String> names = new ArrayList<>();
    for (int i = 0; i < set.Count(); i++) {
      names.add(Libclang.text(set.Strings().position(i)));
    }
    clang_disposeStringSet(set);
    return List.copyOf(names);
  }
}
