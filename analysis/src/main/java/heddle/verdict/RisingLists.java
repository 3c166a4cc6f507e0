package heddle.verdict;

import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.Statement;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Settles a base that a loop reaches only as {@code a[list[i]]}, by a scan that the list rises.
 * That fails on a shuffled list, which an inspector would pass, but never has to name the base.
 */
final class RisingLists {
  private static final int SCAN_COST = 2;

  private RisingLists() {}

  /** The element of the list that gives each iteration its own place in a base, if one does. */
  static Optional<Atom.Load> behind(Study study, Loop loop, List<Access> accesses) {
    Address address = accesses.get(0).address();
    int region = study.nest().id();
    List<Atom> moving =
        address.bytes().factors().stream().filter(atom -> Poly.of(atom).variesIn(region)).toList();
    if (moving.size() != 1
        || !(moving.get(0) instanceof Atom.Load element)
        || !address.rows().isEmpty()
        || !address.base().isFixedIn(region)
        || !loop.around().isEmpty()
        || !study.assumptions().untakenExits().isEmpty()) {
      return Optional.empty();
    }
    Poly stride = address.bytes().coefficientOf(element).orElse(Poly.ZERO);
    Condition stay = loop.count().orElseThrow().stay();
    boolean apart =
        stride.isConstant()
            && accesses.stream()
                .allMatch(
                    access ->
                        access.address().equals(address)
                            && stride.constant().abs().compareTo(BigInteger.valueOf(access.bytes()))
                                >= 0
                            && access.domain().conjuncts().containsAll(stay.conjuncts()));
    boolean alwaysRead =
        study.nest().accesses().stream()
            .anyMatch(
                read -> read.address().equals(element.address()) && read.domain().equals(stay));
    boolean direct =
        element.address().base().isFixedIn(region)
            && element.operands().stream()
                .flatMap(part -> part.atoms().stream())
                .allMatch(atom -> atom.equals(loop.counter()) || !Poly.of(atom).variesIn(region));
    return apart && alwaysRead && direct ? Optional.of(element) : Optional.empty();
  }

  /**
   * Adds the scans that a proof needs. The tests so far have shown that the lists stay as they are.
   */
  static List<Enforcement.Overhead> test(Proof proof, Study study, Guard guard) throws Refusal {
    Loop loop = proof.loop();
    List<Enforcement.Overhead> overheads = new ArrayList<>();
    for (Atom.Load element : proof.rising()) {
      Condition stay = loop.count().orElseThrow().stay();
      guard.require(loop.runs());
      for (Poly value : Stream.concat(stay.values(), Stream.of(Poly.of(element))).toList()) {
        guard.preconditions().prepareFixedParts(value);
      }
      Poly counter = guard.declareCounter("heddle_i");
      UnaryOperator<Poly> next = value -> value.replace(loop.counter(), counter.plus(1));
      Speller speller = guard.speller(Speller.Style.CODE);
      Expression rises =
          new Binary(
              speller.spell(Poly.of(element).replace(loop.counter(), counter)),
              "<",
              speller.spell(next.apply(Poly.of(element))));
      guard.run(
          List.of(
              Statement.counting(
                  counter.toString(),
                  speller.spell(stay.mapValues(next)),
                  List.of(Statement.assign(Guard.FLAG, new Binary(Guard.FLAG, "&", rises))))));
      guard.describe(Expression.of(study.nameOf(element.address().base()) + " rises"));
      overheads.add(new Enforcement.Overhead(List.of(loop.id()), SCAN_COST));
    }
    return overheads;
  }
}
