package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_FirstPreprocessing;
import static org.bytedeco.llvm.global.clang.CXCursor_InclusionDirective;
import static org.bytedeco.llvm.global.clang.CXCursor_LastPreprocessing;
import static org.bytedeco.llvm.global.clang.CXCursor_MacroDefinition;
import static org.bytedeco.llvm.global.clang.CXCursor_MacroExpansion;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.graph.Traverser;
import heddle.syntax.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/**
 * Which macro each name stands for at each moment, and the outermost uses in the user's files.
 *
 * <p>libclang records definitions and uses, but no {@code #undef}. Those of the main file are
 * merged in from its lines.
 */
final class Macros {
  private final TranslationUnit unit;
  private final Lines lines;
  private final ListMultimap<String, Change> changes = ArrayListMultimap.create();
  private final Map<Long, NavigableMap<Integer, Use>> uses = new HashMap<>();
  private final List<Macro> objectLike = new ArrayList<>();

  /**
   * A definition, or the end of one.
   *
   * @param moment its place among all the preprocessor's events
   * @param offset where in the main file it happens, or is included
   */
  private record Change(int moment, int offset, Optional<Macro> macro) {}

  /** An outermost use of a macro, with its arguments. */
  record Use(
      long file, Range range, int moment, List<Token> written, Expander.Expansion expansion) {
    List<Token> tokens() {
      return expansion.tokens();
    }
  }

  /** {@code isOwn} tells the main file and its headers from the files that include it. */
  Macros(TranslationUnit unit, List<Node> topLevel, Lines lines, LongPredicate isOwn) {
    this.unit = unit;
    this.lines = lines;
    Deque<Lines.Line> removals = new ArrayDeque<>();
    lines.directives().stream()
        .filter(line -> line.name().equals("undef") && line.active() && !line.rest().isEmpty())
        .forEach(removals::add);
    int moment = 0;
    int offset = 0;
    boolean entered = false;
    for (Node node : topLevel) {
      if (node.kind() < CXCursor_FirstPreprocessing || node.kind() > CXCursor_LastPreprocessing) {
        continue;
      }
      boolean users = !node.is(CXCursor_MacroDefinition) || !node.isInSystemHeader();
      if (users && node.isInMainFile()) {
        offset = node.start().offset();
      } else if (users && entered && !isOwn.test(node.start().place().file())) {
        offset = unit.source().length();
      }
      entered |= node.is(CXCursor_InclusionDirective) && unit.includesMainFile(node);
      while (!removals.isEmpty() && removals.element().range().start() < offset) {
        remove(removals.remove(), moment++);
      }
      if (node.is(CXCursor_MacroDefinition)) {
        Macro macro = new Macro(unit, node);
        changes.put(macro.name(), new Change(moment, offset, Optional.of(macro)));
        if (users && !macro.form().functionLike() && !macro.form().body().isEmpty()) {
          objectLike.add(macro);
        }
      } else if (node.is(CXCursor_MacroExpansion)) {
        addUse(node, moment);
      }
      moment++;
    }
    while (!removals.isEmpty()) {
      remove(removals.remove(), moment++);
    }
  }

  private void remove(Lines.Line line, int moment) {
    changes.put(
        line.rest().get(0).text(), new Change(moment, line.range().start(), Optional.empty()));
  }

  private void addUse(Node node, int moment) {
    Place start = node.start().place();
    boolean inMain = unit.isMain(start);
    if (useAt(start).isPresent() || (inMain && !lines.isCode(start.offset()))) {
      return;
    }
    Range range = new Range(start.offset(), Math.max(start.offset(), node.end().offset()));
    List<Token> written = inMain ? lines.code(range) : unit.lexer().tokens(node);
    Expander.Expansion expansion = expand(written, moment);
    // An expansion that ends in the name of a function-like macro takes the arguments after it.
    while (inMain && takesArguments(expansion.tokens(), moment)) {
      List<Token> rest = lines.codeFrom(range.end());
      int close = Token.closing(rest, 0);
      if (close < 0) {
        break;
      }
      range = new Range(range.start(), rest.get(close).end());
      written = lines.code(range);
      expansion = expand(written, moment);
    }
    uses.computeIfAbsent(start.file(), unused -> new TreeMap<>())
        .put(range.start(), new Use(start.file(), range, moment, written, expansion));
  }

