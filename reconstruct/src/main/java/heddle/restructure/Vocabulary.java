package heddle.restructure;

import heddle.affine.AffineNest;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.plan.Changes;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import heddle.verdict.Guard;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names a new nest's variables, and spells its bounds in {@code int}.
 *
 * <p>It bounds all that it spells by a multiple of the largest parameter. The guard then keeps the
 * parameters so small that no value, nor any difference of two, overflows.
 */
final class Vocabulary {
  private static final String PREFIX = "heddle_";
  private static final double ROOM = 1 << 30;

  /** A limit below this would shut out sizes that people use. */
  private static final double LEAST_LIMIT = 1 << 16;

  /** At most {@code slope} times the largest parameter, and {@code constant}. */
  private record Magnitude(double slope, double constant) {
    Magnitude plus(Magnitude other) {
      return new Magnitude(slope + other.slope, constant + other.constant);
    }

    Magnitude times(double factor) {
      return new Magnitude(slope * factor, constant * factor);
    }

    Magnitude or(Magnitude other) {
      return new Magnitude(Math.max(slope, other.slope), Math.max(constant, other.constant));
    }
  }

  private final AffineNest nest;
  private final Changes changes;
  private final Map<Atom, String> parameters = new LinkedHashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final Map<Atom, Magnitude> counters = new HashMap<>();
  private Magnitude largest = new Magnitude(1, 0);

  Vocabulary(AffineNest nest) {
    this.nest = nest;
    this.changes = new Changes(nest.study(), nest.study().range());
    taken.add(Guard.FLAG.print());
  }

  /** A name for the whole nest. */
  String fresh(String word) {
    String name = unlike(word, Set.of());
    taken.add(name);
    return name;
  }

  /** A name for a block, in which some others are in use. */
  String unlike(String word, Set<String> others) {
    String name = PREFIX + word;
    for (int number = 2; taken.contains(name) || others.contains(name); number++) {
      name = PREFIX + word + number;
    }
    return name;
  }

  /** Declares a counter that stays between two values, and that is tested a little beyond them. */
  void declare(String name, Poly low, Poly high, int beyond) {
    Magnitude most =
        tightest(low, Atom.Operator.MAX)
            .or(tightest(high, Atom.Operator.MIN))
            .plus(new Magnitude(0, beyond));
    counters.put(new Atom.Local(name), most);
    largest = largest.or(most.or(sizeOf(low)).or(sizeOf(high)).plus(new Magnitude(0, beyond)));
  }

  /** Any operand of a minimum bounds it from above, and any of a maximum from below. */
  private Magnitude tightest(Poly bound, Atom.Operator extreme) {
    return bound.asAtom().orElse(null) instanceof Atom.Operation both && both.operator() == extreme
        ? both.operands().stream()
            .map(each -> tightest(each, extreme))
            .min(Comparator.comparingDouble(Magnitude::slope))
            .orElseThrow()
        : sizeOf(bound);
  }

  Expression spell(Poly value) {
    largest = largest.or(sizeOf(value));
    Poly named = named(value);
    return speller().spell(named);
  }

  Expression spell(Condition test) {
    test.values().forEach(value -> largest = largest.or(sizeOf(value)));
    return speller().spell(test.mapValues(this::named));
  }

  private Speller speller() {
    Prover prover = nest.prover();
    Map<Atom, Poly> back = new HashMap<>();
    parameters.forEach((atom, name) -> back.put(new Atom.Local(name), Poly.of(atom)));
    return new Speller(
        nest.study().subject().unit().syntax(),
        claim -> prover.proves(claim.map(atom -> back.getOrDefault(atom, Poly.of(atom)))),
        Speller.Style.NARROW);
  }

  private Poly named(Poly value) {
    return value.map(
        atom ->
            nest.coordinates().isParameter(atom)
                ? Poly.of(new Atom.Local(parameters.computeIfAbsent(atom, this::nameFor)))
                : Poly.of(atom));
  }

  private String nameFor(Atom parameter) {
    Atom meaning = meaningOf(parameter).asAtom().orElse(null);
    if (meaning instanceof Atom.Entry entry) {
      String name = entry.variable().name();
      return entry.type().equals(new CType.Integral(Integer.BYTES, Integer.SIZE, true))
              && changes.spare(name)
          ? name
          : fresh(name.replaceAll("\\W", "_"));
    }
    return fresh(
        meaning instanceof Atom.Macro macro && macro.symbol().spelling().matches("\\w+")
            ? macro.symbol().spelling()
            : "bound");
  }

  private Poly meaningOf(Atom parameter) {
    return nest.coordinates().meaningOf(Poly.of(parameter));
  }

  private Magnitude sizeOf(Poly value) {
    Magnitude sum = new Magnitude(0, Math.abs(value.constant().doubleValue()));
    for (var term : value.withoutConstant().terms().entrySet()) {
      Atom atom = term.getKey().factors().get(0);
      sum = sum.plus(sizeOf(atom).times(Math.abs(term.getValue().doubleValue())));
    }
    return sum;
  }

  private Magnitude sizeOf(Atom atom) {
    if (atom instanceof Atom.Local) {
      return counters.getOrDefault(atom, new Magnitude(1, 0));
    }
    Magnitude operands =
        atom.operands().stream().map(this::sizeOf).reduce(Magnitude::or).orElseThrow();
    largest = largest.or(operands);
    return atom instanceof Atom.Operation quotient && quotient.operator() == Atom.Operator.FLOOR
        ? operands.times(1 / quotient.right().constant().doubleValue()).plus(new Magnitude(0, 1))
        : operands;
  }

  /** What the guard must test of the parameters. It must be asked for after all is spelled. */
  Condition limits() throws Refusal {
    double most = (ROOM - largest.constant()) / largest.slope();
    if (most < LEAST_LIMIT) {
      throw new Refusal(Cause.MAY_WRAP.at(-1));
    }
    long limit = BigDecimal.valueOf(most).round(new MathContext(1, RoundingMode.DOWN)).longValue();
    return Condition.all(
        parameters.keySet().stream()
            .map(atom -> Condition.within(meaningOf(atom), Interval.of(-limit, limit)))
            .toList());
  }

  /** The declarations of the parameters that aren't variables of the user's. */
  List<Statement> declarations(Guard guard) throws Refusal {
    List<Statement> all = new ArrayList<>();
    for (Map.Entry<Atom, String> each : parameters.entrySet()) {
      if (taken.contains(each.getValue())) {
        Expression value = guard.spell(meaningOf(each.getKey()));
        all.add(
            new Statement.Declaration(
                "const int", each.getValue(), new Expression.Prefix("(int)", value)));
      }
    }
    return all;
  }
}
