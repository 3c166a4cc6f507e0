package heddle.emit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.directives.Conditionals;
import heddle.edit.Insertion;
import heddle.edit.Layout;
import heddle.ir.Unit;
import heddle.plan.Kernel;
import heddle.plan.NewNest;
import heddle.plan.Region;
import heddle.plan.Stretch;
import heddle.syntax.Directive;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns regions into insertions: directives in place, or a guarded copy before the original.
 *
 * <p>In a template all that is inserted stands under an {@code if constexpr}, so other instances
 * don't even compile it. Regions for different instances may nest, or have the same range.
 */
public final class Emitter {
  /** Starts the error that {@link #renderForCheck} plants. */
  public static final String MACRO_ERROR = "a macro: ";

  private static final String ANCHOR = "heddle_anchor";
  private static final int LINE_WIDTH = 98;
  private static final int MIN_WIDTH = 60;

  private static final Expression STANDARD_CONSTEXPR_IF =
      Expression.of("defined(__cpp_if_constexpr)");

  /** These compilers take {@code if constexpr} from C++11 on, and can be told not to warn of it. */
  private static final Expression EXTENDED_CONSTEXPR_IF =
      Expression.of("defined(__cpp_constexpr) && (defined(__clang__) || __GNUC__ >= 12)");

  private final Unit unit;
  private final Dialect dialect;
  private final Layout layout;

  public Emitter(Unit unit, Dialect dialect) {
    this.unit = unit;
    this.dialect = dialect;
    this.layout = Layout.of(unit.source());
  }

  /** The headers in angle brackets with which a source file starts, whatever is inserted. */
  public List<String> leadingHeaders() {
    return Prologue.leadingLines(unit, layout).stream()
        .takeWhile(
            line ->
                !unit.syntax().header()
                    && line.name().equals("include")
                    && line.argument().startsWith("<")
                    && layout.endsLine(line.range().end()))
        .map(Directive::argument)
        .toList();
  }

  /** The file with some regions annotated, and with more text that belongs to none. */
  public byte[] render(List<Region> regions, List<Insertion> more) {
    return render(regions, new ArrayList<>(more), this::textOf);
  }

  /**
   * The same, for a compiler to check. Compilers expand macros in directives, so it also has an
   * {@code #error} with {@link #MACRO_ERROR} and the word, for each of their words that is one.
   */
  public byte[] renderForCheck(List<Region> regions) {
    List<Insertion> probes = new ArrayList<>();
    for (Region region : regions) {
      List<String> lines = new ArrayList<>();
      for (String word : region.andFallbacks().flatMap(this::wordsOf).distinct().toList()) {
        // The usual `max(a, b)` does no harm where no parenthesis follows, and is 0 in an #if.
        lines.add((word.equals("min") || word.equals("max") ? "#if " : "#ifdef ") + word);
        lines.addAll(List.of("#error " + MACRO_ERROR + word, "#endif"));
      }
      probes.add(layout.linesBefore(region.range().start(), lines));
    }
    return render(regions, probes, this::textOf);
  }

  /** The words of a region's directives. */
  private Stream<String> wordsOf(Region region) {
    return Stream.concat(
        Stream.concat(anchorOf(region).stream(), pragmasOf(region).values().stream())
            .flatMap(Pragma::words),
        region.rewrite().nest().stream()
            .flatMap(NewNest::directives)
            .flatMap(text -> Conditionals.wordsOf(text).stream()));
  }

  /** The same as {@link #render}, with the calls of {@link Counting} in or before each region. */
  public byte[] renderCounting(List<Region> regions) {
    return render(regions, new ArrayList<>(), this::countingTextOf);
  }

  private List<Insertion> countingTextOf(Region region) {
    // Counts belong to loops, and those of a run of calls are its callees'.
    if (region.isRunOfCalls()) {
      return textOf(region);
    }
    if (!Counting.isBare(region)) {
      return textOf(Counting.guardOf(region));
    }
    List<Insertion> insertions = new ArrayList<>(textOf(region));
    insertions.add(
        0,
        layout.linesBefore(
            region.range().start(),
            Counting.prefixOf(region).stream().map(SourceText::encode).toList()));
    return insertions;
  }

  private byte[] render(
      List<Region> regions, List<Insertion> insertions, Function<Region, List<Insertion>> text) {
    regions.stream()
        .flatMap(region -> dialect.declarations(region).stream())
        .distinct()
        .map(each -> layout.linesBefore(each.getKey(), List.of(each.getValue().print(LINE_WIDTH))))
        .forEach(insertions::add);
    regions.stream()
        .flatMap(region -> region.callees().stream())
        .distinct()
        .forEach(
            callee ->
                dialect
                    .callee()
                    .ifPresent(
                        pragma ->
                            insertions.add(
                                layout.linesBefore(
                                    callee.start(), List.of(pragma.print(LINE_WIDTH))))));
    // Where regions start together, the outer one opens first.
    regions.stream()
        .sorted(
            Comparator.comparingInt((Region region) -> region.range().start())
                .thenComparingInt(region -> -region.range().end()))
        .forEach(region -> insertions.addAll(text.apply(region)));
    Prologue.of(insertions, unit, layout).ifPresent(prologue -> insertions.add(0, prologue));
    return Insertion.apply(unit.source().bytes(), insertions);
  }

