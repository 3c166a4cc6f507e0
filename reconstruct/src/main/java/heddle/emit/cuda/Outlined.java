package heddle.emit.cuda;

import com.google.common.collect.ImmutableSet;
import heddle.plan.Grid;
import heddle.plan.Grid.Dimension;
import heddle.plan.Kernel;
import heddle.plan.NewKernel;
import heddle.plan.Region;
import heddle.plan.Stretch;
import heddle.scalars.Reduction;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Some code of a region that becomes a kernel.
 *
 * @param text what the launch takes the place of; absent in a new nest
 * @param cached those of the privates that a block shares
 * @param counters those of the loops that its threads share, which its body declares
 * @param results the variables that it assigns for the host
 * @param constant present if its threads wait for each other: the arrays that none of them writes
 * @param sizes what the launch needs to know
 * @param body its lines, given the type of each variable by its name
 */
record Outlined(
    String mark,
    Optional<Range> text,
    List<Variable> privates,
    List<Variable> cached,
    List<Variable> counters,
    List<Reduction> reductions,
    List<Variable> results,
    Optional<ImmutableSet<String>> constant,
    Launch launch,
    List<Expression> sizes,
    Function<UnaryOperator<String>, List<String>> body) {

  /** A way to arrange threads. */
  enum Launch {
    ONE("heddle::one_thread(", "", List.of()),
    COVER("heddle::cover(", "", List.of("nx", "ny", "nz")),
    TEAMS("heddle::in_teams(", "", List.of("lanes", "teams", "nz")),
    WARPS("heddle::in_warps(", "__launch_bounds__(256) ", List.of("threads")),
    PERSISTENT("heddle::all_at_once(", "__launch_bounds__(1024) ", List.of("threads")),
    TILES("heddle::in_tiles(", "__launch_bounds__(256, 3) ", List.of("rows", "columns"));

    final String call;
    final String bounds;

    @SuppressWarnings("ImmutableEnumChecker") // Each is from List.of.
    final List<String> sizes;

    Launch(String call, String bounds, List<String> sizes) {
      this.call = call;
      this.bounds = bounds;
      this.sizes = sizes;
    }
  }

  /** Those of a region, in the order of its text. */
  static List<Outlined> allOf(Region region, Bodies bodies) {
    List<Outlined> all = new ArrayList<>();
    region.kernels().forEach(kernel -> all.add(of(kernel, region, bodies)));
    region.stretches().forEach(stretch -> all.add(of(stretch, region, bodies)));
    all.sort(Comparator.comparingInt(each -> each.text().orElseThrow().start()));
    region.rewrite().nest().stream()
        .flatMap(nest -> nest.kernels().stream())
        .forEach(kernel -> all.add(of(kernel)));
    return all;
  }

  private static Outlined of(Kernel kernel, Region region, Bodies bodies) {
    Grid grid = kernel.device().grid().orElseThrow();
    boolean teams = !kernel.lanes().isEmpty();
    List<Expression> sizes =
        (teams
                ? Stream.of(Dimension.LANES, Dimension.TEAMS, Dimension.Z)
                : Stream.of(Dimension.X, Dimension.Y, Dimension.Z))
            .flatMap(dimension -> lengthOf(grid, dimension).stream())
            .toList();
    return new Outlined(
        Sketch.markOf(kernel.range().start(), region),
        Optional.of(kernel.range()),
        kernel.privates(),
        grid.cached(),
        grid.spreads().stream()
            .flatMap(own -> own.header().stream())
            .map(own -> own.counter())
            .toList(),
        kernel.reductions(),
        List.of(),
        Optional.of(grid.constant()).filter(any -> teams),
        teams ? Launch.TEAMS : Launch.COVER,
        sizes,
        types -> bodies.of(kernel, region, types));
  }

  private static Optional<Expression> lengthOf(Grid grid, Dimension dimension) {
    return grid.spreads().stream()
        .filter(spread -> spread.dimension() == dimension)
        .map(Grid.Spread::length)
        .distinct()
        .reduce((a, b) -> new Expression.Call("heddle_max", List.of(a, b)));
  }

  private static Outlined of(Stretch stretch, Region region, Bodies bodies) {
    return new Outlined(
        Sketch.markOf(stretch),
        Optional.of(stretch.range()),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        stretch.results(),
        Optional.empty(),
        Launch.ONE,
        List.of(),
        types -> bodies.of(stretch.range(), region));
  }

  private static Outlined of(NewKernel kernel) {
    return new Outlined(
        kernel.name(),
        Optional.empty(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        Optional.of(kernel.constant()).filter(any -> kernel.form() == NewKernel.Form.PERSISTENT),
        Launch.valueOf(kernel.form().name()),
        kernel.sizes(),
        types ->
            kernel.code().stream()
                .flatMap(statement -> statement.lines(Bodies.STEP).stream())
                .map(line -> Bodies.STEP + SourceText.encode(line))
                .toList());
  }
}
