package heddle.restructure;

import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.diagnostic.Refusal;
import heddle.symbolic.Atom;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes a {@link Contraction} for a device. Every operand is read through the user's own text, in
 * a function that does nothing where the step wouldn't read it. {@code heddle::multiply} does the
 * rest.
 */
final class TileWriter {
  private static final Expression VALUE = Expression.of("heddle_value");
  private static final Expression PLACE = Expression.of("heddle_place");

  /** A tile may reach this far past an axis. */
  private static final int EDGE = 128;

  private final Contraction product;
  private final Step step;
  private final Slice outside;
  private final Vocabulary words;
  private final StepWriter steps;

  TileWriter(Contraction product, Slice outside) {
    this.product = product;
    this.step = product.step();
    this.outside = outside;
    this.words = outside.tools().words();
    this.steps = outside.tools().steps();
  }

  static Expression addressOf(Expression place) {
    return Expression.of("&(" + place.print() + ")");
  }

  List<Expression> sizes() {
    return List.of(words.spell(product.i().length()), words.spell(product.j().length()));
  }

  Twin write() throws Refusal {
    List<Expression> box =
        Stream.of(product.i().low(), product.i().length(), product.j().low())
            .map(words::spell)
            .toList();
    String type = product.type();
    Twin all =
        new Twin(
                box.stream().map(each -> Statement.use("(" + each.print() + ")")).toList(),
                List.of())
            .then(depths())
            .then(
                function(
                    "heddle_z",
                    List.of(product.i(), product.j()),
                    List.of(type + " *&" + PLACE.print()),
                    at ->
                        steps.withTotal(
                            step, at, total -> Statement.assign(PLACE, addressOf(total)))));
    for (Contraction.Term term : product.terms()) {
      List<String> value = List.of(type + " &" + VALUE.print());
      String sign = term.subtracted() ? "-(" + type + ")(%s)" : "%s";
      List<Expression> arguments = new ArrayList<>(box);
      List.of("depths", "x", "y", "z")
          .forEach(name -> arguments.add(Expression.of("heddle_" + name)));
      Twin own =
          function(
                  "heddle_x",
                  List.of(product.i(), product.k()),
                  value,
                  at ->
                      steps.with(
                          term.x(),
                          step,
                          at,
                          x -> Statement.assign(VALUE, Expression.of(sign.formatted(x.print())))))
              .then(
                  function(
                      "heddle_y",
                      List.of(product.k(), product.j()),
                      value,
                      at -> steps.with(term.y(), step, at, y -> Statement.assign(VALUE, y))))
              .then(
                  Twin.onDevice(
                      new Statement.Simple(
                          new Expression.Call(
                              "heddle::multiply<%s, %d, %d>"
                                  .formatted(
                                      type,
                                      Contraction.walksRows(step, term.x(), product.k()) ? 1 : 0,
                                      Contraction.walksRows(step, term.y(), product.k()) ? 1 : 0),
                              arguments))));
      all = all.then(product.terms().size() > 1 ? own.enclosed() : own);
    }
    return all;
  }

  /** The first and the last k of a row. */
  private Twin depths() throws Refusal {
    Header i = counterOf(product.i(), outside);
    Header k = outside.at(rowOf(product.i()), i).loopOver(rowOf(product.k()), List.of(step));
    return function(
        "heddle_depths",
        List.of(product.i()),
        List.of("int &heddle_first", "int &heddle_last"),
        at ->
            List.of(
                Statement.assign(Expression.of("heddle_first"), words.spell(k.first())),
                Statement.assign(Expression.of("heddle_last"), words.spell(k.last()))));
  }

  private Row rowOf(Axis axis) {
    return StageWriter.rowOf(axis, List.of(step));
  }

  private Header counterOf(Axis axis, Slice at) throws Refusal {
    String name = at.loopOver(rowOf(axis), List.of(step)).name();
    return Header.of(name, axis.low(), axis.low().plus(axis.length()).plus(EDGE), 1, words);
  }

  /** A function of some axes, which acts if any instance has those values. */
  private Twin function(String name, List<Axis> axes, List<String> results, Job.Action action)
      throws Refusal {
    Slice at = outside;
    List<String> parameters = new ArrayList<>();
    for (Axis axis : axes) {
      Header counter = counterOf(axis, at);
      parameters.add("int " + counter.name());
      at = at.at(rowOf(axis), counter);
    }
    parameters.addAll(results);
    List<Atom> counters = new ArrayList<>(step.counters().subList(0, step.axes().size() - 3));
    axes.forEach(axis -> counters.add(axis.atom()));
    List<Statement> body =
        at.run(List.of(at.jobOf(step, counters, counters.stream().map(Poly::of).toList(), action)));
    List<Statement> plain = new ArrayList<>();
    parameters.forEach(
        each -> plain.add(new Statement.Simple(Expression.of(each.replace("&", "") + " = 0"))));
    plain.addAll(body);
    List<String> lines = new ArrayList<>(new Statement.Block(body).lines("  "));
    lines.set(0, "auto " + name + " = [&](" + String.join(", ", parameters) + ") {");
    lines.set(lines.size() - 1, "};");
    return new Twin(List.of(new Statement.Block(plain)), List.of(new Statement.Text(lines)));
  }
}
