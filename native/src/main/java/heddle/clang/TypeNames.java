package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_ClassDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_ClassTemplate;
import static org.bytedeco.llvm.global.clang.CXCursor_ClassTemplatePartialSpecialization;
import static org.bytedeco.llvm.global.clang.CXCursor_EnumDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_LinkageSpec;
import static org.bytedeco.llvm.global.clang.CXCursor_NonTypeTemplateParameter;
import static org.bytedeco.llvm.global.clang.CXCursor_StructDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_TemplateTemplateParameter;
import static org.bytedeco.llvm.global.clang.CXCursor_TemplateTypeParameter;
import static org.bytedeco.llvm.global.clang.CXCursor_UnionDecl;
import static org.bytedeco.llvm.global.clang.CXTemplateArgumentKind_Integral;
import static org.bytedeco.llvm.global.clang.CXType_Bool;
import static org.bytedeco.llvm.global.clang.CXType_ConstantArray;
import static org.bytedeco.llvm.global.clang.CXType_Enum;
import static org.bytedeco.llvm.global.clang.CXType_Int128;
import static org.bytedeco.llvm.global.clang.CXType_Invalid;
import static org.bytedeco.llvm.global.clang.CXType_LValueReference;
import static org.bytedeco.llvm.global.clang.CXType_LongDouble;
import static org.bytedeco.llvm.global.clang.CXType_Pointer;
import static org.bytedeco.llvm.global.clang.CXType_RValueReference;
import static org.bytedeco.llvm.global.clang.CXType_Record;
import static org.bytedeco.llvm.global.clang.CXType_UInt128;
import static org.bytedeco.llvm.global.clang.CXType_Void;
import static org.bytedeco.llvm.global.clang.CX_CXXPrivate;
import static org.bytedeco.llvm.global.clang.CX_CXXProtected;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getTemplateArgumentKind;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getTemplateArgumentUnsignedValue;
import static org.bytedeco.llvm.global.clang.clang_Cursor_getTemplateArgumentValue;
import static org.bytedeco.llvm.global.clang.clang_Cursor_isAnonymous;
import static org.bytedeco.llvm.global.clang.clang_Cursor_isInlineNamespace;
import static org.bytedeco.llvm.global.clang.clang_Type_getNumTemplateArguments;
import static org.bytedeco.llvm.global.clang.clang_Type_getTemplateArgumentAsType;
import static org.bytedeco.llvm.global.clang.clang_getArrayElementType;
import static org.bytedeco.llvm.global.clang.clang_getArraySize;
import static org.bytedeco.llvm.global.clang.clang_getCXXAccessSpecifier;
import static org.bytedeco.llvm.global.clang.clang_getCanonicalType;
import static org.bytedeco.llvm.global.clang.clang_getPointeeType;
import static org.bytedeco.llvm.global.clang.clang_getTypeDeclaration;
import static org.bytedeco.llvm.global.clang.clang_getTypeSpelling;
import static org.bytedeco.llvm.global.clang.clang_isConstQualifiedType;
import static org.bytedeco.llvm.global.clang.clang_isRestrictQualifiedType;
import static org.bytedeco.llvm.global.clang.clang_isVolatileQualifiedType;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXType;

/**
 * Spells a C++ type so that it means that type at one place of the main file, whatever is declared
 * around it. A class that is declared later, is local or unnamed, or isn't public has no spelling.
 */
final class TypeNames {
  private final TranslationUnit unit;
  private final Inclusions inclusions;

  /** The user's declarations in namespaces, by the qualified names that find them. */
  private final SetMultimap<String, Long> declared = HashMultimap.create();

  TypeNames(TranslationUnit unit, List<Node> topLevel, Inclusions inclusions) {
    this.unit = unit;
    this.inclusions = inclusions;
    topLevel.forEach(node -> declare(node, "::"));
  }

  private void declare(Node node, String scope) {
    if (Functions.isScope(node)) {
      String inner = isTransparent(node) ? scope : scope + node.name() + "::";
      node.children().forEach(child -> declare(child, inner));
    } else if (node.owner().filter(owner -> !Functions.isScope(owner)).isEmpty()
        && (node.isFunction() || node.isVariable() || isNamedType(node))) {
      declared.put(scope + node.name(), primaryOf(node).firstDeclaration().identity());
    }
  }

  private static boolean isNamedType(Node node) {
    return switch (node.kind()) {
      case CXCursor_StructDecl,
          CXCursor_ClassDecl,
          CXCursor_UnionDecl,
          CXCursor_EnumDecl,
          CXCursor_ClassTemplate ->
          true;
      default -> false;
    };
  }

  private static boolean isTransparent(Node scope) {
    return scope.is(CXCursor_LinkageSpec)
        || clang_Cursor_isAnonymous(scope.cursor()) != 0
        || clang_Cursor_isInlineNamespace(scope.cursor()) != 0;
  }

  /** The template that a class is an instance of, past any partial specialization. */
  private static Node primaryOf(Node declaration) {
    Node pattern = declaration.pattern();
    return pattern.is(CXCursor_ClassTemplatePartialSpecialization) ? pattern.pattern() : pattern;
  }

