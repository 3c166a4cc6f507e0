package heddle.restructure;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.diagnostic.Refusal;
import heddle.plan.NewKernel;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes stages as kernels, and as the host's code that launches them. */
final class StageWriter {
  private static final List<String> DIMENSIONS = List.of("x", "y", "z");
  private static final Statement WAIT = Statement.call("heddle_grid.wait");

  private final Stages stages;
  private final LoopWriter.Tools tools;
  private final boolean persists;
  private final List<Draft> kernels = new ArrayList<>();

  private record Draft(
      String name,
      NewKernel.Form form,
      Twin code,
      List<Expression> sizes,
      List<Statement> sketch) {}

  /** With {@code persists}, a serial loop moves into its kernel unless it has a product. */
  StageWriter(Stages stages, LoopWriter.Tools tools, boolean persists) {
    this.stages = stages;
    this.tools = tools;
    this.persists = persists;
  }

  static boolean hasProduct(Stage stage) {
    return stage.andInner().anyMatch(Stage.Product.class::isInstance);
  }

  /** The host's code. Its blocks stay empty until {@link #finish}. */
  List<Statement> write() throws Refusal {
    return onHost(stages.outermost(), Slice.outside(tools));
  }

  /** The kernels. {@code completed} puts before some code the declarations that it needs. */
  List<NewKernel> finish(UnaryOperator<List<Statement>> completed, ImmutableSet<String> constant) {
    kernels.forEach(kernel -> kernel.sketch().addAll(completed.apply(kernel.code().plain())));
    return kernels.stream()
        .map(
            own ->
                new NewKernel(
                    own.name(),
                    own.form(),
                    completed.apply(own.code().device()),
                    own.sizes(),
                    constant))
        .toList();
  }

  private List<Statement> onHost(List<Stage> some, Slice at) throws Refusal {
    List<Statement> code = new ArrayList<>();
    for (Stage stage : some) {
      if (stage instanceof Stage.Product tiles) {
        TileWriter writer = new TileWriter(tiles.product(), at);
        code.addAll(launch(NewKernel.Form.TILES, writer.write(), writer.sizes()));
      } else if (stage instanceof Stage.Sequence loop && (!persists || hasProduct(loop))) {
        Header header = at.loopOver(loop.row(), loop.steps());
        code.add(header.around(onHost(loop.body(), at.within(loop.row(), header))));
      } else {
        NewKernel.Form form =
            stage instanceof Stage.Phase ? NewKernel.Form.WARPS : NewKernel.Form.PERSISTENT;
        code.addAll(launch(form, inKernel(stage, at), List.of(threadsOf(stage, at.rows(), at))));
      }
    }
    return code;
  }

  private List<Statement> launch(NewKernel.Form form, Twin code, List<Expression> sizes) {
    String name = "nest_" + stages.nest().study().range().start() + "_" + kernels.size();
    List<Statement> sketch = new ArrayList<>();
    kernels.add(new Draft(name, form, code, sizes, sketch));
    return List.of(new Statement.Pragma(NewKernel.mark(name)), new Statement.Block(sketch));
  }

  /** As many as its widest phase can use. One that loops gets a processor for each warp. */
  private Expression threadsOf(Stage stage, List<Row> around, Slice at) throws Refusal {
    List<Expression> all = new ArrayList<>();
    if (stage instanceof Stage.Sequence loop) {
      for (Stage inner : loop.body()) {
        all.add(threadsOf(inner, DeviceTiming.with(around, loop.row()), at));
      }
      return all.stream()
          .distinct()
          .reduce((a, b) -> new Expression.Call("heddle_max", List.of(a, b)))
          .orElseThrow();
    }
    Stage.Phase phase = (Stage.Phase) stage;
    boolean loops =
        !phase.spread().isEmpty()
            && phase.steps().stream()
                .anyMatch(step -> !DeviceTiming.inTurn(step, phase, around).isEmpty());
    all.add(
        Expression.of(
            loops ? "32.0" : phase.summed().isPresent() ? 1.0 / DeviceTiming.TERMS : "1.0"));
    for (Axis axis : phase.spread()) {
      Expression length =
          tools.words().spell(at.lengthOf(rowOf(axis, phase.steps()), phase.steps()));
      all.add(new Expression.Call("heddle_min", List.of(length, Expression.of(1 << 18))));
    }
    return new Expression.Prefix("(long long)", Expression.join("*", all));
  }

  /** Threads may take a loop's values in any direction. */
  static Row rowOf(Axis axis, List<Step> steps) {
    return new Row(Maps.toMap(steps, any -> Poly.of(axis.atom())));
  }

