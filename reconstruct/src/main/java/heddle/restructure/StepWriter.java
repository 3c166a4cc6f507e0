package heddle.restructure;

import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Expansion;
import heddle.affine.Scope;
import heddle.affine.Step;
import heddle.edit.Excerpts;
import heddle.syntax.Expression;
import heddle.syntax.Outline;
import heddle.syntax.Range;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes the user's own statements, after declarations that give their names the right values. */
final class StepWriter {
  private final AffineNest nest;
  private final Vocabulary words;
  private final Storage storage;
  private final Excerpts source;
  private final boolean commented;

  /** With {@code commented}, a whole step keeps the comments that go with it. */
  StepWriter(
      AffineNest nest, Vocabulary words, Storage storage, Excerpts source, boolean commented) {
    this.commented = commented;
    this.nest = nest;
    this.words = words;
    this.storage = storage;
    this.source = source;
  }

  /** One instance of a step. */
  List<Statement> whole(Step step, Instance at) {
    List<Statement> all =
        declarations(
            step, step.parts().stream().flatMap(part -> part.mentions().stream()).toList(), at);
    for (Outline.Part part : step.parts()) {
      List<String> lines = new ArrayList<>(commented ? source.commentsOn(part.range()) : List.of());
      lines.addAll(source.linesOf(part.range(), Map.of()));
      all.add(new Statement.Text(lines));
    }
    for (Expansion each : nest.scopeOf(step).expansions()) {
      if (each.scratch().isEmpty() && step.writes(each.array())) {
        all.add(Statement.assign(storage.cellOf(each, at), Expression.of(each.variable().name())));
      }
    }
    step.unread().forEach(variable -> all.add(Statement.use(variable.name())));
    return all;
  }

  /** One instance of an accumulation, which adds to a variable in place of its total. */
  List<Statement> addingTo(String total, Step step, Instance at) {
    Outline.Accumulation sum = step.accumulation().orElseThrow();
    List<Statement> all =
        declarations(
            step,
            sum.terms().stream().flatMap(term -> term.value().mentions().stream()).toList(),
            at);
    all.add(
        text(
            step.range(),
            sum.targets().stream()
                .collect(Collectors.toMap(Outline.Operand::range, any -> total))));
    return all;
  }

  /** A statement about the place of an accumulation's total. */
  List<Statement> withTotal(Step step, Instance at, Function<Expression, Statement> statement) {
    Outline.Operand target = step.accumulation().orElseThrow().targets().get(0);
    Optional<Expansion> expanded =
        nest.scopeOf(step).expansions().stream()
            .filter(each -> each.scratch().isEmpty() && step.writes(each.array()))
            .findFirst();
    return expanded.isPresent()
        ? List.of(statement.apply(storage.cellOf(expanded.get(), at)))
        : with(target, step, at, statement);
  }

  /** A statement about the value of some of a step's text. */
  List<Statement> with(
      Outline.Operand operand, Step step, Instance at, Function<Expression, Statement> statement) {
    List<Statement> all = declarations(step, operand.mentions(), at);
    all.add(statement.apply(Expression.of(source.inOneLine(operand.range()))));
    return all;
  }

  private List<Statement> declarations(Step step, Collection<Variable> mentions, Instance at) {
    Scope scope = nest.scopeOf(step).keeping(mentions);
    List<Statement> all = new ArrayList<>();
    for (Axis axis : scope.counters()) {
      String name = axis.counter().name();
      if (!at.names().contains(name)) {
        Expression value = words.spell(at.valueOf(axis.value()));
        all.add(new Statement.Declaration(typeOf(axis.counter()), name, value));
      }
    }
    for (Expansion each : scope.expansions()) {
      if (!step.range().contains(each.variable().offset())) {
        all.add(storage.standInFor(each, at));
      }
    }
    for (Outline.Part definition : scope.definitions()) {
      all.add(text(definition.range(), Map.of()));
      definition.declared().stream()
          .filter(any -> definition.declared().size() > 1)
          .forEach(variable -> all.add(Statement.use(variable.name())));
    }
    for (Variable variable : scope.privates()) {
      all.add(new Statement.Simple(Expression.of(typeOf(variable) + " " + variable.name())));
    }
    return all;
  }

  private String typeOf(Variable variable) {
    return nest.types().getOrDefault(variable, "__typeof__(" + variable.name() + ")");
  }

  private Statement text(Range range, Map<Range, String> replacements) {
    return new Statement.Text(source.linesOf(range, replacements));
  }
}