  private boolean takesArguments(List<Token> tokens, int moment) {
    if (tokens.isEmpty()) {
      return false;
    }
    Token last = tokens.get(tokens.size() - 1);
    return last.is("_Pragma")
        || lookUp(last.text(), moment)
            .filter(macro -> macro.form().functionLike() && !last.via().contains(macro))
            .isPresent();
  }

  Expander.Expansion expand(List<Token> tokens, int moment) {
    return Expander.expand(tokens, name -> lookUp(name, moment));
  }

  private Optional<Macro> lookUp(String name, int moment) {
    if (changes.containsKey(name)) {
      for (Change change : Lists.reverse(changes.get(name))) {
        if (change.moment() < moment) {
          return change.macro();
        }
      }
    }
    return Optional.empty();
  }

  /** What a name stands for at an offset of the main file. */
  Optional<Macro> definedAt(String name, int offset) {
    return Lists.reverse(changes.get(name)).stream()
        .filter(change -> change.offset() <= offset)
        .findFirst()
        .flatMap(Change::macro);
  }

  /** Whether a name has been a macro at any time. */
  boolean isEverDefined(String name) {
    return changes.containsKey(name);
  }

  /** The macros that may take part in a use, also those that expand to nothing. */
  Set<Macro> involvedIn(Use use) {
    return involvedIn(use, any -> false);
  }

  /** The same without some macros, and those that only they lead to. */
  Set<Macro> involvedIn(Use use, Predicate<Macro> ends) {
    Function<List<Token>, List<Macro>> named =
        tokens ->
            tokens.stream()
                .flatMap(token -> lookUp(token.text(), use.moment()).stream())
                .filter(ends.negate())
                .toList();
    Set<Macro> starts = new LinkedHashSet<>(named.apply(use.written()));
    for (Token token : use.tokens()) {
      Lists.reverse(token.via()).stream().takeWhile(ends.negate()).forEach(starts::add);
    }
    return ImmutableSet.copyOf(
        Traverser.<Macro>forGraph(macro -> named.apply(macro.form().body())).breadthFirst(starts));
  }

  /** The user's macros that have a body and no parameters. */
  List<Macro> objectLike() {
    return objectLike;
  }

  /** The part of the main file in which a macro's name has this definition. */
  Range scope(Macro macro) {
    int start = -1;
    for (Change change : changes.get(macro.name())) {
      if (start >= 0) {
        return new Range(start, change.offset());
      }
      if (change.macro().equals(Optional.of(macro))) {
        start = change.offset();
      }
    }
    return new Range(Math.max(start, 0), unit.source().length());
  }

  Optional<Use> useAt(Place place) {
    return Optional.ofNullable(uses.get(place.file()))
        .map(inFile -> inFile.floorEntry(place.offset()))
        .map(Map.Entry::getValue)
        .filter(use -> use.range().contains(place.offset()));
  }

  /** libclang records no use of a macro that {@code pop_macro} has brought back. */
  boolean isFromUnknownUse(Node node) {
    return node.start().inMacro() && useAt(node.start().place()).isEmpty();
  }

  /** The uses that start in a range of a file, in order. */
  Collection<Use> usesIn(long file, Range range) {
    NavigableMap<Integer, Use> inFile = uses.get(file);
    return inFile == null ? List.of() : inFile.subMap(range.start(), range.end()).values();
  }

  /** Where a node is in the file that it starts in, widened to whole macro uses. */
  Range range(Node node) {
    Place start = node.start().place();
    Node.Bound end = node.end();
    int last = end.place().file() == start.file() ? end.offset() : start.offset();
    int probe = end.inMacro() ? last : last - 1;
    last = useAt(new Place(start.file(), probe)).map(use -> use.range().end()).orElse(last);
    return new Range(start.offset(), Math.max(start.offset(), last));
  }

  /** The tokens that the parser sees for a range of the main file. */
  List<Token> expanded(Range range) {
    List<Token> tokens = new ArrayList<>();
    for (Token token : lines.code(range)) {
      Optional<Use> use = useAt(token.place());
      if (use.isEmpty()) {
        tokens.add(token);
      } else if (use.get().range().start() == token.start()) {
        tokens.addAll(use.get().tokens());
      }
    }
    return tokens;
  }

  /** The tokens of a declaration in the main file up to its name, and perhaps some more. */
  List<Token> specifiers(Node declaration) {
    int start = declaration.start().offset();
    return expanded(new Range(start, Math.max(start, declaration.location().offset()) + 1));
  }
}
