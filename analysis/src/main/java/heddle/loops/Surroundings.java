package heddle.loops;

import com.google.common.collect.ImmutableMap;
import heddle.memory.Origins;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What the code before a loop says about the variables at its start.
 *
 * @param facts linear conditions on {@link Atom.Entry} values, macros and unknowns
 * @param pointers where each pointer variable points, from the object or parameter that it came
 *     from
 */
public record Surroundings(Condition facts, ImmutableMap<Variable, Origins.Derivation> pointers) {
  public static final Surroundings NONE = new Surroundings(Condition.always(), ImmutableMap.of());

  static Surroundings of(State state, Body body) {
    return of(state, body, fact -> false);
  }

  /** The same, with some facts that aren't linear or short. */
  static Surroundings of(State state, Body body, Predicate<Condition> wanted) {
    Map<Atom, Poly> names = new HashMap<>();
    Map<Poly, Poly> values = new LinkedHashMap<>();
    Map<Variable, Value.Pointer> targets = new LinkedHashMap<>();
    state
        .registers()
        .forEach(
            (register, value) -> {
              Variable variable = body.slot(register).variable().orElse(null);
              if (variable == null) {
                return;
              }
              if (value instanceof Value.Int number
                  && variable.type() instanceof CType.Integral type) {
                Poly entry = Poly.of(new Atom.Entry(variable, type));
                Poly known = number.read(type.signed());
                values.put(entry, known);
                known
                    .asAtom()
                    .filter(atom -> !(atom instanceof Atom.Macro))
                    .filter(atom -> atom instanceof Atom.Counter || isFull(atom, type))
                    .ifPresent(atom -> names.putIfAbsent(atom, entry));
              } else if (value instanceof Value.Pointer pointer) {
                targets.put(variable, pointer);
              }
            });
    // Naming an atom after a variable that holds it keeps the facts short, and wraps out of them.
    Function<Atom, Poly> rename = atom -> names.getOrDefault(atom, Poly.of(atom));
    List<Condition> facts = new ArrayList<>(state.reach().condition().map(rename).conjuncts());
    values.forEach((entry, known) -> facts.add(Condition.equal(entry, known.map(rename))));
    names.entrySet().stream()
        .filter(name -> name.getKey() instanceof Atom.Counter)
        .map(name -> Condition.nonNegative(name.getValue()))
        .sorted(Comparator.comparing(Condition::key))
        .forEach(facts::add);

    ImmutableMap.Builder<Variable, Origins.Derivation> pointers = ImmutableMap.builder();
    targets.forEach((variable, pointer) -> pointers.put(variable, derivation(pointer, rename)));
    return new Surroundings(
        Condition.all(facts.stream().filter(wanted.or(Surroundings::isSimple)).toList()),
        pointers.buildOrThrow());
  }

  /** Whether the variable's type says as much about the atom as its own range does. */
  private static boolean isFull(Atom atom, CType.Integral type) {
    return atom.range().contains(Interval.of(type));
  }

  private static Origins.Derivation derivation(Value.Pointer pointer, Function<Atom, Poly> rename) {
    Address address = pointer.address();
    Poly offset = address.bytes().map(rename);
    boolean flat = address.rows().isEmpty() && pointer.route() != Value.Route.RESHAPING;
    return new Origins.Derivation(
        address.base(), Optional.of(offset).filter(bytes -> flat && isSimple(bytes)));
  }

  private static boolean isSimple(Condition fact) {
    return fact.values().count() <= 4 && fact.values().allMatch(Surroundings::isSimple);
  }

  private static boolean isSimple(Poly value) {
    return value.degree() <= 1 && value.factors().stream().allMatch(Surroundings::isSimple);
  }

  private static boolean isSimple(Atom atom) {
    if (atom instanceof Atom.Operation operation) {
      boolean extreme =
          operation.operator() == Atom.Operator.MIN || operation.operator() == Atom.Operator.MAX;
      return (extreme || operation.right().isConstant())
          && isSimple(operation.left())
          && isSimple(operation.right());
    }
    return atom.operands().isEmpty();
  }
}
