package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.Streams;
import heddle.syntax.Closure.Capture;
import heddle.syntax.Closure.Form;
import heddle.syntax.Closure.Use;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXType;

/** Describes a variable that a statement names at some places, and that is declared outside it. */
record Captured(Node declaration, List<Node> places, Node statement, Lines lines, Macros macros) {
  /** Whether a name means something only inside a function, a class or a template. */
  static boolean isLocal(Node declaration) {
    Node owner = declaration.owner().orElse(null);
    return declaration.is(CXCursor_TemplateTypeParameter)
        || (owner != null
            && (owner.is(CXCursor_EnumDecl) ? isLocal(owner) : !Functions.isScope(owner)));
  }

  /** Whether it is an enumerator of C, which has another type in C++. */
  static boolean isInt(Node declaration) {
    return declaration.is(CXCursor_EnumConstantDecl) && declaration.type().kind() == CXType_Int;
  }

  Capture capture(Extracts extracts) {
    CXType type = declaration.type();
    CXType sugared = clang_getCursorType(declaration.cursor());
    if (Types.isReference(type)) {
      type = clang_getPointeeType(type);
      sugared = clang_getPointeeType(sugared);
    }
    boolean decays = declaration.is(CXCursor_ParmDecl) && Types.isArray(declaration.type());
    Form form =
        type.kind() == CXType_Pointer || decays
            ? Form.POINTER
            : Types.isArray(type) ? Form.ARRAY : isDependent(type) ? Form.UNKNOWN : Form.OBJECT;
    boolean constant =
        form != Form.POINTER && !Types.isNumber(type) && clang_isConstQualifiedType(type) != 0;
    if (form == Form.POINTER) {
      constant = decays && clang_isConstQualifiedType(type) != 0;
      type = inside(type);
      sugared = inside(sugared);
      constant |= clang_isConstQualifiedType(type) != 0;
    }
    List<Long> extents = new ArrayList<>();
    for (; Types.isArray(type); type = inside(type)) {
      extents.add(clang_getArraySize(type));
      sugared = inside(sugared);
    }
    String qualifier = constant ? "const " : "";
    CXType element = type.kind() == CXType_Enum && !isCpp() ? Types.underlying(type) : type;
    extracts.addTypeOf(declaration);
    boolean literal = extents.isEmpty() || hasLiteralExtents(declaration);
    int rank = extents.size() + (form == Form.POINTER ? 1 : 0);
    return new Capture(
        declaration.name(),
        form,
        qualifier + spelling(element),
        Optional.of(sugared)
            .filter(own -> own.kind() != CXType_Invalid && literal)
            .filter(own -> isInt(declaration) || isWrittenPlainly())
            .map(own -> qualifier + spelling(own)),
        List.copyOf(extents),
        literal ? Optional.empty() : Optional.of(extracts.pinsOfExtents(declaration)),
        Types.size(type),
        Types.isNumber(type) || type.kind() == CXType_Enum,
        useOf(form, rank));
  }

  private Use useOf(Form form, int rank) {
    List<Use> all = places.stream().map(place -> useAt(place, form, rank)).distinct().toList();
    Use most = Collections.max(all);
    return most == Use.MEASURED && (all.contains(Use.ELEMENTS) || all.contains(Use.VALUE))
        ? Use.WHOLE
        : most;
  }

  private static boolean isDependent(CXType type) {
    long size = clang_Type_getSizeOf(type);
    return size == CXTypeLayoutError_Dependent || size == CXTypeLayoutError_Undeduced;
  }

  private boolean isCpp() {
    return macros.isEverDefined("__cplusplus");
  }

