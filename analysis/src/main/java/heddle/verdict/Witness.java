package heddle.verdict;

import static java.util.stream.Collectors.joining;

import heddle.dependence.Cascade;
import heddle.dependence.Conflict;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.loops.Body;
import heddle.loops.Induction;
import heddle.memory.Access;
import heddle.solver.Solver;
import heddle.symbolic.Address;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a solver's example of a dependence in the user's words. */
final class Witness {
  private final Study study;
  private final Conflict conflict;
  private final Solver.Example example;

  Witness(Study study, Cascade.Dependent dependent) {
    this.study = study;
    this.conflict = dependent.conflict();
    this.example = dependent.example();
  }

  Refusal refusal() {
    boolean writeIsEarlier = example.valueOf(conflict.distance()).signum() > 0;
    Access earlier = writeIsEarlier ? conflict.first() : conflict.second();
    Access later = writeIsEarlier ? conflict.second() : conflict.first();
    String kind =
        !later.write()
            ? "an iteration reads what an earlier one wrote"
            : earlier.write()
                ? "two iterations write the same place"
                : "an iteration overwrites what an earlier one read";
    Poly own = Poly.of(conflict.loop().counter());
    Poly other = own.plus(conflict.distance());
    String first = iteration(own) + " writes " + place();
    String second = iteration(other) + (conflict.second().write() ? " writes it" : " reads it");
    String text = given() + first + " and " + second + (writeIsEarlier ? "" : " before that");
    return new Refusal(
        Cause.DEPENDENCE.at(conflict.first().offset(), kind).and(conflict.second().offset()),
        Optional.of(text));
  }

  /** The values before the loop that the example chose. */
  private String given() {
    String values =
        atomsOfAccesses()
            .filter(
                atom ->
                    atom instanceof Atom.Entry
                        || atom instanceof Atom.Macro
                        || atom instanceof Atom.Distance
                        || atom instanceof Atom.Load)
            .map(Poly::of)
            .filter(value -> !value.variesIn(study.nest().id()))
            .map(value -> study.prose().spell(value).print() + " = " + example.valueOf(value))
            .distinct()
            .sorted()
            .collect(joining(", "));
    return values.isEmpty() ? "" : "with " + values + ", ";
  }

  private Stream<Atom> atomsOfAccesses() {
    return Stream.of(conflict.first(), conflict.second())
        .flatMap(
            access -> Stream.concat(access.domain().values(), access.address().parts().stream()))
        .flatMap(value -> value.atoms().stream());
  }

  private String iteration(Poly count) {
    Body body = study.subject().body();
    for (Induction induction : conflict.loop().inductions()) {
      Optional<Variable> counter =
          body.slot(induction.register())
              .variable()
              .filter(v -> v.type() instanceof CType.Integral);
      if (counter.isPresent() && tellsIterationsApart(induction)) {
        Poly value = induction.first().plus(induction.step().times(count));
        return counter.get().name() + " = " + valueOf(value);
      }
    }
    return "iteration " + example.valueOf(count);
  }

  /** Another induction's start or step may be something that the witness doesn't state. */
  private boolean tellsIterationsApart(Induction induction) {
    return Stream.of(induction.first(), induction.step())
            .flatMap(part -> part.atoms().stream())
            .allMatch(
                atom ->
                    example.values().containsKey(atom) && atomsOfAccesses().anyMatch(atom::equals))
        && valueOf(induction.step()).signum() != 0;
  }

  private BigInteger valueOf(Poly value) {
    BigInteger sum = BigInteger.ZERO;
    for (Map.Entry<Monomial, BigInteger> term : value.terms().entrySet()) {
      sum =
          sum.add(
              term.getKey().factors().stream()
                  .map(this::valueOf)
                  .reduce(term.getValue(), BigInteger::multiply));
    }
    return sum;
  }

  /** A quotient that cancelled out of the solver's question still follows from its operands. */
  private BigInteger valueOf(Atom atom) {
    if (!example.values().containsKey(atom) && atom instanceof Atom.Operation operation) {
      return Arithmetic.apply(
              operation.operator(),
              Poly.of(valueOf(operation.left())),
              Poly.of(valueOf(operation.right())))
          .constant();
    }
    if (!example.values().containsKey(atom) && atom instanceof Atom.Wrap wrap) {
      return Arithmetic.wrap(Poly.of(valueOf(wrap.value())), wrap.bits(), wrap.signed()).constant();
    }
    if (!example.values().containsKey(atom) && atom instanceof Atom.Choice choice) {
      boolean holds = choice.test().mapValues(side -> Poly.of(valueOf(side))).isTrue();
      return valueOf(holds ? choice.then() : choice.otherwise());
    }
    return example.valueOf(Poly.of(atom));
  }

  private String place() {
    Address address = conflict.first().address();
    // Two block copies may share only the end of one.
    BigInteger shared = valueOf(address.bytes()).max(valueOf(conflict.second().address().bytes()));
    Address numbers =
        new Address(
            address.base(),
            address.rows().stream().map(row -> Poly.of(valueOf(row))).toList(),
            Poly.of(shared));
    return study
        .prose()
        .place(numbers, Math.min(conflict.first().bytes(), conflict.second().bytes()))
        .print();
  }
}
