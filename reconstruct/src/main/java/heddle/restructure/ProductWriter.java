package heddle.restructure;

import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.diagnostic.Refusal;
import heddle.restructure.Job.Slot;
import heddle.solver.Scheduler.Domain;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes a {@link Contraction} at one place. Every operand is read through the user's own text, and
 * only where the step would read it. {@code heddle_multiply} sees just the packed copies.
 */
final class ProductWriter {
  private static final Expression STRIP = Expression.of("heddle_strip");
  private static final Atom SLICE = new Atom.Local("%slice");

  private final LoopWriter.Tools tools;
  private final Contraction product;
  private final Step step;
  private final Expression panel;
  private final Header columns;
  private final Header depths;
  private final Header rows;
  private final Instance place;

  ProductWriter(LoopWriter.Tools tools, Contraction product, Expression panel, Instance at) {
    this.tools = tools;
    this.product = product;
    this.step = product.step();
    this.panel = panel;
    this.columns = blocksOf(product.j(), product.blocks().width(), at);
    this.depths = blocksOf(product.k(), product.blocks().depth(), at.naming(columns.name()));
    Instance inPanel = at.naming(columns.name()).naming(depths.name());
    this.rows = blocksOf(product.i(), Contraction.ROWS, inPanel);
    this.place = inPanel.naming(rows.name());
  }

  private Header blocksOf(Axis axis, int size, Instance at) {
    String name = tools.words().unlike(axis.counter().name() + "_from", at.names());
    return Header.of(
        name, axis.low(), axis.low().plus(axis.length()).plus(-1), size, tools.words());
  }

  List<Statement> write() throws Refusal {
    List<Statement> all = new ArrayList<>();
    for (Contraction.Term term : product.terms()) {
      List<Statement> panelWork = new ArrayList<>(packPanel(term));
      panelWork.addAll(tools.directives().ofTeam("for schedule(dynamic)"));
      panelWork.add(rows.around(strip(term)));
      all.add(columns.around(List.of(depths.around(panelWork))));
    }
    all.add(
        0,
        new Statement.Simple(
            Expression.of("struct heddle_strip_" + product.type() + " " + STRIP.print())));
    all.add(
        1,
        Statement.call(
            "__builtin_memset",
            address(),
            Expression.of(0),
            new Expression.Prefix("sizeof ", STRIP)));
    List<Statement> team = new ArrayList<>(tools.directives().ofTeam("parallel"));
    team.add(new Statement.Block(all));
    return team;
  }

  private static Expression address() {
    return new Expression.Prefix("&", STRIP);
  }

  /** The panel holds one slice of columns after the other, each a row at a time. */
  private List<Statement> packPanel(Contraction.Term term) throws Refusal {
    Poly column = offsetOf(product.j(), columns);
    Poly within = column.minus(Poly.of(SLICE).times(product.slice()));
    Poly index =
        Poly.of(SLICE)
            .times(product.blocks().depth())
            .plus(offsetOf(product.k(), depths))
            .times(product.slice())
            .plus(within);
    boolean byRows = Contraction.walksRows(step, term.y(), product.j());
    Header outer = byRows ? depths : columns;
    Header shared =
        Header.of(
            tools.words().unlike(byRows ? "row" : "slice", place.names()),
            Poly.ZERO,
            Poly.of((byRows ? outer.step() : outer.step() / product.slice()) - 1),
            1,
            tools.words());
    Condition own =
        Condition.equal(shared.counter(), byRows ? offsetOf(product.k(), depths) : Poly.of(SLICE));
    List<Atom> counters = List.of(SLICE, product.k().atom(), product.j().atom());
    List<Statement> all = new ArrayList<>(tools.directives().ofTeam("for"));
    all.add(
        shared.around(
            scan(
                counters,
                inPanel()
                    .and(own)
                    .and(Condition.within(within, Interval.of(0, product.slice() - 1))),
                List.of(columns, depths, shared),
                at ->
                    tools
                        .steps()
                        .with(
                            term.y(),
                            step,
                            at,
                            y ->
                                Statement.assign(
                                    new Expression.Index(panel, spell(index, at)), y)))));
    return all;
  }

