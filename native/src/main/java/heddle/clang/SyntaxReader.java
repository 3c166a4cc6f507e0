package heddle.clang;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.bytedeco.llvm.global.clang.CXCursor_InclusionDirective;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import heddle.clang.PrivateCopy.Edit;
import heddle.syntax.Directive;
import heddle.syntax.Hints;
import heddle.syntax.Identity;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceFunction.Folded;
import heddle.syntax.SourceLoop;
import heddle.syntax.Syntax;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXType;

/** Puts the syntax of a parsed file together, and the edits that its private copy needs. */
final class SyntaxReader {
  private final TranslationUnit unit;
  private final boolean cpp;
  private final Lines lines;
  private final Macros macros;
  private final Types types;
  private final Variables variables;

  private final List<Directive> directives;
  private final DormantDirectives dormant;
  private final Hints hints;
  private final List<Definition> definitions = new ArrayList<>();
  private final List<Definition> instances = new ArrayList<>();
  private final List<Foldings.Folding> foldings = new ArrayList<>();
  private final Externals externals = new Externals();
  private final boolean header;
  private final List<Syntax.Inclusion> inclusions;
  private boolean wantsSymbols;

  /**
   * A function, as yet without its folded values.
   *
   * @param hosts the text elsewhere whose constants may be folded into it: the function around a
   *     lambda, and the users of an instance, which give it its arguments
   */
  private record Definition(SourceFunction source, List<String> linkerNames, List<Range> hosts) {}

  SyntaxReader(TranslationUnit unit, Compilation compilation) throws CompileException {
    this.unit = unit;
    this.cpp = compilation.isCpp();
    List<Node> topLevel = unit.topLevel();
    this.lines = new Lines(unit);
    Translation translation = compilation.translation();
    this.header = translation.header();
    this.inclusions = Inclusions.among(translation.watched(), unit, topLevel);
    Supplier<Inclusions> files = Suppliers.memoize(() -> new Inclusions(unit, lines));
    this.macros = new Macros(unit, topLevel, lines, file -> !header || files.get().isOwn(file));
    this.dormant = new DormantDirectives(unit, topLevel, macros);
    this.types = new Types(unit.pointerBytes());
    this.variables = new Variables(unit, types, compilation.isCpp());
    Functions functions = new Functions(topLevel, macros, variables, cpp);
    Statements statements = new Statements(lines, macros);
    Loops loops = new Loops(lines, macros, statements, variables, cpp);
    Foldings finder = new Foldings(unit, topLevel, macros, functions, compilation);
    long readings =
        topLevel.stream()
                .filter(node -> node.is(CXCursor_InclusionDirective) && unit.includesMainFile(node))
                .count()
            + (translation.file().equals(translation.root()) ? 1 : 0);
    boolean readAgain = readings > 1 && !(header && unit.isMainGuarded());
    Optional<Borrowings> borrowings =
        header
            ? Optional.of(
                new Borrowings(unit, topLevel, macros, files.get(), new Calculator(compilation)))
            : Optional.empty();
    for (Node node : functions.definitions()) {
      Nesting.check(node, translation.file());
      SourceFunction source = describe(node, node, readAgain, functions, loops);
      if (readAgain) {
        source = source.with(List.of(), Identity.lacking("its file is included more than once"));
      } else if (!source.generic()) {
        source = identified(source, Identity.PLAIN, borrowings, node, node);
      }
      Node outermost = node;
      while (outermost.function().isPresent()) {
        outermost = outermost.function().get();
      }
      List<Range> hosts = outermost.equals(node) ? List.of() : List.of(macros.range(outermost));
      definitions.add(new Definition(source, functions.linkerNames(node), hosts));
      if (!node.isInside(Node::isFunction)) {
        List<Foldings.Folding> found = finder.in(node, source);
        foldings.addAll(found);
        // No loop runs the code of a main that has none of its own.
        boolean idle = source.name().equals("main") && !node.holds(Node::isLoop);
        wantsSymbols |= !idle && found.stream().anyMatch(folding -> folding.site().isPresent());
      }
    }
    Scopes scopes = new Scopes(topLevel, functions.definitions(), macros, variables);
    this.directives =
        new Directives(lines, macros, statements, functions.definitions(), scopes).list();
    this.hints =
        new HintReader(
                unit,
                topLevel,
                lines,
                functions,
                definitions.stream().map(Definition::source).toList())
            .read();
    if (cpp && !readAgain) {
      Supplier<InstanceTests> tests =
          Suppliers.memoize(
              () -> new InstanceTests(new TypeNames(unit, topLevel, files.get()), macros));
      for (Instances.Instance instance :
          new Instances(Iterables.concat(topLevel, unit.appended()), functions).list()) {
        Node node = instance.node();
        SourceFunction source = describe(node, instance.template(), true, functions, loops);
        if (!source.loops().isEmpty()) {
          Identity identity = tests.get().of(node, instance.template());
          source = identified(source, identity, borrowings, node, instance.template());
        }
        variables.linkStatics(node);
        foldings.addAll(finder.in(node, source));
        List<Range> hosts = instance.users().stream().map(macros::range).toList();
        instances.add(new Definition(source, Functions.manglings(node), hosts));
      }
    }
  }

  private static SourceFunction identified(
      SourceFunction source,
      Identity identity,
      Optional<Borrowings> borrowings,
      Node function,
      Node text) {
    return source.with(
        List.of(),
        borrowings
            .filter(unused -> !source.loops().isEmpty() && identity.obstacle().isEmpty())
            .map(header -> header.complete(identity, function, text))
            .orElse(identity));
  }