  private static CXType inside(CXType type) {
    return Types.isArray(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
  }

  /** As text that can stand before a name. */
  private static String spelling(CXType type) {
    String text = Libclang.take(clang_getTypeSpelling(clang_getUnqualifiedType(type)));
    return text.contains("(") || text.contains("*") ? "__typeof__(" + text + ")" : text;
  }

  /** The parts of a declaration that its type is made from. */
  static Stream<Node> typeParts(Node declaration) {
    return declaration.children().stream()
        .filter(child -> !declaration.initializer().equals(Optional.of(child)))
        .flatMap(child -> Streams.stream(child.subtree()));
  }

  private boolean hasLiteralExtents(Node declared) {
    return typeParts(declared)
        .allMatch(
            part ->
                part.is(CXCursor_TypeRef)
                    ? part.referenced().filter(own -> own.is(CXCursor_TypedefDecl)).stream()
                        .allMatch(own -> isSettled(own) && hasLiteralExtents(own))
                    : !part.is(CXCursor_DeclRefExpr) && !part.start().inMacro());
  }

  /** Whether every build that has the statement has this text of a declaration. */
  private boolean isSettled(Node declared) {
    Range text = macros.range(declared);
    return declared.isInSystemHeader()
        || (declared.isInMainFile()
            && lines.directives().stream().noneMatch(line -> text.contains(line.range()))
            && lines.staysInBranch(
                new Range(text.start(), Math.max(text.start(), statement.start().offset()))));
  }

  /** Whether it has the type that its text spells, in every build and before its function. */
  private boolean isWrittenPlainly() {
    Place start = declaration.start().place();
    Range specifiers =
        new Range(start.offset(), Math.max(start.offset(), declaration.location().offset()) + 1);
    return declaration.isVariable()
        && Types.layers(declaration.type()).stream().noneMatch(Captured::isDependent)
        && declaration.isInMainFile()
        && isSettled(declaration)
        && macros.usesIn(start.file(), specifiers).isEmpty()
        && macros.expanded(specifiers).stream()
            .noneMatch(token -> token.is("auto") || token.text().contains("type"))
        && (!isCpp() || !declaration.hasStaticStorage() || typeParts(declaration).count() == 0)
        && typeParts(declaration)
            .allMatch(part -> part.referenced().filter(Captured::isLocal).isEmpty());
  }

  /** Whether a node of some code is outside every {@code sizeof} and every type. */
  static boolean isEvaluated(Node place, Node code) {
    for (Node node = place; !node.equals(code); node = node.parent().orElseThrow()) {
      Node parent = node.parent().orElseThrow();
      if (parent.is(CXCursor_UnaryExpr)
          || (parent.is(CXCursor_CStyleCastExpr) && !node.equals(parent.last()))
          || (parent.isVariable() && !parent.initializer().equals(Optional.of(node)))) {
        return false;
      }
    }
    return true;
  }

  private Use useAt(Node place, Form form, int rank) {
    boolean evaluated = isEvaluated(place, statement);
    if (form == Form.UNKNOWN) {
      return widest(place).parentIs(CXCursor_UnaryExpr)
          ? Use.WHOLE
          : evaluated ? Use.VALUE : Use.TYPE;
    }
    int subscripts = 0;
    for (Node node = place; subscripts < rank; subscripts++) {
      Node operand = widest(node);
      node = operand.parent().orElseThrow();
      if (!node.is(CXCursor_ArraySubscriptExpr) || !node.child(0).equals(operand)) {
        break;
      }
    }
    if (form == Form.ARRAY && Types.isArray(widest(place).type()) && subscripts == 0) {
      return evaluated ? Use.WHOLE : Use.MEASURED;
    }
    return subscripts < rank && rank > 1
        ? Use.VALUE
        : !evaluated ? Use.TYPE : rank > 0 && subscripts == rank ? Use.ELEMENTS : Use.VALUE;
  }

  /** An operand with its parentheses and its conversions. */
  private static Node widest(Node operand) {
    return operand.parentIs(CXCursor_ParenExpr) || operand.parentIs(CXCursor_UnexposedExpr)
        ? widest(operand.parent().orElseThrow())
        : operand;
  }
}
