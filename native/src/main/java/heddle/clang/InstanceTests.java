package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_FriendDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_FunctionDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_FunctionTemplate;
import static org.bytedeco.llvm.global.clang.CXTemplateArgumentKind_Type;
import static org.bytedeco.llvm.global.clang.CXType_Bool;
import static org.bytedeco.llvm.global.clang.CXType_Enum;
import static org.bytedeco.llvm.global.clang.CXType_Record;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getNumTemplateArguments;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getTemplateArgumentKind;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getTemplateArgumentType;
import static org.bytedeco.llvm.global.clang.clang_Type_getNumTemplateArguments;
import static org.bytedeco.llvm.global.clang.clang_getCanonicalType;
import static org.bytedeco.llvm.global.clang.clang_getTypeSpelling;
import static org.bytedeco.llvm.global.clang.clang_isDeclaration;

import heddle.syntax.Expression;
import heddle.syntax.Identity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXType;

/**
 * Writes the tests that hold in one instance of a template and in no other.
 *
 * <p>A function's own parameters are compared one by one. Its class is compared as a whole, by the
 * name that a class has inside itself, which also serves partial specializations, packs and members
 * that are defined outside.
 */
final class InstanceTests {
  private final TypeNames names;
  private final Macros macros;

  InstanceTests(TypeNames names, Macros macros) {
    this.names = names;
    this.macros = macros;
  }

  Identity of(Node instance, Node template) {
    if (instance.identity() == template.identity()) {
      // An explicit specialization has its text to itself.
      return Identity.PLAIN;
    }
    if (!macros.isEverDefined("__cpp_constexpr")) {
      return Identity.lacking("it is in a template, and to single out an instance takes C++11");
    }
    if (template.isInside(outer -> outer.is(CXCursor_FriendDecl))) {
      return Identity.lacking("it is in a friend, whose instances no test can tell apart");
    }
    List<Expression> tests = new ArrayList<>();
    Node owner = enclosingInstance(instance).orElse(null);
    if (owner != null) {
      Optional<Expression> test = ofClass(owner, template);
      if (test.isEmpty()) {
        return unnameable(Libclang.take(clang_getTypeSpelling(owner.type())));
      }
      tests.add(test.get());
    }
    List<Node> parameters = ownParameters(template);
    // libclang gives the arguments of a member too, but only if it is called a plain function.
    CXCursor arguments = new CXCursor().put(instance.cursor());
    arguments.kind(CXCursor_FunctionDecl);
    if (parameters.size() != Math.max(0, clang_Cursor_getNumTemplateArguments(arguments))) {
      return unnameable("auto");
    }
    for (int i = 0; i < parameters.size(); i++) {
      Node parameter = parameters.get(i);
      // The body can't depend on a parameter that has no name, such as that of an enable_if.
      if (!parameter.name().isEmpty()) {
        Optional<Expression> test = ofParameter(arguments, i, parameter, template);
        if (test.isEmpty()) {
          return unnameable(parameter.name());
        }
        tests.add(test.get());
      }
    }
    return tests.isEmpty()
        ? Identity.lacking("it is in a template that has no named parameter")
        : new Identity(List.copyOf(tests), List.of(), List.of(), "");
  }

  private static Identity unnameable(String what) {
    return Identity.lacking(
        "it is in a template, where no test can name what `" + what + "` stands for");
  }

  /** A definition outside its class lists the parameters of the class after its own. */
  private static List<Node> ownParameters(Node template) {
    return template.is(CXCursor_FunctionTemplate)
        ? TypeNames.parametersOf(template).stream()
            .limit(TypeNames.parametersOf(template.firstDeclaration()).size())
            .toList()
        : List.of();
  }

  private static Optional<Node> enclosingInstance(Node member) {
    return member
        .owner()
        .filter(owner -> owner.type().kind() == CXType_Record)
        .flatMap(
            owner ->
                clang_Type_getNumTemplateArguments(owner.type()) >= 0
                    ? Optional.of(owner)
                    : enclosingInstance(owner));
  }

  private Optional<Expression> ofClass(Node owner, Node template) {
    String name = owner.name();
    Predicate<Node> hides =
        node ->
            clang_isDeclaration(node.kind()) != 0
                && !node.equals(template)
                && node.name().equals(name);
    boolean nested = template.owner().filter(inner -> !inner.name().equals(name)).isPresent();
    if (template.holds(hides)
        || (nested && template.owner().orElseThrow().children().stream().anyMatch(hides))) {
      return Optional.empty();
    }
    return names.of(owner.type(), template.start().offset()).map(type -> isSame(name, type));
  }

  private Optional<Expression> ofParameter(
      CXCursor cursor, int index, Node parameter, Node template) {
    String name = parameter.name();
    if (!TypeNames.isIdentifier(name)) {
      return Optional.empty();
    }
    if (clang_Cursor_getTemplateArgumentKind(cursor, index) == CXTemplateArgumentKind_Type) {
      CXType type = clang_getCanonicalType(clang_Cursor_getTemplateArgumentType(cursor, index));
      return names.of(type, template.start().offset()).map(text -> isSame(name, text));
    }
    Expression self = Expression.of(name);
    return TypeNames.valueOf(cursor, index, parameter)
        .map(
            value ->
                switch (parameter.type().kind()) {
                  case CXType_Bool -> value != 0 ? self : new Expression.Prefix("!", self);
                  case CXType_Enum -> equal(new Expression.Prefix("(long long)", self), value);
                  default -> equal(self, value);
                });
  }

  private static Expression equal(Expression left, long value) {
    return new Expression.Binary(left, "==", Expression.of(value));
  }

  private static Expression isSame(String name, String type) {
    return new Expression.Call("__is_same", List.of(Expression.of(name), Expression.of(type)));
  }
}