  /** {@code text} is the function itself, or the template that it is an instance of. */
  private SourceFunction describe(
      Node function, Node text, boolean generic, Functions functions, Loops loops) {
    if (cpp && !(function.equals(text) && functions.isGeneric(text))) {
      externals.addCalledBy(function);
    }
    List<Variable> locals = functions.locals(function);
    Optional<CXType> owner = cpp ? Functions.ownClass(function) : Optional.empty();
    Optional<CXType> outerOwner = Optional.empty();
    if (function.isExpression() && owner.isPresent()) {
      types.setCaptures(owner.get(), new Captures(types).of(function, locals));
      outerOwner = Functions.enclosingClass(function);
    }
    return new SourceFunction(
        Functions.name(text),
        macros.range(text),
        loops.below(function),
        loops.callRunsIn(function),
        locals,
        List.of(),
        generic || functions.isGeneric(text),
        !function.equals(text),
        functions.isInConstexpr(text),
        owner.map(types::key).orElse(""),
        outerOwner.map(types::key).orElse(""),
        variables.namedIn(function).stream()
            .filter(each -> each.storage() != Variable.Storage.AUTOMATIC)
            .toList(),
        Identity.PLAIN);
  }

  /** Blanks out each {@code #line}, which would give the IR the places of another file. */
  List<Edit> renumberings() {
    return lines.directives().stream()
        .filter(line -> line.active() && line.renumbers())
        .map(line -> new Edit(line.range(), ""))
        .toList();
  }

  /** Makes Clang emit the definitions that nothing uses. */
  List<Edit> keepers(Set<String> emitted) {
    List<Definition> unused =
        definitions.stream()
            .filter(definition -> !definition.linkerNames().isEmpty())
            .filter(definition -> definition.linkerNames().stream().noneMatch(emitted::contains))
            .toList();
    if (cpp || unused.isEmpty()) {
      return unused.stream()
          .map(each -> Edit.insert(each.source().range().start(), "__attribute__((__used__)) "))
          .toList();
    }
    // Without overloads a name is enough, which also reaches each function that one macro defines.
    String names = unused.stream().map(each -> each.source().name()).collect(joining(", "));
    return List.of(
        Edit.insert(
            unit.source().length(),
            "\n\n#ifndef __heddle_keep\n#define __heddle_keep __heddle_keep\n"
                + "__attribute__((__used__)) static void *const __heddle_keep[] = {"
                + names
                + "};\n#endif\n"));
  }

  /** Whether symbols are worth another run of Clang. */
  boolean wantsSymbols() {
    return wantsSymbols;
  }

  /** Reads the file for a private copy that has these edits, and perhaps calls for its macros. */
  Reading read(List<Edit> edits, boolean symbolic) {
    List<Symbols.Site> sites = new ArrayList<>();
    Set<Folded> folded = new LinkedHashSet<>();
    for (Foldings.Folding folding : foldings) {
      folding
          .site()
          .filter(site -> symbolic)
          .ifPresentOrElse(sites::add, () -> folded.addAll(folding.pins()));
    }
    NavigableMap<Integer, List<Folded>> byOffset =
        folded.stream().collect(groupingBy(Folded::offset, TreeMap::new, toList()));
    Symbols symbols = new Symbols(sites, unit.source().start(), cpp);
    List<SourceFunction> sources = new ArrayList<>();
    ImmutableMap.Builder<String, SourceFunction> linked = ImmutableMap.builder();
    for (Definition definition : definitions) {
      SourceFunction source = withFolded(definition, byOffset);
      sources.add(source);
      definition.linkerNames().forEach(name -> linked.put(name, source));
    }
    for (Definition instance : instances) {
      SourceFunction source = withFolded(instance, byOffset);
      instance.linkerNames().forEach(name -> linked.put(name, source));
    }
    return new Reading(
        Stream.concat(symbols.edits().stream(), edits.stream()).toList(),
        new Syntax(
            List.copyOf(sources),
            directives,
            lines.skipped(),
            types.members(),
            cpp,
            header,
            macros.isEverDefined("__cpp_if_constexpr"),
            inclusions,
            types.unmappable(),
            externals.names(),
            hints),
        symbols.byFunction(),
        linked.buildKeepingLast(),
        variables.globals(),
        variables.asmLabels(),
        dormant);
  }

  private static SourceFunction withFolded(
      Definition definition, NavigableMap<Integer, List<Folded>> all) {
    SourceFunction function = definition.source();
    Range range = function.range();
    Set<Folded> folded = new LinkedHashSet<>();
    Set<Folded> own = new HashSet<>();
    List<Folded> near =
        Stream.concat(Stream.of(range), definition.hosts().stream())
            .flatMap(text -> all.subMap(text.start(), text.end()).values().stream())
            .flatMap(List::stream)
            .toList();
    for (Folded each : near) {
      if (range.contains(each.offset())) {
        folded.add(each);
        own.add(each);
      } else {
        String spelling = each.scope().contains(range) ? each.spelling() : "";
        // Nothing shows where the value is used, so it counts as used in every loop.
        Stream<Range> loops =
            function.loops().stream().flatMap(SourceLoop::andDescendants).map(SourceLoop::range);
        Stream.concat(Stream.of(range), spelling.isEmpty() ? loops : Stream.empty())
            .forEach(
                use -> folded.add(new Folded(use.start(), spelling, each.value(), each.scope())));
      }
    }
    Identity identity = function.identity();
    List<Folded> inherited =
        identity.tests().isEmpty() ? List.of() : List.copyOf(Sets.difference(folded, own));
    return function.with(
        folded.stream().sorted(Comparator.comparingInt(Folded::offset)).toList(),
        new Identity(identity.tests(), identity.declarations(), inherited, identity.obstacle()));
  }
}
