package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_DeclRefExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_FunctionDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_GCCAsmStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_ParmDecl;
import static org.bytedeco.llvm.global.clang.CXType_Complex;
import static org.bytedeco.llvm.global.clang.CXType_ConstantArray;
import static org.bytedeco.llvm.global.clang.CXType_FunctionProto;
import static org.bytedeco.llvm.global.clang.CXType_Pointer;
import static org.bytedeco.llvm.global.clang.CXType_Record;
import static org.bytedeco.llvm.global.clang.CXType_Void;
import static org.bytedeco.llvm.global.clang.clang_getArrayElementType;
import static org.bytedeco.llvm.global.clang.clang_getArraySize;
import static org.bytedeco.llvm.global.clang.clang_getResultType;
import static org.bytedeco.llvm.global.clang.clang_getTypeSpelling;
import static org.bytedeco.llvm.global.clang.clang_isFunctionTypeVariadic;
import static org.bytedeco.llvm.global.clang.clang_isVolatileQualifiedType;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Iterables;
import heddle.clang.TranslationUnit.Purpose;
import heddle.syntax.CType;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Declaration;
import heddle.syntax.CodeletText.Impurity;
import heddle.syntax.CodeletText.Parameter;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXFile;
import org.bytedeco.llvm.clang.CXType;

/** Reads the functions that HMPP directives stand before, with all that they need. */
public final class CodeletReader {
  private static final ImmutableSet<String> HEADERS =
      ImmutableSet.of("complex.h", "math.h", "stddef.h", "stdint.h", "stdlib.h", "string.h");
  private static final Pattern QUALIFIER = Pattern.compile("\\b(const|volatile) ");

  private final TranslationUnit unit;
  private final boolean cpp;
  private final List<Node> topLevel;
  private final Lines lines;
  private final Macros macros;

  private CodeletReader(TranslationUnit unit, boolean cpp) {
    this.unit = unit;
    this.cpp = cpp;
    this.topLevel = unit.topLevel();
    this.lines = new Lines(unit);
    this.macros = new Macros(unit, topLevel, lines, any -> true);
  }

