package heddle.emit.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import heddle.edit.Layout;
import heddle.emit.Rewriter;
import heddle.ir.Unit;
import heddle.plan.Grid;
import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.scalars.Reduction;
import heddle.syntax.Directive;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceText;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Turns the user's statements into the body of a kernel. Their names and comments stay. Each loop
 * that threads share gets a header that gives a thread its part.
 */
record Bodies(Unit unit, boolean unrolls) {
  static final String STEP = "  ";

  private static final Statement MEET = Statement.call("heddle::meet");

  /** That of one thread. */
  List<String> of(Range text, Region region) {
    return linesOf(start(text, region), text);
  }

  /** {@code types} gives that of a variable from outside the kernel. */
  List<String> of(Kernel kernel, Region region, UnaryOperator<String> types) {
    Grid grid = kernel.device().grid().orElseThrow();
    Rewriter text = start(kernel.range(), region);
    grid.spreads().forEach(spread -> share(spread, text, types));
    for (Range target : grid.atomics()) {
      text.insert(target.start(), "heddle::atomic(");
      text.insert(target.end(), ")");
    }
    for (int loop : grid.unrolled()) {
      text.putBefore(loop, List.of("#pragma unroll " + (unrolls ? 8 : 1)));
    }
    for (Kernel lane : kernel.lanes()) {
      List<Statement> first = new ArrayList<>(List.of(MEET));
      List<Statement> last = new ArrayList<>();
      for (Reduction total : lane.reductions()) {
        Expression name = Expression.of(Signature.nameOf(total.variable()));
        first.add(Statement.call("heddle::split<" + operatorOf(total) + ">", name));
        last.add(Statement.call("heddle::join<" + operatorOf(total) + ">", name));
      }
      last.add(MEET);
      text.wrapInside(lane.range(), first, last);
    }
    for (SourceLoop loop : grid.tested()) {
      SourceLoop.Header header = loop.header().orElseThrow();
      SourceLoop.Clauses parts = header.clauses().orElseThrow();
      String test =
          Stream.of(parts.first(), parts.bound())
              .map(part -> String.join("\n", start(part, region).lines(0)).strip())
              .collect(joining(", ", "if (" + rangeOf(header, types), ").count) {"));
      text.wrapOutside(
          loop.range(),
          List.of(new Statement.Text(List.of(new String(test.getBytes(ISO_8859_1), UTF_8)))),
          List.of(new Statement.Text(List.of("}"))));
    }
    for (Grid.Solo solo : grid.solos()) {
      List<Statement> last = new ArrayList<>(List.of(new Statement.Text(List.of("}")), MEET));
      solo.results()
          .forEach(own -> last.add(Statement.call("heddle::follow", Expression.of(own.name()))));
      text.wrapOutside(
          solo.statement(),
          List.of(MEET, new Statement.Text(List.of("if (heddle::leads()) {"))),
          last);
    }
    return linesOf(text, kernel.range());
  }

  static String operatorOf(Reduction total) {
    return "heddle::"
        + switch (total.operator()) {
          case SUM -> "sum";
          case PRODUCT -> "product";
          case BIT_AND -> "bit_and";
          case BIT_OR -> "bit_or";
          case BIT_XOR -> "bit_xor";
          case AND -> "all";
          case OR -> "any";
          case MIN -> "least";
          case MAX -> "greatest";
        };
  }

  /** The region stands under the same #if lines, so only the branches that it has are kept. */
  private Rewriter start(Range range, Region region) {
    Rewriter text = new Rewriter(Layout.of(unit.source()), range, region.rewrite());
    List<Range> skipped = unit.syntax().skipped();
    Stream.concat(
            unit.syntax().directives().stream()
                .filter(Directive::alone)
                .map(Directive::range)
                .filter(line -> skipped.stream().noneMatch(gone -> gone.contains(line))),
            skipped.stream())
        .filter(range::contains)
        .forEach(text::remove);
    return text;
  }

  private static void share(Grid.Spread spread, Rewriter text, UnaryOperator<String> types) {
    String threads =
        (spread.dimension() == Grid.Dimension.LANES ? ").along" : ").on")
            + ("(heddle::" + spread.dimension().name().toLowerCase(Locale.ROOT) + "()))");
    SourceLoop.Header header = spread.header().orElse(null);
    if (header == null) {
      String own =
          "for (long long heddle_turn : heddle::below<long long>(0, heddle_turns" + threads;
      text.changeReplacements(old -> old.replace(Grid.RECOUNTED, own));
      return;
    }
    SourceLoop.Clauses parts = header.clauses().orElseThrow();
    String name = Signature.nameOf(header.counter());
    text.replace(
        new Range(spread.loop().start(), parts.first().start()),
        SourceText.encode(
            "for (" + typeOf(header, types) + " " + name + " : " + rangeOf(header, types)));
    text.replace(new Range(parts.first().end(), parts.bound().start()), ", ");
    parts
        .step()
        .ifPresent(step -> text.replace(new Range(parts.bound().end(), step.start()), ", "));
    text.replace(new Range(parts.step().orElse(parts.bound()).end(), parts.end()), threads);
  }

  private static String typeOf(SourceLoop.Header header, UnaryOperator<String> types) {
    String own = header.clauses().orElseThrow().type();
    return own.isEmpty() ? types.apply(Signature.nameOf(header.counter())) : own;
  }

  /** The start of the call that gives a counter's values. */
  private static String rangeOf(SourceLoop.Header header, UnaryOperator<String> types) {
    SourceLoop.Clauses parts = header.clauses().orElseThrow();
    String rising = parts.inclusive() ? "up_to" : "below";
    String falling = parts.inclusive() ? "down_to" : "above";
    return "heddle::" + (parts.rises() ? rising : falling) + "<" + typeOf(header, types) + ">(";
  }

  private List<String> linesOf(Rewriter text, Range range) {
    String indent = Layout.of(unit.source()).indentAt(range.start());
    return Lists.transform(
        text.lines(0),
        line ->
            line.isBlank()
                ? ""
                : line.startsWith(indent) ? STEP + line.substring(indent.length()) : line);
  }
}