  /** Whether a region's text calls a {@code static} function of Heddle's. */
  public boolean callsStatics(Region region) {
    return Prologue.isCalledBy(textOf(region));
  }

  /** What a region inserts around its own loops. */
  public List<Insertion> textOf(Region region) {
    if (!region.instances().isEmpty()) {
      return copy(
          region.forBuilds(
              unit.syntax().constexprIf() ? STANDARD_CONSTEXPR_IF : EXTENDED_CONSTEXPR_IF));
    }
    List<Insertion> insertions = new ArrayList<>(region.copied() ? copy(region) : inPlace(region));
    // They go between what opens the original and what closes it.
    insertions.addAll(
        1, region.fallbacks().stream().flatMap(each -> textOf(each).stream()).toList());
    return insertions;
  }

  /** A region's directives, by the offset that they go before. */
  public ListMultimap<Integer, Pragma> pragmasOf(Region region) {
    ListMultimap<Integer, Pragma> pragmas = MultimapBuilder.treeKeys().arrayListValues().build();
    dialect.data(region).ifPresent(data -> pragmas.put(region.range().start(), data));
    region.residence().updates().forEach(each -> pragmas.put(each.offset(), dialect.update(each)));
    for (Kernel kernel : region.kernels()) {
      pragmas.putAll(kernel.range().start(), dialect.kernel(kernel, region));
      kernel.lanes().forEach(lane -> pragmas.put(lane.range().start(), dialect.lane(lane, kernel)));
      kernel.atomics().forEach(statement -> pragmas.put(statement, dialect.atomic()));
    }
    region.stretches().forEach(each -> pragmas.put(each.range().start(), dialect.stretch(each)));
    return pragmas;
  }

  private List<Insertion> inPlace(Region region) {
    Range range = region.range();
    SortedMap<Integer, List<String>> lines = directives(region, region.build());
    List<String> closers = new ArrayList<>(needsDataBlock(region) ? List.of("}") : List.of());
    // On a line of its own, the loop would seem to govern the statement that follows it there.
    if (!layout.startsLine(range.start())
        && !layout.endsLine(range.end())
        && region.build().isEmpty()) {
      requireNonNull(lines.get(range.start())).add(0, "{");
      closers.add("}");
    }
    List<Insertion> insertions = new ArrayList<>();
    for (Stretch stretch : region.stretches()) {
      Range text = stretch.range();
      requireNonNull(lines.get(text.start())).add("{");
      insertions.add(layout.linesAfter(text.end(), layout.indentAt(text.start()), List.of("}")));
    }
    lines.forEach((offset, before) -> insertions.add(layout.linesBefore(offset, before)));
    if (!closers.isEmpty()) {
      insertions.add(layout.linesAfter(range.end(), layout.indentAt(range.start()), closers));
    }
    return insertions;
  }

  private List<Insertion> copy(Region region) {
    Range range = region.range();
    String indent = layout.indentAt(range.start());
    boolean templated = !region.instances().isEmpty();
    // Braces keep the new `else` from pairing with an `if` of the user's, or seeming to.
    boolean outerBraces =
        !region.inBlock() || (templated ? !unit.syntax().constexprIf() : !region.setup().isEmpty());
    boolean elseBraces =
        region.several()
            || (!outerBraces
                && !(layout.startsLine(range.start()) && layout.endsLine(range.end())));
    List<String> lines = new ArrayList<>();
    Consumer<String> own = line -> lines.add(indent + SourceText.encode(line));
    if (outerBraces) {
      own.accept("{");
    }
    region.build().ifPresent(test -> own.accept("#if " + test.print()));
    lines.addAll(templated ? instanceBranch(region) : guardedBranch(region, 0));
    String otherwise = "} else" + (templated ? "" : labelOf(region));
    if (region.build().isPresent()) {
      Stream.of(otherwise, "#endif", "{").limit(elseBraces ? 3 : 2).forEach(own);
    } else {
      own.accept(otherwise + (elseBraces ? " {" : ""));
    }
    List<Insertion> insertions = new ArrayList<>(List.of(layout.copyBefore(range.start(), lines)));
    List<String> closers = Collections.nCopies((outerBraces ? 1 : 0) + (elseBraces ? 1 : 0), "}");
    if (!closers.isEmpty()) {
      insertions.add(layout.linesAfter(range.end(), indent, closers));
    }
    return insertions;
  }

  private String labelOf(Region region) {
    return dialect.label(region).map(name -> " " + name + ":").orElse("");
  }