  /** The spelling of a canonical type in the function that starts at an offset. */
  Optional<String> of(CXType type, int offset) {
    String qualifiers =
        (clang_isConstQualifiedType(type) != 0 ? "const " : "")
            + (clang_isVolatileQualifiedType(type) != 0 ? "volatile " : "");
    int kind = type.kind();
    if (kind >= CXType_Void
        && kind <= CXType_LongDouble
        && kind != CXType_Int128
        && kind != CXType_UInt128) {
      return Optional.of(Libclang.take(clang_getTypeSpelling(type)));
    }
    return switch (kind) {
      case CXType_Pointer ->
          operand(clang_getPointeeType(type), offset)
              .filter(target -> clang_isRestrictQualifiedType(type) == 0)
              .map(target -> (target + " *" + qualifiers).strip());
      case CXType_LValueReference -> operand(clang_getPointeeType(type), offset).map(t -> t + " &");
      case CXType_RValueReference ->
          operand(clang_getPointeeType(type), offset).map(t -> t + " &&");
      case CXType_ConstantArray ->
          operand(clang_getArrayElementType(type), offset)
              .filter(element -> qualifiers.isEmpty() || !element.contains("*"))
              .map(element -> qualifiers + element + "[" + clang_getArraySize(type) + "]");
      case CXType_Record, CXType_Enum -> named(type, offset).map(name -> qualifiers + name);
      default -> Optional.empty();
    };
  }

  /** A spelling that a declarator's next operator may follow. */
  private Optional<String> operand(CXType type, int offset) {
    return of(type, offset).map(text -> Types.isArray(type) ? "__typeof__(" + text + ")" : text);
  }

  private Optional<String> named(CXType type, int offset) {
    Node declaration = unit.declaration(clang_getTypeDeclaration(type)).orElse(null);
    if (declaration == null || !isIdentifier(declaration.name())) {
      return Optional.empty();
    }
    Node primary = primaryOf(declaration);
    int access = clang_getCXXAccessSpecifier(primary.cursor());
    boolean visible =
        Stream.of(primary, primary.firstDeclaration())
            .anyMatch(each -> inclusions.precedes(each.location().place(), offset));
    if (!visible || access == CX_CXXPrivate || access == CX_CXXProtected) {
      return Optional.empty();
    }
    return scopeOf(declaration, offset)
        .map(scope -> scope + declaration.name())
        .filter(name -> declared.get(name).size() <= 1)
        .flatMap(name -> argumentsOf(declaration, offset).map(arguments -> name + arguments));
  }

  private Optional<String> scopeOf(Node declaration, int offset) {
    Node owner = declaration.owner().orElse(null);
    if (owner == null) {
      return Optional.of("::");
    }
    if (Functions.isScope(owner)) {
      return scopeOf(owner, offset)
          .map(outer -> isTransparent(owner) ? outer : outer + owner.name() + "::");
    }
    // To name a member of an instance would instantiate that, perhaps before a specialization.
    return isNamedType(owner) && clang_Type_getNumTemplateArguments(owner.type()) < 0
        ? named(owner.type(), offset).map(outer -> outer + "::")
        : Optional.empty();
  }

  private Optional<String> argumentsOf(Node declaration, int offset) {
    CXType type = declaration.type();
    int count = clang_Type_getNumTemplateArguments(type);
    if (count < 0) {
      return Optional.of("");
    }
    List<Node> parameters = parametersOf(primaryOf(declaration));
    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < (Library.vectorElement(type).isPresent() ? 1 : count); i++) {
      CXType argument = clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, i));
      Optional<String> text =
          argument.kind() != CXType_Invalid
              ? of(argument, offset)
              : parameters.size() == count
                  ? constant(declaration, i, parameters.get(i), offset)
                  : Optional.empty();
      if (text.isEmpty()) {
        return text;
      }
      arguments.add(text.get());
    }
    return Optional.of("<" + String.join(", ", arguments) + ">");
  }

  private Optional<String> constant(Node instance, int index, Node parameter, int offset) {
    CXType type = parameter.type();
    return valueOf(instance.cursor(), index, parameter)
        .flatMap(
            value ->
                switch (type.kind()) {
                  case CXType_Bool -> Optional.of(String.valueOf(value != 0));
                  case CXType_Enum -> of(type, offset).map(name -> "(" + name + ")" + value);
                  default -> Optional.of(value.toString());
                });
  }

  static List<Node> parametersOf(Node template) {
    return template.children().stream()
        .filter(
            child ->
                child.is(CXCursor_TemplateTypeParameter)
                    || child.is(CXCursor_NonTypeTemplateParameter)
                    || child.is(CXCursor_TemplateTemplateParameter))
        .toList();
  }

  /** An argument for a parameter of a fixed integer type, if a plain literal can spell it. */
  static Optional<Long> valueOf(CXCursor cursor, int index, Node parameter) {
    if (clang_Cursor_getTemplateArgumentKind(cursor, index) != CXTemplateArgumentKind_Integral
        || !Types.isInteger(parameter.type())
        || Types.size(parameter.type()) > Long.BYTES) {
      return Optional.empty();
    }
    return Types.integral(parameter.type()).signed()
        ? Optional.of(clang_Cursor_getTemplateArgumentValue(cursor, index))
            .filter(value -> value != Long.MIN_VALUE)
        : Optional.of(clang_Cursor_getTemplateArgumentUnsignedValue(cursor, index))
            .filter(value -> value >= 0);
  }

  static boolean isIdentifier(String name) {
    return !name.isEmpty() && name.codePoints().allMatch(Character::isJavaIdentifierPart);
  }
}
