package heddle.plan;

import com.google.common.base.CharMatcher;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Opcode;
import heddle.loops.Induction;
import heddle.scalars.Reduction;
import heddle.scalars.Sharing;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes the iterations of a normalized loop self-contained, since a device has neither {@code
 * linear} nor {@code lastprivate}, and threads have only simple steps. Each declares the counters
 * anew and computes them from its number, and the last one stores what is read after the loop.
 */
final class Recount {
  static final Expression IS_LAST =
      new Binary(Normalization.TURN, "==", new Binary(Normalization.TURNS, "-", Expression.of(1)));

  private final Study study;
  private final Candidate candidate;
  private final Normalization normalization;
  private final Guard guard;
  private final Rewrite.Draft copy;
  private final DeviceText text;
  private final List<Statement> first = new ArrayList<>();
  private final List<Statement> uses = new ArrayList<>();
  private final List<Statement> last = new ArrayList<>();
  private final List<Statement> results = new ArrayList<>();
  private final List<Statement> starts = new ArrayList<>();
  private final Expression turns;

  Recount(Study study, Candidate candidate, Guard guard, Rewrite.Draft copy) throws Refusal {
    this.study = study;
    this.candidate = candidate;
    this.normalization = candidate.normalization().orElseThrow();
    this.guard = guard;
    this.copy = copy;
    this.text = new DeviceText(study, candidate);
    this.turns = guard.spell(normalization.turns(candidate.loop()));
  }

  void restoreCounters(Pointers pointers) throws Refusal {
    Sharing sharing = candidate.proof().sharing();
    for (Variable counter : sharing.counters().keySet()) {
      Induction induction = candidate.inductionOf(counter, study.subject().body());
      boolean points = counter.type() instanceof CType.Pointer;
      Poly step = points ? inElements(induction.step(), counter) : induction.step();
      Expression name = Expression.of(counter.name());
      Expression whole = guard.spell(step.times(normalization.turns(candidate.loop())));
      if (normalization.element().isPresent() && counter.opaque()) {
        Expression element = new Expression.Prefix("*", pointer(counter, induction, pointers));
        first.add(
            new Statement.Simple(
                Expression.of(normalization.element().get() + " = " + element.print())));
        continue;
      }
      if (counter.opaque() && !(points && text.takesIteratorForPointer(counter))) {
        throw new Refusal(Cause.NOT_CANONICAL.at(-1));
      }
      if (text.uses(counter, Opcode.LOAD) > 0 || text.names(counter)) {
        Expression model =
            counter.opaque() ? new Expression.Prefix("&", new Expression.Prefix("*", name)) : name;
        Expression value =
            points
                ? Expression.castLike(model, pointer(counter, induction, pointers))
                : plusSteps(firstValue(counter, induction), step, counter);
        first.add(Statement.like(model, counter.name(), value));
        if (text.uses(counter, Opcode.LOAD) <= text.uses(counter, Opcode.STORE)) {
          uses.add(Statement.use(counter.name()));
        }
      } else {
        starts.add(Statement.use(counter.name()));
      }
      if (sharing.lastValues().contains(counter) || normalization.testHasEffects()) {
        Expression moved = copy.constant("heddle_" + counter.name() + "_moved", whole);
        results.add(new Statement.Simple(Expression.of(counter.name() + " += " + moved.print())));
      }
    }
  }

  private Expression firstValue(Variable counter, Induction induction) throws Refusal {
    if (induction.first().isConstant() && induction.first().constant().bitLength() < Integer.SIZE) {
      starts.add(Statement.use(counter.name()));
      return guard.spell(induction.first());
    }
    boolean signed = counter.type() instanceof CType.Integral type && type.signed();
    Expression value =
        copy.declare(
            new Statement.Declaration(
                signed ? "long long" : "unsigned long long",
                "heddle_" + counter.name() + "_first",
                Expression.of(0)));
    starts.add(Statement.assign(value, Expression.of(counter.name())));
    return value;
  }

