package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import heddle.clang.Roles.Role;
import heddle.ir.MacroSymbol;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceFunction.Folded;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.llvm.clang.CXType;

/** Finds each value in a function that depends on an integer macro, and which can be symbols. */
final class Foldings {
  private final TranslationUnit unit;
  private final Macros macros;
  private final Functions functions;
  private final Names names;
  private final Dependencies dependencies;

  /** The lambdas and local functions inside each function, at any depth. */
  private final ListMultimap<Node, Node> nested = ArrayListMultimap.create();

  /**
   * A place where Clang would fold a macro's value into the code.
   *
   * @param pins what a guard must test if it isn't made a symbol
   */
  record Folding(List<Folded> pins, Optional<Symbols.Site> site) {}

  /** The uses of one name that a single macro definition would replace. */
  private record Group(Range range, Node declaration) {}

  Foldings(
      TranslationUnit unit,
      List<Node> topLevel,
      Macros macros,
      Functions functions,
      Compilation compilation) {
    this.unit = unit;
    this.macros = macros;
    this.functions = functions;
    this.names = new Names(topLevel, compilation.isCpp());
    var integers = new IntegerMacros(macros, new Calculator(compilation), names::isNeverHidden);
    this.dependencies = new Dependencies(macros, functions, integers, compilation.isCpp());
    for (Node inner : functions.definitions()) {
      for (var outer = inner.function(); outer.isPresent(); outer = outer.get().function()) {
        nested.put(outer.get(), inner);
      }
    }
  }

  /** The foldings of a function, with those of the lambdas and classes inside it. */
  List<Folding> in(Node function, SourceFunction source) {
    boolean takesCalls =
        !source.instance() && !functions.isTemplated(function) && !functions.isConstexpr(function);
    return new Finder(function, source, takesCalls).find();
  }

  private final class Finder {
    private final Node function;
    private final SourceFunction source;
    private final boolean takesCalls;
    private final List<Range> loops = new ArrayList<>();
    private final List<Folding> found = new ArrayList<>();
    private final Map<Pin, Integer> firstUses = new HashMap<>();

    Finder(Node function, SourceFunction source, boolean takesCalls) {
      this.function = function;
      this.source = source;
      this.takesCalls = takesCalls;
      source.loops().forEach(loop -> loops.add(loop.range()));
      for (Node inner : nested.get(function)) {
        if (inner.holds(Node::isLoop)) {
          loops.add(macros.range(inner));
        }
      }
    }

    List<Folding> find() {
      Scan scan = dependencies.scan(function, Role.EXECUTED);
      scan.values().forEach(this::addMacro);
      Map<Group, List<Scan.Link>> groups = new LinkedHashMap<>();
      for (Scan.Link link : scan.links()) {
        if (!dependencies.pins(link.declaration(), link.whole()).isEmpty()) {
          Node from = link.from();
          Range range = from.isInMainFile() ? macros.range(from) : source.range();
          groups
              .computeIfAbsent(new Group(range, link.declaration()), unused -> new ArrayList<>())
              .add(link);
        }
      }
      groups.forEach(this::addName);
      if (!names.calledImplicitly().isEmpty() && function.holds(Foldings::isOfClassType)) {
        for (Node callee : names.calledImplicitly()) {
          add(source.range().start(), dependencies.pins(callee, false), Optional.empty());
        }
      }
      return found;
    }

    private void addMacro(Scan.Value value) {

      Pin pin = value.macro().pin();
      boolean inMain = unit.isMain(new Place(value.file(), 0));
      Optional<Symbols.Site> site = Optional.empty();
      if (inMain && value.executed()) {
        // Only a cast by name would keep the type of an enumeration.
        CXType type = value.macro().nodes().get(0).type();
        site = type.kind() == CXType_Enum ? site : site(value.range(), pin, type);
      }
      add(inMain ? value.range().start() : source.range().start(), Set.of(pin), site);
    }

    private void addName(Group group, List<Scan.Link> links) {
      Node declaration = group.declaration();
      Node name = links.get(0).from();
      boolean whole = links.stream().anyMatch(Scan.Link::whole);
      Optional<Symbols.Site> site = Optional.empty();
      if (!whole && isReplaceable(group, links)) {
        int declared = declaration.isInMainFile() ? macros.range(declaration).end() : 0;
        Range scope = new Range(declared, unit.source().length());
        site =
            name.value()
                .map(value -> new Pin(declaration.name(), value, scope))
                .flatMap(pin -> site(group.range(), pin, name.type()));
      }
      add(group.range().start(), dependencies.pins(declaration, whole), site);
    }

    /** Whether a macro with the constant's name would replace just these reads of its value. */
    private boolean isReplaceable(Group group, List<Scan.Link> links) {
      if (!names.isNeverHidden(group.declaration())
          || !links.stream()
              .allMatch(link -> link.role() == Role.EXECUTED && isRead(link.from()))) {
        return false;
      }
      String name = group.declaration().name();
      List<Token> tokens = macros.expanded(group.range());
      return tokens.stream().noneMatch(token -> token.place().equals(Place.NOWHERE))
          && tokens.stream().filter(token -> token.is(name)).count()
              == links.stream().map(link -> link.from().start()).distinct().count();
    }

    private Optional<Symbols.Site> site(Range range, Pin pin, CXType type) {
      if (!takesCalls || !reachesLoops(pin)) {
        return Optional.empty();
      }
      MacroSymbol symbol =
          new MacroSymbol(pin.spelling(), Types.integral(type), pin.value(), pin.scope());
      CXType result = clang_getUnqualifiedType(Types.underlying(type));
      return Optional.of(
          new Symbols.Site(
              range,
              symbol,
              Libclang.take(clang_getTypeSpelling(result)),
              type.kind() == CXType_Enum));
    }

    private boolean reachesLoops(Pin pin) {
      return loops.stream().allMatch(pin.scope()::contains);
    }

    /** A value that has a spelling is pinned for its whole function, wherever that uses it. */
    private boolean isNews(Pin pin, int offset) {
      Integer first = firstUses.get(pin);
      if (first != null && first <= offset) {
        return false;
      }
      if (!nested.containsKey(function)
          && !pin.spelling().isEmpty()
          && reachesLoops(pin)
          && source.range().contains(offset)) {
        firstUses.put(pin, offset);
      }
      return true;
    }

    private void add(int offset, Collection<Pin> pins, Optional<Symbols.Site> site) {
      found.add(
          new Folding(
              pins.stream()
                  .filter(pin -> site.isPresent() || isNews(pin, offset))
                  .map(
                      pin ->
                          new Folded(
                              offset,
                              reachesLoops(pin) ? pin.spelling() : "",
                              pin.value(),
                              pin.scope()))
                  .toList(),
              site));
    }
  }

  private static boolean isOfClassType(Node node) {
    return node.isExpression()
        && Types.layers(node.type()).stream().anyMatch(type -> type.kind() == CXType_Record);
  }

  /** Whether a node is an unqualified name in the main file whose address isn't taken. */
  private static boolean isRead(Node name) {
    Node user = name.parent().orElse(name);
    while (user.is(CXCursor_ParenExpr) && user.parent().isPresent()) {
      user = user.parent().get();
    }
    return name.is(CXCursor_DeclRefExpr)
        && name.isInMainFile()
        && name.start().equals(name.location())
        && !(user.is(CXCursor_UnaryOperator) && user.unaryOperator() == CXUnaryOperator_AddrOf);
  }
}
