package heddle.restructure;

import heddle.affine.Step;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.List;

/** Writes an innermost loop around some instances of an accumulation, with totals in variables. */
record Totals(Step step, StepWriter writer, Directives directives) {
  private static final String TOTAL = "heddle_total";

  /** Each instance has a total of its own, which is the same all through the loop. */
  List<Statement> across(Header header, List<Instance> instances) {
    List<String> names = new ArrayList<>();
    List<Statement> all = new ArrayList<>();
    List<Statement> body = new ArrayList<>();
    List<Statement> stores = new ArrayList<>();
    for (Instance instance : instances) {
      String name = instances.size() == 1 ? TOTAL : TOTAL + names.size();
      names.add(name);
      all.add(declaration(name));
      body.addAll(Statement.enclosed(writer.addingTo(name, step, instance)));
      stores.addAll(
          Statement.enclosed(writer.withTotal(step, instance, place -> add(place, name))));
    }
    all.addAll(directives.sum(names));
    all.add(header.around(body));
    all.addAll(stores);
    // An empty loop touches no total.
    return List.of(new Statement.Branch(header.reaches(header.first()), all, List.of()));
  }

  private Statement declaration(String name) {
    return new Statement.Declaration(
        step.accumulation().orElseThrow().typeName(), name, Expression.of(0));
  }

  private static Statement add(Expression place, String name) {
    return new Statement.Simple(Expression.of(place.print() + " += " + name));
  }

  /** All the instances of an iteration add to one total, in their order. */
  List<Statement> within(Header header, List<Instance> instances) {
    Expression total = Expression.of(TOTAL);
    String type = step.accumulation().orElseThrow().typeName();
    List<Statement> body =
        new ArrayList<>(
            writer.withTotal(
                step, instances.get(0), place -> new Statement.Declaration(type, TOTAL, place)));
    // What the total's text needs declared must not reach the copies.
    if (body.size() > 1) {
      body.clear();
      body.add(declaration(TOTAL));
      body.add(
          new Statement.Block(
              writer.withTotal(step, instances.get(0), place -> Statement.assign(total, place))));
    }
    instances.forEach(each -> body.addAll(Statement.enclosed(writer.addingTo(TOTAL, step, each))));
    body.addAll(
        Statement.enclosed(
            writer.withTotal(step, instances.get(0), place -> Statement.assign(place, total))));
    List<Statement> all = new ArrayList<>(directives.loop(false, true, false));
    all.add(header.around(body));
    return all;
  }
}
