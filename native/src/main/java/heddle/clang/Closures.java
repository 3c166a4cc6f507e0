package heddle.clang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.clang.*;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import com.google.common.io.Resources;
import heddle.ir.MacroSymbol;
import heddle.syntax.Closure;
import heddle.syntax.Range;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXType;

/** Finds the {@link Closure} of each statement that follows {@code #pragma heddle kernel NAME}. */
final class Closures {
  /** CUDA has these, and those of numbers also with an {@code f}. */
  static final ImmutableSet<String> ON_DEVICE = deviceFunctions();

  /** A device may call these only if nvcc gets {@code --expt-relaxed-constexpr}. */
  private static final ImmutableSet<String> CONSTEXPR =
      ImmutableSet.of(
          "min", "max", "clamp", "operator[]", "size", "data", "lowest", "epsilon", "infinity");

  private final TranslationUnit unit;
  private final boolean cpp;
  private final List<Node> topLevel;
  private final Lines lines;
  private final Macros macros;
  private final Collection<MacroSymbol> symbols;

  /** The namespaces and classes that declare each name of the user's. */
  private final Supplier<SetMultimap<String, Optional<Node>>> scopes =
      Suppliers.memoize(this::findScopes);

  Closures(TranslationUnit unit, boolean cpp, Collection<MacroSymbol> symbols) {
    this.unit = unit;
    this.cpp = cpp;
    this.symbols = symbols;
    this.topLevel = unit.topLevel();
    this.lines = new Lines(unit);
    this.macros = new Macros(unit, topLevel, lines, any -> true);
  }