  /** The file must have compiled. */
  public static CodeletText read(Translation translation, List<String> flags)
      throws CompileException {
    try (Compilation compilation = new Compilation(translation, flags);
        TranslationUnit unit = compilation.parse(Purpose.SYNTAX, false)) {
      return new CodeletReader(unit, compilation.isCpp()).read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private CodeletText read() {
    List<Node> declared =
        topLevel.stream()
            .filter(node -> node.is(CXCursor_FunctionDecl) && node.isInMainFile())
            .toList();
    List<CodeletText.Function> functions =
        lines.directives().stream()
            .filter(line -> line.active() && line.name().equals("pragma"))
            .filter(line -> has(line, "hmpp") && (has(line, "codelet") || has(line, "&")))
            .flatMap(
                line ->
                    declared.stream()
                        .filter(node -> node.end().offset() >= line.range().end())
                        .limit(1)
                        .filter(node -> node.start().offset() >= line.range().end()))
            .distinct()
            .map(this::describe)
            .toList();
    List<String> headers =
        unit.inclusions().stream().map(Node::name).filter(HEADERS::contains).distinct().toList();
    return new CodeletText(
        words(),
        functions,
        headers,
        labelsInHeaders(),
        cpp ? ImmutableSetMultimap.of() : AddressFlows.of(topLevel));
  }

  private List<String> labelsInHeaders() {
    List<String> labels = new ArrayList<>();
    for (CXFile file : unit.usersFiles(topLevel)) {
      if (unit.numberOf(file) == unit.mainNumber()) {
        continue;
      }
      List<Token> tokens = unit.lexer().tokensIf(file, any -> true);
      for (int at = 2; at < tokens.size(); at++) {
        String before = tokens.get(at - 2).text();
        if (Ascii.equalsIgnoreCase(tokens.get(at).text(), "codelet")
            && (before.equals(">") || Ascii.equalsIgnoreCase(before, "hmpp"))) {
          labels.add(tokens.get(at - 1).text());
        }
      }
    }
    return List.copyOf(labels);
  }

  private static boolean has(Lines.Line line, String word) {
    return line.rest().stream().anyMatch(token -> Ascii.equalsIgnoreCase(token.text(), word));
  }

  private List<Word> words() {
    List<Word> words = new ArrayList<>();
    for (Token token : lines.codeFrom(0)) {
      Macros.Use use = macros.useAt(token.place()).orElse(null);
      if (use == null) {
        Range range = new Range(token.start(), token.end());
        words.add(new Word(inBytes(token), range, token.spaced(), false));
      } else if (use.range().start() == token.start()) {
        use.tokens()
            .forEach(each -> words.add(new Word(inBytes(each), use.range(), each.spaced(), true)));
      }
    }
    return List.copyOf(words);
  }

  private static String inBytes(Token token) {
    return SourceText.encode(token.text());
  }

  private CodeletText.Function describe(Node function) {
    Optional<Node> definition =
        Optional.of(function.definition()).filter(own -> own.isDefinition() && own.isInMainFile());
    Set<Node> reached = new LinkedHashSet<>();
    Optional<Impurity> impurity =
        clang_getResultType(function.type()).kind() == CXType_Void
            ? definition.flatMap(own -> impurityOf(own, reached))
            : Optional.of(
                new Impurity(function.start().offset(), function.name(), "returns a value", true));
    Node fullest = definition.orElse(function);
    return new CodeletText.Function(
        function.name(),
        declarationOf(function),
        definition.map(this::declarationOf),
        reached.stream().filter(Node::isInMainFile).map(macros::range).toList(),
        impurity,
        obstacleOf(fullest, reached),
        reached.stream().anyMatch(AddressUses::dropConst),
        cpp ? Extracts.NONE : new Extracts(unit, topLevel, lines, macros).of(fullest, List.of()));
  }

  private Declaration declarationOf(Node function) {
    return new Declaration(
        macros.range(function),
        parametersOf(function).map(this::parameterOf).toList(),
        Optional.of(function).filter(Node::isDefinition).map(own -> macros.range(own.last())));
  }

  private static Stream<Node> parametersOf(Node function) {
    return function.children().stream().filter(child -> child.is(CXCursor_ParmDecl));
  }

  private Parameter parameterOf(Node parameter) {
    List<CXType> layers = Types.layers(parameter.type());
    CXType element = Types.underlying(Iterables.getLast(layers));
    Optional<CType> number =
        Optional.of(element)
            .filter(Types::isNumber)
            .map(
                type ->
                    Types.isInteger(type)
                        ? Types.integral(type)
                        : new CType.Floating(Types.size(type)));
    return new Parameter(
        parameter.name(),
        macros.range(parameter),
        QUALIFIER.matcher(Libclang.take(clang_getTypeSpelling(element))).replaceAll(""),
        Types.size(element),
        number,
        layers.subList(0, layers.size() - 1).stream()
            .map(layer -> layer.kind() == CXType_ConstantArray ? clang_getArraySize(layer) : -1L)
            .toList(),
        AddressUses.isReadOnly(parameter));
  }

  private Optional<String> obstacleOf(Node function, Set<Node> reached) {
    if (cpp) {
      return Optional.of("it is C++");
    }
    if (function.type().kind() == CXType_FunctionProto
        ? clang_isFunctionTypeVariadic(function.type()) != 0
        : parametersOf(function).findAny().isPresent()) {
      return Optional.of("its parameters have no fixed list");
    }
    List<String> names =
        Stream.concat(Stream.of(function), parametersOf(function)).map(Node::name).toList();
    if (names.lastIndexOf(function.name()) > 0) {
      return Optional.of("a parameter has the function's name");
    }
    if (!names.stream().allMatch(CharMatcher.ascii()::matchesAllOf)) {
      return Optional.of("its name or a parameter's isn't ASCII");
    }
    if (reached.stream().anyMatch(AddressUses::areIn)) {
      return Optional.of("it depends on where its arrays are");
    }
    return parametersOf(function)
        .filter(parameter -> !isSendable(Types.layers(parameter.type())))
        .findFirst()
        .map(each -> "`" + each.name() + "` holds pointers, is volatile or has no known size");
  }

  private static boolean isSendable(List<CXType> layers) {
    return layers.stream().allMatch(layer -> clang_isVolatileQualifiedType(layer) == 0)
        && isFlat(layers.get(layers.get(0).kind() == CXType_Pointer ? 1 : 0));
  }

  /** Whether its bytes mean the same at any address. */
  static boolean isFlat(CXType type) {
    if (Types.isArray(type)) {
      return isFlat(clang_getArrayElementType(type));
    }
    return type.kind() == CXType_Record
        ? Types.size(type) > 0
            && Libclang.fields(type).stream()
                .map(Types::declared)
                .allMatch(field -> Types.size(field) > 0 && isFlat(field))
        : Types.isNumber(Types.underlying(type)) || type.kind() == CXType_Complex;
  }

  /** The place is that in the codelet itself. */
  private Optional<Impurity> impurityOf(Node function, Set<Node> reached) {
    if (!reached.add(function)) {
      return Optional.empty();
    }
    for (Node node : function.subtree()) {
      Optional<Impurity> found =
          node.is(CXCursor_GCCAsmStmt)
              ? Optional.of(new Impurity(0, function.name(), "has assembly", false))
              : node.is(CXCursor_DeclRefExpr)
                  ? node.referenced().flatMap(target -> impurityIn(target, reached))
                  : Optional.empty();
      if (found.isPresent()) {
        return found.map(
            own -> new Impurity(node.start().offset(), own.name(), own.deed(), own.sure()));
      }
    }
    return Optional.empty();
  }

  private Optional<Impurity> impurityIn(Node target, Set<Node> reached) {
    String name = target.name();
    if (target.isVariable() && target.hasStaticStorage()) {
      return Roles.isConst(target) && isFlat(target.type())
          ? Optional.empty()
          : Optional.of(new Impurity(0, name, "uses the static variable `" + name + "`", true));
    }
    if (!target.isFunction()) {
      return Optional.empty();
    }
    Node definition = target.definition();
    if (definition.isDefinition() && !definition.isInSystemHeader()) {
      return impurityOf(definition, reached);
    }
    boolean seen = definition.isInSystemHeader();
    String deed = "calls `" + name + (seen ? "`" : "`, whose body isn't in this file");
    return isArithmetic(name) ? Optional.empty() : Optional.of(new Impurity(0, name, deed, seen));
  }

  private static boolean isArithmetic(String name) {
    return Stream.of(name, name.replaceFirst("^__builtin_", ""))
        .flatMap(each -> Stream.of(each, each.replaceFirst("[fl]$", "")))
        .anyMatch(Closures.ON_DEVICE::contains);
  }
}
