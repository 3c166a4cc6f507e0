package heddle.emit.cuda;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import heddle.edit.Layout;
import heddle.emit.Dialect;
import heddle.emit.Pragma;
import heddle.plan.Grid;
import heddle.plan.Kernel;
import heddle.plan.NewKernel;
import heddle.plan.NewNest;
import heddle.plan.Region;
import heddle.plan.Residence;
import heddle.plan.Rewrite;
import heddle.plan.Stretch;
import heddle.plan.Transfer;
import heddle.plan.Update;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns a device's regions into ones that have calls, and no directives. */
final class HostCode implements Dialect {
  private static final int LINE_WIDTH = 92;

  private final Layout layout;
  private final Map<Rewrite, String> labels = new HashMap<>();

  HostCode(Layout layout) {
    this.layout = layout;
  }

  /** What a transfer's elements are counted from. */
  static String pointerOf(Transfer transfer) {
    return transfer.section().isEmpty() ? "&" + transfer.name() : transfer.name();
  }

  /**
   * The region with a call for each kernel. It begins last in the guard, unless its data needs some
   * of its own declarations. Then a failure jumps to the original.
   *
   * @param pins constant tests that its kernels were written for this build
   */
  Region lower(Region region, List<Launcher> launchers, List<String> pins, Set<String> pitched) {
    List<Expression> begin = new ArrayList<>();
    Stream.concat(
            region.transfers().stream(),
            launchers.stream().flatMap(own -> own.signature().more.stream()))
        .distinct()
        .forEach(each -> begin.add(call("HEDDLE_MAP", each, pitched.contains(each.name()))));
    begin.add(
        new Expression.Call(
            "heddle_begin", List.of(Expression.of(region.isGuest() ? "heddle_resident" : 0))));
    Rewrite old = region.rewrite();
    List<Expression> tests = new ArrayList<>(region.guard());
    List<Expression> last =
        Stream.concat(pins.stream().map(Expression::of), begin.stream()).toList();
    List<Statement> before = new ArrayList<>(old.before());
    int declarations =
        (int) before.stream().takeWhile(each -> each instanceof Statement.Declaration).count();
    boolean jumps = declarations > 0 || !old.undo().isEmpty();
    String label =
        launchers.isEmpty() ? "heddle_calls_" + region.range().start() : launchers.get(0).name();
    if (jumps) {
      List<Statement> failure = new ArrayList<>(old.undo());
      failure.add(new Statement.Simple(Expression.of("goto " + label + "_host")));
      before.add(declarations, new Statement.Control(unless(last), failure));
    } else {
      tests.addAll(last);
    }
    // Only a kernel has this counter, and declares it itself.
    before.removeIf(
        each -> each instanceof Statement.Declaration own && own.name().equals(Grid.TURN));
    Map<Range, String> replacements = replacements(region, launchers);
    for (Update update : region.residence().updates()) {
      if (update.offset() == region.range().start()) {
        before.add(statementOf(update));
      } else {
        String text = joined(statementOf(update).lines("  "), update.offset());
        replacements.merge(
            new Range(update.offset(), update.offset()),
            text + "\n" + layout.indentAt(update.offset()),
            String::concat);
      }
    }
    Predicate<Range> stays = text -> isOutside(text, launchers);
    Rewrite rewrite =
        new Rewrite(
            ImmutableMap.copyOf(replacements),
            List.copyOf(before),
            Stream.concat(Stream.of(Statement.call("heddle_end")), old.after().stream()).toList(),
            ImmutableMap.copyOf(Maps.filterKeys(old.preludes(), stays::test)),
            old.postludes(),
            List.of(),
            old.nest()
                .map(
                    nest ->
                        new NewNest(
                            nest.changes(),
                            nest.reordersSums(),
                            withCalls(nest.code(), launchers),
                            List.of())));
    if (jumps) {
      labels.put(rewrite, label + "_host");
    }
    return new Region(
        region.range(),
        region.setup(),
        tests.isEmpty() ? List.of(Expression.of(1)) : List.copyOf(tests),
        true,
        region.inBlock(),
        region.several(),
        List.of(),
        rewrite,
        List.of(),
        List.of(),
        List.of(),
        region.build(),
        region.instances(),
        Optional.empty(),
        Residence.NONE,
        region.fallbacks());
  }

  private static String unless(List<Expression> tests) {
    return "if (!("
        + String.join("\n      && ", tests.stream().map(Expression::printConjunct).toList())
        + "))";
  }

  private static boolean isOutside(Range text, List<Launcher> launchers) {
    return launchers.stream()
        .flatMap(each -> each.kernel().text().stream())
        .noneMatch(own -> own.contains(text));
  }

  private Map<Range, String> replacements(Region region, List<Launcher> launchers) {
    Map<Range, String> all =
        new LinkedHashMap<>(
            Maps.filterKeys(region.rewrite().replacements(), text -> isOutside(text, launchers)));
    for (Launcher launcher : launchers) {
      launcher
          .kernel()
          .text()
          .ifPresent(
              text -> {
                int width = LINE_WIDTH - Layout.widthOf(layout.indentAt(text.start()));
                all.put(text, joined(launcher.call(width), text.start()));
              });
    }
    return all;
  }

  private String joined(List<String> lines, int offset) {
    return SourceText.encode(String.join("\n" + layout.indentAt(offset), lines));
  }

  /** In a new nest, each mark and the block after it give way to a call. */
  private static List<Statement> withCalls(List<Statement> code, List<Launcher> launchers) {
    List<Statement> all = new ArrayList<>();
    for (int i = 0; i < code.size(); i++) {
      Statement next = code.get(i);
      Optional<Launcher> marked =
          launchers.stream()
              .filter(
                  each -> next.equals(new Statement.Pragma(NewKernel.mark(each.kernel().mark()))))
              .findFirst();
      if (marked.isPresent()) {
        all.add(new Statement.Text(marked.get().call(LINE_WIDTH - 8)));
        i++;
      } else if (next instanceof Statement.Control loop) {
        all.add(new Statement.Control(loop.head(), withCalls(loop.body(), launchers)));
      } else {
        all.add(next);
      }
    }
    return all;
  }

  private static Statement statementOf(Update update) {
    Statement copy = new Statement.Simple(call("HEDDLE_UPDATE", update.data(), false));
    return update.condition().isEmpty()
        ? copy
        : Statement.when(Expression.join("&&", update.condition()), List.of(copy));
  }

  private static Expression call(String macro, Transfer data, boolean pitched) {
    Transfer.Section section =
        data.section().orElse(new Transfer.Section(Expression.of(0), Expression.of(1)));
    return new Expression.Call(
        macro,
        List.of(
            Expression.of(pointerOf(data)),
            section.start(),
            section.length(),
            Expression.of("HEDDLE_" + data.direction() + (pitched ? " + HEDDLE_PITCHED" : ""))));
  }

  @Override
  public Optional<String> label(Region region) {
    return Optional.ofNullable(labels.get(region.rewrite()));
  }

  @Override
  public List<Pragma> kernel(Kernel kernel, Region region) {
    return List.of();
  }

  @Override
  public Pragma lane(Kernel lane, Kernel around) {
    throw new UnsupportedOperationException("no directives");
  }

  @Override
  public Pragma stretch(Stretch stretch) {
    throw new UnsupportedOperationException("no directives");
  }

  @Override
  public Pragma atomic() {
    throw new UnsupportedOperationException("no directives");
  }

  @Override
  public Optional<Pragma> data(Region region) {
    return Optional.empty();
  }
}