  private static ImmutableSet<String> deviceFunctions() {
    try {
      return ImmutableSet.copyOf(
          Splitter.on(CharMatcher.whitespace())
              .omitEmptyStrings()
              .split(
                  Resources.toString(
                      Resources.getResource(Closures.class, "device-functions.txt"), UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isOnDevice(String name) {
    return ON_DEVICE.contains(name)
        || (name.endsWith("f") && ON_DEVICE.contains(name.substring(0, name.length() - 1)));
  }

  private SetMultimap<String, Optional<Node>> findScopes() {
    SetMultimap<String, Optional<Node>> all = HashMultimap.create();
    Traverser.<Node>forTree(
            node -> node.isFunction() || node.isVariable() ? List.of() : node.children())
        .breadthFirst(topLevel)
        .forEach(
            node -> {
              if (clang_isDeclaration(node.kind()) != 0
                  && !node.is(CXCursor_FieldDecl)
                  && !node.is(CXCursor_Constructor)
                  && (!node.is(CXCursor_CXXMethod)
                      || clang_CXXMethod_isStatic(node.cursor()) != 0)) {
                all.put(node.name(), node.owner().map(Node::firstDeclaration));
              }
            });
    return all;
  }

  ImmutableMap<String, Closure> byName() {
    Map<String, Closure> all = new LinkedHashMap<>();
    for (Lines.Line line : lines.directives()) {
      List<Token> words = line.rest();
      if (line.active()
          && line.name().equals("pragma")
          && words.size() > 2
          && words.get(0).is("heddle")
          && words.get(1).is("kernel")) {
        int start = lines.codeFrom(line.range().end()).get(0).start();
        Node home = homeOf(start, topLevel);
        Streams.stream(home.subtree())
            .filter(node -> node.isStatement() && node.start().offset() == start)
            .findFirst()
            .ifPresent(
                statement -> all.put(words.get(2).text(), new Walk(statement).closure(home)));
      }
    }
    return ImmutableMap.copyOf(all);
  }

  private Node homeOf(int offset, List<Node> among) {
    Node found =
        among.stream()
            .filter(node -> clang_isDeclaration(node.kind()) != 0 && node.isInMainFile())
            .filter(node -> macros.range(node).contains(offset))
            .findFirst()
            .orElseThrow();
    return found.is(CXCursor_Namespace) ? homeOf(offset, found.children()) : found;
  }

  /** One statement, and the functions that it calls. */
  private final class Walk {
    private final Node statement;
    private final Map<Node, List<Node>> uses = new LinkedHashMap<>();
    private final Set<String> localTypes = new LinkedHashSet<>();
    private final Set<Node> callees = new LinkedHashSet<>();
    private final List<String> obstacles = new ArrayList<>();
    private final List<String> unmarkable = new ArrayList<>();
    private final HostTypes hostTypes = new HostTypes();
    private boolean callsConstexpr;

    Walk(Node statement) {
      this.statement = statement;
      visit(statement);
    }

    Closure closure(Node home) {
      Extracts extracts = new Extracts(unit, topLevel, lines, macros);
      List<Closure.Capture> captures = new ArrayList<>();
      uses.forEach(
          (declaration, places) -> {
            captures.add(
                new Captured(declaration, places, statement, lines, macros).capture(extracts));
            if (!Captured.isInt(declaration)) {
              checkArgument(declaration);
            }
          });
      return new Closure(
          List.copyOf(captures),
          List.copyOf(localTypes),
          startOf(home),
          callees.stream()
              .flatMap(callee -> Stream.of(callee.firstDeclaration(), callee))
              .filter(Node::isInMainFile)
              .map(this::specifierOf)
              .distinct()
              .toList(),
          callsConstexpr,
          obstacles.stream().findFirst(),
          unmarkable.stream().findFirst(),
          cpp ? Extracts.NONE : extracts.of(statement, symbols));
    }

    /** Its type will be an argument of the kernel's template, which nvcc must name in its stubs. */
    private void checkArgument(Node declaration) {
      if (isHidden(declaration.type())) {
        unmarkable.add("the local, private or unnamed type of `" + declaration.name() + "`");
      }
    }

    private boolean isHidden(CXType whole) {
      CXType type = Iterables.getLast(Types.layers(whole));
      return statement.declarationOf(type).filter(this::isHidden).isPresent()
          || IntStream.range(0, clang_Type_getNumTemplateArguments(type))
              .mapToObj(i -> clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, i)))
              .anyMatch(this::isHidden);
    }

    private boolean isHidden(Node declaration) {
      int access = clang_getCXXAccessSpecifier(declaration.cursor());
      return !Functions.isScope(declaration)
          && !declaration.is(CXCursor_TemplateTypeParameter)
          && (declaration.isFunction()
              || access == CX_CXXPrivate
              || access == CX_CXXProtected
              || clang_Cursor_isAnonymous(declaration.cursor()) != 0
              || declaration.owner().filter(this::isHidden).isPresent());
    }

    /** A member of a template may have several lists of parameters, and starts with the last. */
    private int startOf(Node home) {
      List<Token> before = lines.code(new Range(0, home.start().offset()));
      int start = home.start().offset();
      boolean listed = !before.isEmpty() && Iterables.getLast(before).text().endsWith(">");
      for (int i = before.size() - 1;
          listed && i >= 0 && !";}{".contains(before.get(i).text());
          i--) {
        start = before.get(i).is("template") ? before.get(i).start() : start;
      }
      return start;
    }

    /** After the parameters of a template. */
    private int specifierOf(Node function) {
      int start = function.start().offset();
      int depth = 0;
      List<Token> tokens = lines.codeFrom(start);
      for (int i = 1; tokens.get(0).is("template"); i++) {
        String text = tokens.get(i).text();
        depth += text.equals("<") ? 1 : text.equals(">") ? -1 : text.equals(">>") ? -2 : 0;
        if (depth <= 0) {
          return tokens.get(i + 1).start();
        }
      }
      return start;
    }

    private void visit(Node code) {
      Range own = macros.range(code);
      for (Node node : code.subtree()) {
        if (node.isExpression() || node.isVariable()) {
          hostTypes
              .firstIn(node.type())
              .map(type -> Libclang.take(clang_getTypeSpelling(type)))
              .ifPresent(name -> obstacles.add("a type that is or holds `" + name + "`"));
        }
        Node target =
            node.is(CXCursor_DeclRefExpr)
                    || node.is(CXCursor_CallExpr)
                    || node.is(CXCursor_TypeRef)
                    || node.is(CXCursor_MemberRefExpr)
                ? node.referenced().orElse(null)
                : null;
        if (node.is(CXCursor_OverloadedDeclRef) && Captured.isEvaluated(node, code)) {
          // Each instance of a template may choose another.
          IntStream.range(0, clang_getNumOverloadedDecls(node.cursor()))
              .mapToObj(i -> unit.declaration(clang_getOverloadedDecl(node.cursor(), i)))
              .flatMap(Optional::stream)
              .filter(each -> each.isFunction() && !each.name().startsWith("operator"))
              .forEach(this::call);
        }
        if (code.equals(statement)
            && node.is(CXCursor_MemberRefExpr)
            && node.children().stream().noneMatch(Node::isExpression)) {
          obstacles.add("the member `" + node.name() + "`");
        }
        if (target == null
            || (target.start().place().file() == code.start().place().file()
                && own.contains(target.start().offset())
                && !target.isFunction())) {
          continue;
        }
        boolean outermost = code.equals(statement);
        if (cpp && outermost && !target.isInSystemHeader() && isAmbiguous(node, target)) {
          obstacles.add("`" + target.name() + "`, which has other meanings in other scopes,");
        }
        if (target.isFunction()) {
          if (Captured.isEvaluated(node, code)) {
            call(target);
          }
        } else if (node.is(CXCursor_TypeRef)) {
          if (outermost && Captured.isLocal(target) && !isQualified(node)) {
            localTypes.add(target.name());
            checkArgument(target);
          }
        } else if (outermost && (isCaptured(target) || isBound(node, target))) {
          if (node.children().stream().anyMatch(child -> !child.isExpression())
              || lines.nextIs(node.start().offset(), "::")) {
            obstacles.add("`" + target.name() + "` under a qualified name");
          }
          uses.computeIfAbsent(target.definition(), unused -> new ArrayList<>()).add(node);
        } else if (target.isVariable() && (!isConstantNumber(target) || isBound(node, target))) {
          (Roles.isConst(target) ? unmarkable : obstacles)
              .add("the global `" + target.name() + "` of a callee");
        }
      }
    }

    /** A kernel stands outside its function's class and {@code using} lines. */
    private boolean isAmbiguous(Node name, Node target) {
      return (name.is(CXCursor_DeclRefExpr) || name.is(CXCursor_TypeRef))
          && !isCaptured(target)
          && !(name.is(CXCursor_TypeRef) && Captured.isLocal(target))
          && !target.name().startsWith("operator")
          && (scopes.get().get(target.name()).size() > 1 || hidesTheLibrarys(name, target));
    }

    private boolean hidesTheLibrarys(Node name, Node target) {
      return (isOnDevice(target.name()) || CONSTEXPR.contains(target.name()))
          && name.start().equals(name.location())
          && target.owner().filter(owner -> !owner.is(CXCursor_TranslationUnit)).isPresent();
    }

    /** Whether a use may need a variable's address, which a host's constant lacks on a device. */
    private boolean isBound(Node use, Node target) {
      Node user = use.parent().orElseThrow();
      if (user.is(CXCursor_ParenExpr) || user.is(CXCursor_ConditionalOperator)) {
        return isBound(user, target);
      }
      return target.isVariable()
          && (user.is(CXCursor_CallExpr)
              || (user.is(CXCursor_UnaryOperator) && user.unaryOperator() == CXUnaryOperator_AddrOf)
              || (user.isVariable() && Types.isReference(user.type())));
    }

    private boolean isQualified(Node type) {
      List<Token> before = lines.code(new Range(0, type.start().offset()));
      return before.get(before.size() - 1).is("::");
    }

    private boolean isCaptured(Node target) {
      return target.isVariable()
          ? !(cpp && isConstantNumber(target) && !Captured.isLocal(target))
          : target.is(CXCursor_NonTypeTemplateParameter)
              || (target.is(CXCursor_EnumConstantDecl) && Captured.isLocal(target));
    }

    /** A device may read such a global of the host's. */
    private boolean isConstantNumber(Node variable) {
      return variable.hasStaticStorage()
          && Types.isNumber(variable.type())
          && Roles.isConst(variable)
          && variable
              .definition()
              .initializer()
              .filter(value -> !value.holds(this::isComputed))
              .isPresent();
    }

    private boolean isComputed(Node part) {
      return part.is(CXCursor_CallExpr)
          || part.referenced()
              .filter(own -> own.isVariable() && !isConstantNumber(own))
              .isPresent();
    }

    private void call(Node function) {
      String name = function.name();
      Node definition = function.pattern().definition();
      if (name.startsWith("heddle_") || clang_CXXMethod_isDefaulted(function.cursor()) != 0) {
        return;
      }
      if (definition.isInSystemHeader() || !definition.isDefinition()) {
        // That of three numbers is only the host's.
        boolean known =
            isOnDevice(name)
                && !(name.equals("hypot") && clang_getNumArgTypes(function.type()) == 3);
        boolean constexpr = !known && cpp && CONSTEXPR.contains(name);
        callsConstexpr |= constexpr;
        if (!known && !constexpr) {
          obstacles.add("`" + name + "`");
        }
      } else if (callees.add(definition)) {
        if (!definition.isInMainFile()
            || !function.firstDeclaration().isInMainFile()
            || !lines.isCode(definition.location().offset())
            || definition.location().inMacro()) {
          unmarkable.add("the function `" + name + "`, which a header or a macro declares,");
        }
        visit(definition);
      }
    }
  }
}