  private Twin inKernel(Stage stage, Slice at) throws Refusal {
    if (!(stage instanceof Stage.Sequence loop)) {
      return phase((Stage.Phase) stage, at);
    }
    Header header = at.loopOver(loop.row(), loop.steps());
    Slice inside = at.within(loop.row(), header);
    Twin body = Twin.EMPTY;
    for (int i = 0; i < loop.body().size(); i++) {
      if (loop.waits().get(i)) {
        body = body.then(Twin.onDevice(WAIT));
      }
      body = body.then(inKernel(loop.body().get(i), inside).enclosed());
    }
    return body.then(Twin.onDevice(WAIT)).in(header);
  }

  private Twin phase(Stage.Phase phase, Slice at) throws Refusal {
    if (phase.spread().isEmpty()) {
      List<Statement> code = inThread(phase, at);
      return new Twin(
          code,
          List.of(new Statement.Branch(Expression.of("heddle::is_first()"), code, List.of())));
    }
    List<Expression> lengths = new ArrayList<>();
    for (Axis axis : phase.spread()) {
      lengths.add(tools.words().spell(at.lengthOf(rowOf(axis, phase.steps()), phase.steps())));
    }
    String summed = phase.summed().map(axis -> "<" + phase.spread().indexOf(axis) + ">").orElse("");
    // Loops nest as in the source, where the bounds of each depend only on those around it.
    List<Axis> order =
        phase.steps().get(0).axes().stream()
            .filter(
                axis ->
                    phase.spread().contains(axis) && phase.summed().filter(axis::equals).isEmpty())
            .toList();
    return new Twin(
            List.of(
                Statement.use(
                    "(" + lengths.stream().map(Expression::print).collect(joining(" + ")) + ")")),
            List.of(
                new Statement.Declaration(
                    "const heddle::position",
                    "heddle_own",
                    new Expression.Call("heddle::spread" + summed, lengths))))
        .then(spread(phase, order, at));
  }

  private Twin spread(Stage.Phase phase, List<Axis> order, Slice at) throws Refusal {
    if (order.isEmpty()) {
      return phase.summed().isPresent()
          ? sum(phase, phase.summed().get(), at)
          : Twin.of(inThread(phase, at));
    }
    Row row = rowOf(order.get(0), phase.steps());
    Header header = at.loopOver(row, phase.steps());
    return spread(phase, order.subList(1, order.size()), at.within(row, header))
        .in(header, headOf(header, "on", phase.spread().indexOf(order.get(0))));
  }

  private String headOf(Header header, String how, int dimension) {
    return "for (int %s : heddle::up_to<int>(%s, %s).%s(heddle_own.%s))"
        .formatted(
            header.name(),
            tools.words().spell(header.first()).print(),
            tools.words().spell(header.last()).print(),
            how,
            DIMENSIONS.get(dimension));
  }

  private List<Statement> inThread(Stage.Phase phase, Slice at) throws Refusal {
    return at.run(
        phase.steps().stream()
            .map(
                step ->
                    at.jobOf(
                        step,
                        step.counters(),
                        stages.inSource(step),
                        own -> tools.steps().whole(step, own)))
            .toList());
  }

  /** Each thread adds up its terms, and then adds those to the total. */
  private Twin sum(Stage.Phase phase, Axis axis, Slice at) throws Refusal {
    Step step = phase.steps().get(0);
    String type = step.accumulation().orElseThrow().typeName();
    Expression place = Expression.of("heddle_place");
    Expression terms = Expression.of("heddle_terms");
    Row row = rowOf(axis, phase.steps());
    Header header = at.loopOver(row, phase.steps());
    Slice inside = at.within(row, header);
    Job.Action add =
        own -> {
          List<Statement> all =
              new ArrayList<>(Statement.enclosed(tools.steps().addingTo(terms.print(), step, own)));
          all.addAll(
              Statement.enclosed(
                  tools
                      .steps()
                      .withTotal(
                          step,
                          own,
                          total -> Statement.assign(place, TileWriter.addressOf(total)))));
          return all;
        };
    int dimension = phase.spread().indexOf(axis);
    return Twin.of(
            List.of(
                new Statement.Declaration(type, terms.print(), Expression.of("-0.0")),
                new Statement.Declaration(type + " *", place.print(), Expression.of(0))))
        .then(
            Twin.of(
                    inside.run(
                        List.of(inside.jobOf(step, step.counters(), stages.inSource(step), add))))
                .in(header, headOf(header, "along", dimension)))
        .then(
            Twin.onDevice(
                Statement.call(
                    dimension == 0 ? "heddle::deposit_warp" : "heddle::deposit", place, terms)));
  }
}
