package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_CXXForRangeStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_ClassTemplate;
import static org.bytedeco.llvm.global.clang.CXCursor_ClassTemplatePartialSpecialization;
import static org.bytedeco.llvm.global.clang.CXCursor_Constructor;
import static org.bytedeco.llvm.global.clang.CXCursor_Destructor;
import static org.bytedeco.llvm.global.clang.CXCursor_FunctionTemplate;
import static org.bytedeco.llvm.global.clang.CXCursor_LambdaExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_LinkageSpec;
import static org.bytedeco.llvm.global.clang.CXCursor_Namespace;
import static org.bytedeco.llvm.global.clang.CXCursor_NonTypeTemplateParameter;
import static org.bytedeco.llvm.global.clang.CXCursor_ParmDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_TemplateTemplateParameter;
import static org.bytedeco.llvm.global.clang.CXCursor_TemplateTypeParameter;
import static org.bytedeco.llvm.global.clang.CXCursor_UnexposedDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_VarDecl;
import static org.bytedeco.llvm.global.clang.CXType_Record;
import static org.bytedeco.llvm.global.clang.clang_CXXMethod_isStatic;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getCXXManglings;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getMangling;
import static org.bytedeco.llvm.global.clang.clang_disposeStringSet;
import static org.bytedeco.llvm.global.clang.clang_getTypeSpelling;
import static org.bytedeco.llvm.global.clang.clang_isDeclaration;

import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.llvm.clang.CXStringSet;
import org.bytedeco.llvm.clang.CXType;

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

  static boolean isScope(Node node) {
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
    if (hasSelf(function)) {
      ownClass(function).ifPresent(owner -> locals.add(variables.self(function, owner)));
    }
    collectLocals(function, function, locals);
    return locals.stream().distinct().toList();
  }

  private boolean hasSelf(Node function) {
    return cpp && clang_CXXMethod_isStatic(function.cursor()) == 0;
  }

  /** The class that a function is a member of, or a lambda's closure. A template has neither. */
  static Optional<CXType> ownClass(Node function) {
    if (isInTemplate(function) || function.isInside(Functions::isInTemplate)) {
      return Optional.empty();
    }
    return (function.isExpression() ? Optional.of(function) : function.owner())
        .map(Node::type)
        .filter(type -> type.kind() == CXType_Record && Types.size(type) > 0);
  }

  /** The class of the member function that a lambda is written in. */
  static Optional<CXType> enclosingClass(Node lambda) {
    return lambda
        .function()
        .flatMap(outer -> outer.isExpression() ? enclosingClass(outer) : ownClass(outer));
  }

  private void collectLocals(Node parent, Node function, List<Variable> locals) {
    for (Node child : parent.children()) {
      if (child.is(CXCursor_VarDecl) || (child.is(CXCursor_ParmDecl) && parent.equals(function))) {
        locals.add(variables.declaredBy(child));
      }
      if (child.is(CXCursor_CXXForRangeStmt)) {
        locals.addAll(variables.hiddenIn(child));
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
    if (function.isExpression()) {
      // Lambdas from one macro share a place, and a variable template is an unexposed declaration.
      return !function.is(CXCursor_LambdaExpr)
          || function.start().inMacro()
          || function.children().stream().anyMatch(Functions::isTemplateParameter)
          || isTemplated(function)
          || isInConstexpr(function)
          || function.isInside(outer -> outer.is(CXCursor_UnexposedDecl))
          || function.function().filter(this::isGeneric).isPresent();
    }
    return function.isInside(Node::isExpression) || isTemplated(function) || isConstexpr(function);
  }

  private static boolean isTemplateParameter(Node node) {
    if (node.is(CXCursor_ParmDecl)) {
      String type = Libclang.take(clang_getTypeSpelling(node.type()));
      return type.contains("type-parameter-") || type.contains("auto");
    }
    return node.is(CXCursor_TemplateTypeParameter)
        || node.is(CXCursor_NonTypeTemplateParameter)
        || node.is(CXCursor_TemplateTemplateParameter);
  }

  /** Whether a function, or one around it, is declared {@code constexpr} or {@code consteval}. */
  boolean isInConstexpr(Node function) {
    int start = function.start().offset();
    boolean own =
        function.isExpression()
            ? macros
                .expanded(new Range(start, Math.max(start, function.last().start().offset())))
                .stream()
                .anyMatch(token -> token.is("constexpr") || token.is("consteval"))
            : isConstexpr(function);
    return own || function.function().filter(this::isInConstexpr).isPresent();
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
    return manglings(function);
  }

  static List<String> manglings(Node function) {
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
