package heddle.emit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import heddle.directives.Conditionals;
import heddle.edit.Insertion;
import heddle.edit.Layout;
import heddle.ir.Unit;
import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.verdict.Guard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns regions into insertions: directives in place, or a guarded copy before the original. */
public final class Emitter {
  private static final int LINE_WIDTH = 98;
  private static final int MIN_WIDTH = 60;

  private final Unit unit;
  private final Dialect dialect;
  private final Layout layout;

  public Emitter(Unit unit, Dialect dialect) {
    this.unit = unit;
    this.dialect = dialect;
    this.layout = new Layout(unit.source());
  }

  public List<Insertion> insertionsFor(Region region) {
    return region.copied() ? copy(region) : inPlace(region);
  }

  public int directivesIn(Region region) {
    return (dialect.data(region).isPresent() ? 1 : 0)
        + region.kernels().stream()
            .mapToInt(kernel -> dialect.kernel(kernel, region).size() + kernel.lanes().size())
            .sum();
  }

  /** The definitions of the macros that some regions' guards use. */
  public List<Insertion> prologueFor(List<Region> regions) {
    String guards =
        regions.stream().flatMap(r -> r.guard().stream()).map(Expression::print).collect(joining());
    List<String> definitions =
        Stream.of(Guard.APART, Guard.SAME)
            .filter(macro -> guards.contains(macro + "("))
            .flatMap(macro -> Splitter.on("\n\n").splitToStream(resource(macro + ".h").strip()))
            .toList();
    return definitions.isEmpty() ? List.of() : List.of(layout.linesAt(top(), "", definitions));
  }

  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(Emitter.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** After the last unconditional {@code #include} above the first function, or else the start. */
  private int top() {
    SourceText source = unit.source();
    Conditionals conditionals = new Conditionals(unit.syntax());
    int code = unit.syntax().functions().stream().mapToInt(f -> f.range().start()).min().orElse(0);
    return unit.syntax().directives().stream()
        .filter(line -> line.name().equals("include") && line.range().end() < code)
        .filter(line -> conditionals.isUnconditional(line.range().start()))
        .filter(line -> layout.endsLine(line.range().end()))
        .mapToInt(line -> source.lineStart(source.line(line.range().end() - 1) + 1))
        .max()
        .orElse(source.start());
  }

  private List<Insertion> inPlace(Region region) {
    List<Insertion> insertions = new ArrayList<>();
    directives(region, region.build())
        .forEach((offset, lines) -> insertions.add(layout.linesBefore(offset, lines)));
    if (needsDataBlock(region)) {
      insertions.add(closingBrace(region));
    }
    return insertions;
  }

  private List<Insertion> copy(Region region) {
    Range range = region.range();
    String indent = layout.indentAt(range.start());
    // Braces keep the new `else` from pairing with an `if` of the user's, or seeming to.
    boolean outerBraces = !region.inBlock();
    boolean elseBraces =
        region.several()
            || (!outerBraces
                && !(layout.startsLine(range.start()) && layout.endsLine(range.end())));
    List<String> lines = new ArrayList<>();
    if (outerBraces) {
      lines.add(indent + "{");
    }
    region.build().ifPresent(test -> lines.add(indent + "#if " + Insertion.encode(test.print())));
    List<String> guard =
        Wrapping.fill(Wrapping.conjunction("if (", region.guard(), ") {"), widthAt(range.start()));
    for (int i = 0; i < guard.size(); i++) {
      lines.add(indent + (i == 0 ? "" : Wrapping.CONTINUATION) + Insertion.encode(guard.get(i)));
    }
    lines.addAll(layout.copyOf(range, directives(region, Optional.empty())));
    if (needsDataBlock(region)) {
      lines.add(indent + layout.stepIn(range) + "}");
    }
    if (region.build().isPresent()) {
      lines.addAll(List.of(indent + "} else", indent + "#endif"));
      if (elseBraces) {
        lines.add(indent + "{");
      }
    } else {
      lines.add(indent + (elseBraces ? "} else {" : "} else"));
    }
    Insertion copy = layout.copyBefore(range.start(), lines);
    return outerBraces || elseBraces ? List.of(copy, closingBrace(region)) : List.of(copy);
  }

  private boolean needsDataBlock(Region region) {
    return region.several() && dialect.data(region).isPresent();
  }

  private Insertion closingBrace(Region region) {
    return layout.linesAfter(
        region.range().end(), layout.indentAt(region.range().start()), List.of("}"));
  }

  /** The lines to put before each loop that gets any. */
  private SortedMap<Integer, List<String>> directives(Region region, Optional<Expression> build) {
    SortedMap<Integer, List<String>> lines = new TreeMap<>();
    int start = region.range().start();
    dialect.data(region).ifPresent(data -> add(lines, start, List.of(data), build));
    if (needsDataBlock(region)) {
      requireNonNull(lines.get(start)).add("{");
    }
    for (Kernel kernel : region.kernels()) {
      add(lines, kernel.range().start(), dialect.kernel(kernel, region), build);
      for (Kernel lane : kernel.lanes()) {
        add(lines, lane.range().start(), List.of(dialect.lane(lane)), build);
      }
    }
    return lines;
  }

  private void add(
      SortedMap<Integer, List<String>> all,
      int offset,
      List<Pragma> pragmas,
      Optional<Expression> build) {
    List<String> lines = all.computeIfAbsent(offset, unused -> new ArrayList<>());
    build.ifPresent(test -> lines.add(Insertion.encode("#if " + test.print())));
    pragmas.forEach(pragma -> lines.add(Insertion.encode(pragma.print(widthAt(offset)))));
    build.ifPresent(test -> lines.add("#endif"));
  }

  private int widthAt(int offset) {
    return Math.max(MIN_WIDTH, LINE_WIDTH - Layout.widthOf(layout.indentAt(offset)));
  }
}