  private List<Statement> strip(Contraction.Term term) throws Refusal {
    Atom i = product.i().atom();
    Atom j = product.j().atom();
    Atom k = product.k().atom();
    StepWriter writer = tools.steps();
    List<Statement> all = new ArrayList<>(inStrip(List.of(i), at -> List.of(span(at))));
    all.addAll(
        inStrip(
            Contraction.walksRows(step, term.x(), product.i()) ? List.of(k, i) : List.of(i, k),
            at ->
                writer.with(
                    term.x(),
                    step,
                    at,
                    x ->
                        Statement.assign(
                            cell("rows", product.k(), depths, at),
                            term.subtracted() ? negated(x) : x))));
    all.addAll(
        inStrip(
            List.of(i, j),
            at ->
                writer.withTotal(
                    step, at, z -> Statement.assign(cell("sums", product.j(), columns, at), z))));
    all.add(
        Statement.call(
            "heddle_multiply_" + product.type(), address(), panel, Expression.of(depths.step())));
    all.addAll(
        inStrip(
            List.of(i, j),
            at ->
                writer.withTotal(
                    step, at, z -> Statement.assign(z, cell("sums", product.j(), columns, at)))));
    return all;
  }

  /** An operand may be an integer until it is converted. */
  private Expression negated(Expression operand) {
    return Expression.of("-(" + product.type() + ")(" + operand.print() + ")");
  }

  /** Tells the core which values of k and j one row has. */
  private Statement span(Instance at) {
    List<Expression> arguments = new ArrayList<>(List.of(member("spans", at)));
    for (Axis axis : List.of(product.k(), product.j())) {
      Header block = axis.equals(product.k()) ? depths : columns;
      Poly from = Poly.ZERO;
      Poly to = Poly.of(block.step());
      for (Condition bound : product.boundsOf(axis).conjuncts()) {
        Poly slack = bound.slack().orElseThrow();
        Poly rest = at.valueOf(slack.replace(axis.atom(), block.counter()));
        if (slack.coefficientOf(axis.atom()).orElseThrow().equals(Poly.ONE)) {
          boolean implied = slack.equals(Poly.of(axis.atom()).minus(axis.low()));
          from = implied ? from : Arithmetic.max(from, rest.negate());
        } else {
          to = Arithmetic.min(to, rest.plus(1));
        }
      }
      arguments.add(tools.words().spell(from));
      arguments.add(tools.words().spell(to));
    }
    return new Statement.Simple(new Expression.Call("heddle_span", arguments));
  }

  private Expression member(String name, Instance at) {
    return new Expression.Index(
        new Expression.Member(STRIP, name), spell(offsetOf(product.i(), rows), at));
  }

  private Expression cell(String name, Axis axis, Header block, Instance at) {
    return new Expression.Index(member(name, at), spell(offsetOf(axis, block), at));
  }

  private Expression spell(Poly value, Instance at) {
    return tools.words().spell(at.valueOf(value));
  }

  private static Poly offsetOf(Axis axis, Header block) {
    return Poly.of(axis.atom()).minus(block.counter());
  }

  private static Condition inBlock(Axis axis, Header block) {
    return Condition.within(offsetOf(axis, block), Interval.of(0, block.step() - 1));
  }

  private Condition inPanel() {
    return inBlock(product.j(), columns).and(inBlock(product.k(), depths));
  }

  private List<Statement> inStrip(List<Atom> counters, Job.Action action) throws Refusal {
    return scan(
        counters,
        inPanel().and(inBlock(product.i(), rows)),
        List.of(columns, depths, rows),
        action);
  }

  /** Loops over some coordinates of those instances that satisfy a condition. */
  private List<Statement> scan(
      List<Atom> counters, Condition where, List<Header> around, Job.Action action) throws Refusal {
    List<Atom> hidden =
        Stream.of(product.i(), product.j(), product.k())
            .map(Axis::atom)
            .filter(atom -> !counters.contains(atom))
            .toList();
    Condition domain = step.domain().mapValues(place::valueOf).and(where);
    List<Slot> slots =
        counters.stream()
            .map(atom -> Slot.serial(Poly.of(atom), atom.equals(SLICE) ? "slice" : "index"))
            .toList();
    Condition known = Condition.always();
    Instance at = place;
    for (Header header : around) {
      at = at.naming(header.name());
      known =
          known
              .and(Condition.atMost(header.first(), header.counter()))
              .and(Condition.atMost(header.counter(), header.last()));
    }
    return LoopWriter.write(
        tools,
        List.of(new Job(step, new Domain(counters, hidden, domain), slots, action)),
        known,
        at);
  }
}
