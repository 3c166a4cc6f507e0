package heddle.clang;

import static java.util.stream.Collectors.joining;
import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.Lists;
import heddle.ir.MacroSymbol;
import heddle.syntax.CType;
import heddle.syntax.Closure;
import heddle.syntax.Closure.Piece;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXType;

/**
 * Gathers the declarations and macros that one statement of C needs, as this build has them.
 *
 * <p>The result is compiled without the user's headers and flags. So whatever another build may
 * define otherwise gets a pin, which the user's own file tests.
 */
final class Extracts {
  static final Closure.Extract NONE =
      new Closure.Extract(
          List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), Optional.empty());

  /** Functions come after all else, each after those that it calls. */
  private static final long FUNCTIONS = 1L << 62;

  private final TranslationUnit unit;
  private final List<Node> topLevel;
  private final Lines lines;
  private final Macros macros;
  private final DeclarationTexts texts;
  private final Set<Node> seen = new HashSet<>();
  private final Map<Node, Piece> pieces = new LinkedHashMap<>();
  private final Set<Piece> wrappers = new LinkedHashSet<>();
  private final Set<String> pins = new LinkedHashSet<>();
  private final Set<Range> sources = new LinkedHashSet<>();
  private final Set<String> names = new LinkedHashSet<>();
  private final List<String> obstacles = new ArrayList<>();

  Extracts(TranslationUnit unit, List<Node> topLevel, Lines lines, Macros macros) {
    this.unit = unit;
    this.topLevel = topLevel;
    this.lines = lines;
    this.macros = macros;
    this.texts = new DeclarationTexts(unit, topLevel, lines, macros);
  }

  Closure.Extract of(Node statement, Collection<MacroSymbol> symbols) {
    addNeedsOf(statement);
    List<Closure.Passed> passed = new ArrayList<>();
    // An extent or a label needs a constant.
    boolean passes =
        !statement.holds(
            node -> node.is(CXCursor_CaseStmt) || (node.isVariable() && hasArray(node.type())));
    Set<Macro> used =
        macrosIn(
            statement,
            macros.range(statement),
            macro -> {
              Optional<MacroSymbol> symbol =
                  symbols.stream()
                      .filter(
                          each ->
                              each.spelling().equals(macro.name()) && texts.mayVary(macro.place()))
                      .findFirst();
              symbol
                  .filter(any -> passes)
                  .map(own -> pass(macro, own.type()))
                  .ifPresent(passed::add);
              return passes && symbol.isPresent();
            });
    List<Piece> all = new ArrayList<>(wrappers);
    pieces.forEach(
        (node, piece) -> {
          if (pieces.keySet().stream().noneMatch(other -> texts.encloses(other, node))) {
            all.add(piece);
          }
          layoutOf(node).ifPresent(all::add);
        });
    all.sort(Comparator.comparingLong(Piece::order));
    return new Closure.Extract(
        all.stream().distinct().toList(),
        defined(used),
        passed.stream().distinct().toList(),
        List.copyOf(pins),
        List.copyOf(sources),
        List.copyOf(names),
        obstacles.stream().findFirst());
  }

  /** Another build may give a macro any value, but only one of this type fits the parameter. */
  private Closure.Passed pass(Macro macro, CType.Integral type) {
    pins.add("HEDDLE_FITS(" + macro.name() + ", " + spelling(type) + ")");
    return new Closure.Passed(macro.name(), spelling(type));
  }

  /** A copy of a struct lacks any {@code #pragma pack}, and in C++ none is empty. */
  private Optional<Piece> layoutOf(Node declaration) {
    CXType type = clang_getUnqualifiedType(declaration.type());
    String name = spelling(type);
    boolean nested =
        pieces.keySet().stream()
            .anyMatch(
                other -> !other.is(CXCursor_TypedefDecl) && texts.encloses(other, declaration));
    if (type.kind() != CXType_Record || Types.size(type) < 0 || nested || name.contains("(")) {
      return Optional.empty();
    }
    String test =
        "static_assert(sizeof(%s) == %d && alignof(%1$s) == %d, \"its layout in C\");"
            .formatted(name, Types.size(type), clang_Type_getAlignOf(type));
    return Optional.of(new Piece(FUNCTIONS - 1, test, false, List.of()));
  }

  private static String spelling(CType.Integral type) {
    return (type.signed() ? "" : "unsigned ") + (type.bits() > Integer.SIZE ? "long long" : "int");
  }

  private static boolean hasArray(CXType type) {
    return Types.layers(type).stream().anyMatch(Types::isArray);
  }

  /** Notes what the elements of a variable's type are made from. */
  void addTypeOf(Node declaration) {
    if (!seen.add(declaration)
        || declaration.isInSystemHeader()
        || declaration.start().place().file() == 0) {
      return;
    }
    noteSource(declaration);
    int start = declaration.start().offset();
    Range specifiers = new Range(start, Math.max(start + 1, declaration.location().offset()));
    defined(macrosIn(declaration, specifiers, any -> false));
    CXType element = Lists.reverse(Types.layers(declaration.type())).get(0);
    declaration.declarationOf(element).ifPresent(type -> add(type.definition()));
    boolean borrowed = lines.nextIs(start, "__typeof__") || lines.nextIs(start, "typeof");
    Captured.typeParts(declaration)
        .filter(part -> part.is(CXCursor_TypeRef) || (borrowed && part.isExpression()))
        .flatMap(part -> part.referenced().stream())
        .filter(target -> !target.isFunction())
        .forEach(
            target -> {
              if (target.is(CXCursor_TypedefDecl)) {
                pinType(target);
              }
              addTypeOf(target);
            });
  }

  /** The tests that another build gives a variable the same extents. */
  List<String> pinsOfExtents(Node declaration) {
    Extracts own = new Extracts(unit, topLevel, lines, macros);
    own.defined(own.macrosIn(declaration, macros.range(declaration), any -> false));
    Captured.typeParts(declaration)
        .flatMap(part -> part.referenced().stream())
        .forEach(
            target -> {
              if (target.isVariable()) {
                own.pins.addAll(target.equals(declaration) ? List.of() : pinsOfExtents(target));
              } else if (!target.isFunction()) {
                own.add(target.definition());
              }
            });
    return List.copyOf(own.pins);
  }

  private void addNeedsOf(Node code) {
    boolean outermost = code.isStatement();
    for (Node node : code.subtree()) {
      boolean refers = node.is(CXCursor_DeclRefExpr) || node.is(CXCursor_TypeRef);
      Node target = refers ? node.referenced().map(Node::definition).orElse(null) : null;
      if (clang_isDeclaration(node.kind()) != 0 || target != null) {
        names.add((target == null ? node : target).name());
      }
      if (node.is(CXCursor_CallExpr)) {
        node.referenced().ifPresent(callee -> wrap(node, callee));
      }
      if (node.is(CXCursor_UnaryExpr) && !measuresAlike(node)) {
        obstacles.add("the size of a value whose type differs in C++");
      }
      // A variable from outside comes as the type that C takes it for.
      if (Meanings.unsignedEnumsIn(node).stream()
          .anyMatch(operand -> !outermost || !isFromOutside(operand, code))) {
        obstacles.add("arithmetic on an `enum`, which has a sign in C++,");
      }
      if (target != null && !texts.encloses(code, target) && !(outermost && target.isVariable())) {
        add(target);
      }
    }
  }

  private boolean isFromOutside(Node value, Node code) {
    return value.is(CXCursor_ArraySubscriptExpr)
        ? isFromOutside(value.child(0).bare(), code)
        : value.is(CXCursor_DeclRefExpr)
            && value.referenced().filter(own -> !texts.encloses(code, own)).isPresent();
  }

  private static boolean measuresAlike(Node size) {
    return size.children().stream()
        .map(Node::bare)
        .noneMatch(
            operand ->
                operand.is(CXCursor_CharacterLiteral)
                    || operand.is(CXCursor_ConditionalOperator)
                    || operand.is(CXCursor_BinaryOperator)
                    || (operand.is(CXCursor_UnaryOperator)
                        && operand.unaryOperator() == CXUnaryOperator_LNot));
  }

  /** C++ would choose an overload by the arguments. A function of the same name hides them all. */
  private void wrap(Node call, Node callee) {
    CXType type = callee.type();
    List<Node> arguments = call.children().subList(1, call.children().size());
    if (!callee.isFunction()
        || (callee.definition().isDefinition() && !callee.definition().isInSystemHeader())
        || callee.name().startsWith("__")
        || arguments.stream()
            .filter(each -> Types.isNumber(each.type()))
            .allMatch(each -> each.unconverted().type().kind() == each.type().kind())
        || callee.name().startsWith("mem")) {
      return;
    }
    List<Integer> numbers = IntStream.range(0, clang_getNumArgTypes(type)).boxed().toList();
    String parameters =
        numbers.stream()
            .map(i -> spelling(clang_getArgType(type, i)) + " heddle_" + i)
            .collect(joining(", "));
    String text =
        "static %s %s(%s) { return ::%2$s(%s); }"
            .formatted(
                spelling(clang_getResultType(type)),
                callee.name(),
                parameters,
                numbers.stream().map(i -> "heddle_" + i).collect(joining(", ")));
    wrappers.add(new Piece(-1, text, true, List.of()));
  }

  private static String spelling(CXType type) {
    return Libclang.take(clang_getTypeSpelling(type));
  }

  private void add(Node declaration) {
    if (declaration.is(CXCursor_EnumConstantDecl)) {
      if (texts.mayVary(declaration.start().place()) && !declaration.isInSystemHeader()) {
        pins.add(
            declaration.name() + " == " + clang_getEnumConstantDeclValue(declaration.cursor()));
      }
      declaration.owner().ifPresent(this::add);
      return;
    }
    if (declaration.isInSystemHeader()
        || declaration.start().place().file() == 0
        || declaration.name().startsWith("heddle_")
        || (declaration.isFunction() && !declaration.isDefinition())
        || pieces.containsKey(declaration)) {
      return;
    }
    // An unnamed struct is known by the typedef around it.
    topLevel.stream()
        .filter(node -> node.is(CXCursor_TypedefDecl) && texts.encloses(node, declaration))
        .forEach(node -> add(node.definition()));
    if (pieces.containsKey(declaration)) {
      return;
    }
    if (declaration.isVariable() && declaration.initializer().isEmpty()) {
      obstacles.add("the global `" + declaration.name() + "` of a callee");
    }
    boolean code = declaration.isFunction() || declaration.isVariable();
    if (!code) {
      pinType(declaration);
    }
    noteSource(declaration);
    Range range = macros.range(declaration);
    String text = texts.textOf(declaration) + (declaration.isFunction() ? "" : ";");
    List<Closure.Macro> used = defined(macrosIn(declaration, range, any -> false));
    pieces.put(declaration, new Piece(texts.orderOf(declaration), text, code, used));
    addNeedsOf(declaration);
    if (declaration.isFunction()) {
      pieces.remove(declaration);
      pieces.put(declaration, new Piece(FUNCTIONS, text, true, used));
    }
  }

  private void pinType(Node declaration) {
    CXType type = declaration.type();
    String name =
        declaration.is(CXCursor_TypedefDecl)
            ? declaration.name()
            : Libclang.take(clang_getTypeSpelling(type));
    if (!texts.mayVary(declaration.start().place())
        || declaration.isInSystemHeader()
        || name.contains("(")) {
      return;
    }
    if (Types.isNumber(type)) {
      pins.add("__builtin_types_compatible_p(" + name + ", " + spelling(type) + ")");
    } else if (Types.size(type) > 0) {
      pins.add("sizeof(" + name + ") == " + Types.size(type));
    }
  }

  /** The user's file can repeat its own {@code #if} tests, but not those of a header. */
  private void noteSource(Node declaration) {
    if (declaration.isInMainFile()) {
      sources.add(macros.range(declaration));
    } else if (texts.dependsOnAnIf(declaration)) {
      obstacles.add("`" + declaration.name() + "`, which depends on an #if of a header,");
    }
  }

  /** The user's macros in some text of a node's file, and in theirs, short of some. */
  private Set<Macro> macrosIn(Node node, Range text, Predicate<Macro> ends) {
    Set<Macro> all = new LinkedHashSet<>();
    for (Macros.Use use : macros.usesIn(node.start().place().file(), text)) {
      macros.involvedIn(use, macro -> !macro.isUsers() || ends.test(macro)).stream()
          .filter(macro -> !macro.name().startsWith("HEDDLE_"))
          .forEach(all::add);
    }
    return all;
  }

  private List<Closure.Macro> defined(Set<Macro> all) {
    List<Closure.Macro> definitions = new ArrayList<>();
    for (Macro macro : all) {
      Macro.Form form = macro.form();
      // A token's bytes are lost if they aren't UTF-8.
      if (form.variadic()
          || form.body().stream()
              .anyMatch(token -> token.is("#") || token.text().contains("\ufffd"))) {
        obstacles.add("the macro `" + macro.name() + "`");
      }
      String head =
          macro.name()
              + (form.functionLike() ? "(" + String.join(", ", form.parameters()) + ")" : "");
      String body = Token.join(form.body());
      form.body().forEach(token -> names.add(token.text()));
      definitions.add(new Closure.Macro(macro.name(), SourceText.encode(head + " " + body)));
      // A size is also what people edit most, and then the kernels are stale.
      if (texts.mayVary(macro.place()) || !form.functionLike()) {
        pins.add(pinOf(head, form));
      }
    }
    return List.copyOf(definitions);
  }

  /** Both sides are expanded by the user's compiler, which has its own macros of the system's. */
  private static String pinOf(String head, Macro.Form form) {
    String body =
        Token.join(form.body()).replace(" ##", "##").replace("## ", "##").replace("##", "");
    boolean listed = form.body().stream().anyMatch(token -> token.is(","));
    return Stream.of(head, body)
        .map(side -> listed || body.isEmpty() ? "(" + side + ")" : side)
        .collect(joining(", ", "HEDDLE_ALIKE(", ")"));
  }
}