  /** The host's pointer means nothing on the device, so it is measured from its base. */
  private Expression pointer(Variable counter, Induction induction, Pointers pointers)
      throws Refusal {
    CType target = ((CType.Pointer) counter.type()).target();
    Base base =
        induction
            .base()
            .filter(found -> found.shape().levels().equals(List.of(target)))
            .orElseThrow(() -> new Refusal(Cause.NOT_CANONICAL.at(-1)));
    Poly offset = inElements(induction.first(), counter);
    Expression start = pointers.to(base);
    if (!offset.isZero()) {
      start = new Binary(start, "+", fixed(offset, counter, "_first"));
    }
    return plusSteps(start, inElements(induction.step(), counter), counter);
  }

  private Expression plusSteps(Expression start, Poly step, Variable counter) throws Refusal {
    boolean down = step.isConstant() && step.leadingSign() < 0;
    Poly size = down ? step.negate() : step;
    Expression moved =
        size.equals(Poly.ONE)
            ? Normalization.TURN
            : new Binary(Normalization.TURN, "*", fixed(size, counter, "_step"));
    return start.equals(Expression.of(0)) && !down
        ? moved
        : new Binary(start, down ? "-" : "+", moved);
  }

  /** A value as it is where the region starts. */
  private Expression fixed(Poly value, Variable counter, String suffix) throws Refusal {
    Expression spelled = guard.spell(value);
    String name = counter.opaque() ? "heddle" : "heddle_" + counter.name();
    return value.isConstant() ? spelled : copy.constant(name + suffix, spelled);
  }

  private static Poly inElements(Poly bytes, Variable pointer) throws Refusal {
    long size = ((CType.Pointer) pointer.type()).target().bytes();
    Poly.Division elements = bytes.dividedBy(Poly.of(Math.max(1, size)));
    if (size <= 0 || !elements.remainder().isZero()) {
      throw new Refusal(Cause.NOT_CANONICAL.at(-1));
    }
    return elements.quotient();
  }

  /** Has the last iteration hand its value of a variable to the host. */
  Transfer copyOut(Variable variable) throws Refusal {
    if (!(variable.type() instanceof CType.Integral || variable.type() instanceof CType.Floating)) {
      throw new Refusal(
          Cause.NOT_ON_DEVICE.at(
              -1, "the value that `" + variable.name() + "` has after the loop"));
    }
    Expression name = Expression.of(variable.name());
    String own = CharMatcher.is(':').replaceFrom(variable.name(), '_');
    Expression cell =
        copy.declare(Statement.like(name, "heddle_" + own + "_last", Expression.of(0)));
    last.add(Statement.when(IS_LAST, List.of(Statement.assign(cell, name))));
    results.add(Statement.assign(name, cell));
    return new Transfer(cell.print(), Optional.empty(), Transfer.Direction.OUT);
  }

  /** GCC takes the address of what it maps, so a {@code register} total gives way to another. */
  Reduction renamed(Reduction reduction) {
    Variable variable = reduction.variable();
    if (!variable.register()) {
      return reduction;
    }
    Expression name = Expression.of(variable.name());
    Expression total =
        copy.declare(
            Statement.like(name, "heddle_" + variable.name() + "_total", Expression.of(0)));
    starts.add(Statement.assign(total, name));
    first.add(Statement.like(name, variable.name(), total));
    last.add(Statement.assign(total, name));
    results.add(Statement.assign(name, total));
    return new Reduction(
        new Variable(-1, total.print(), variable.type(), Variable.Storage.AUTOMATIC, -1),
        reduction.operator());
  }

  /** Writes the loop, with more declarations at the start of each iteration. */
  void finish(List<Statement> declarations) {
    normalization.start(turns, copy);
    starts.forEach(copy::before);
    results.forEach(copy::after);
    normalization.enclose(
        study,
        candidate.site().source().range(),
        Stream.of(declarations, first, uses).flatMap(List::stream).toList(),
        text.increments(),
        last,
        copy);
  }
}