  /** From {@code if constexpr} up to the brace that would close it. */
  private List<String> instanceBranch(Region region) {
    Range range = region.range();
    List<String> lines =
        head(Wrapping.disjunction("if constexpr (", region.instances(), ") {"), range, 0);
    if (!unit.syntax().constexprIf()) {
      lines.add(0, line("#pragma GCC diagnostic push", range, 0));
      lines.add(1, line("#pragma GCC diagnostic ignored \"-Wc++17-extensions\"", range, 0));
      lines.add(line("#pragma GCC diagnostic pop", range, 1));
    }
    if (!region.copied() || (region.guard().isEmpty() && region.setup().isEmpty())) {
      lines.addAll(parallelVersion(region, 1));
      return lines;
    }
    lines.addAll(guardedBranch(region, 1));
    lines.add(line("} else" + labelOf(region) + " {", range, 1));
    lines.addAll(layout.copyOf(range, 2, new TreeMap<>()));
    lines.add(line("}", range, 1));
    return lines;
  }

  /** From the guard's setup up to the brace that would close its {@code if}. */
  private List<String> guardedBranch(Region region, int level) {
    Range range = region.range();
    List<Expression> tests = region.guard().isEmpty() ? List.of(Expression.of(1)) : region.guard();
    List<String> lines = new ArrayList<>(statements(region.setup(), range, level));
    lines.addAll(head(Wrapping.conjunction("if (", tests, ") {"), range, level));
    lines.addAll(parallelVersion(region, level + 1));
    return lines;
  }

  private List<String> parallelVersion(Region region, int level) {
    Range range = region.range();
    NewNest nest = region.rewrite().nest().orElse(null);
    if (nest != null) {
      List<String> lines = new ArrayList<>(statements(nest.code(), range, level));
      lines.add(
          0, line("/* Restructured: " + String.join(", ", nest.changes()) + ". */", range, level));
      lines.addAll(1, statements(region.rewrite().before(), range, level));
      lines.addAll(statements(region.rewrite().after(), range, level));
      return lines;
    }
    List<String> lines = new ArrayList<>(statements(region.rewrite().before(), range, level));
    Optional<Pragma> anchor = anchorOf(region);
    if (anchor.isPresent()) {
      lines.add(
          0,
          line(
              "char " + ANCHOR + " = 0; /* on the device, it makes launches cheaper */",
              range,
              level));
      lines.addAll(statements(List.of(Statement.use(ANCHOR)), range, level));
      lines.add(line(anchor.get().print(LINE_WIDTH), range, level));
    }
    lines.addAll(rewritten(region, level));
    if (needsDataBlock(region)) {
      lines.add(line("}", range, level));
    }
    lines.addAll(statements(region.rewrite().after(), range, level));
    return lines;
  }

  private Optional<Pragma> anchorOf(Region region) {
    return dialect
        .anchor(ANCHOR)
        .filter(any -> region.holdsData() && !region.isOneKernel() && region.copied());
  }

  private List<String> head(List<String> words, Range range, int level) {
    List<String> lines = new ArrayList<>();
    for (String text : Wrapping.fill(words, widthAt(range.start()))) {
      lines.add(line(lines.isEmpty() ? text : Wrapping.CONTINUATION + text, range, level));
    }
    return lines;
  }

  private List<String> statements(List<Statement> statements, Range range, int level) {
    return linesOf(statements, layout.stepIn(range)).map(text -> line(text, range, level)).toList();
  }

  /** Heddle's own text, some levels deeper than a range. */
  private String line(String text, Range range, int level) {
    return layout.indentAt(range.start())
        + layout.stepIn(range).repeat(level)
        + SourceText.encode(text);
  }

  private List<String> rewritten(Region region, int level) {
    Rewriter text = new Rewriter(layout, region.range(), region.rewrite());
    directives(region, Optional.empty()).forEach(text::putBefore);
    for (Stretch stretch : region.stretches()) {
      text.enclose(stretch.range());
    }
    return text.lines(level);
  }

  private static Stream<String> linesOf(List<Statement> statements, String step) {
    return statements.stream().flatMap(statement -> statement.lines(step).stream());
  }

  private boolean needsDataBlock(Region region) {
    return (region.several() || region.opensWithUpdate()) && dialect.data(region).isPresent();
  }

  /** The lines to put before each statement that gets any. */
  private SortedMap<Integer, List<String>> directives(Region region, Optional<Expression> build) {
    SortedMap<Integer, List<String>> all = new TreeMap<>();
    for (Map.Entry<Integer, Pragma> pragma : pragmasOf(region).entries()) {
      boolean isData = all.isEmpty() && needsDataBlock(region);
      List<String> lines = all.computeIfAbsent(pragma.getKey(), unused -> new ArrayList<>());
      build.ifPresent(test -> lines.add(SourceText.encode("#if " + test.print())));
      String step = unit.source().at(pragma.getKey()) == '}' ? layout.stepIn(region.range()) : "";
      lines.add(step + SourceText.encode(pragma.getValue().print(widthAt(pragma.getKey()))));
      build.ifPresent(test -> lines.add("#endif"));
      if (isData) {
        lines.add("{");
      }
    }
    return all;
  }

  private int widthAt(int offset) {
    return Math.max(MIN_WIDTH, LINE_WIDTH - Layout.widthOf(layout.indentAt(offset)));
  }
}
