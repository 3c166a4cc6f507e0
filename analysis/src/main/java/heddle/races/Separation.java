package heddle.races;

import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Locations;
import heddle.memory.Origins;
import heddle.memory.Ranges;
import heddle.probes.Occurrence;
import heddle.probes.Probe;
import heddle.provenance.Provenance;
import heddle.solver.Prover;
import heddle.solver.Solver;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Hints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells two bases of a scene apart: by type, by origin, by the user's word, or by what a guard
 * tests.
 */
final class Separation {
  private final Scene scene;
  private final Prover prover;
  private final Origins origins;
  private final Map<List<Object>, Optional<Bounds>> spans = new HashMap<>();

  Separation(Scene scene, Prover prover) {
    this.scene = scene;
    this.prover = prover;
    this.origins = new Origins(scene.surroundings.pointers(), (a, b) -> false);
  }

  /**
   * Whether nothing that is written through one base is touched through the other, guards aside.
   */
  boolean areIndependent(List<Access> left, List<Access> right) {
    Base a = left.get(0).base();
    Base b = right.get(0).base();
    return left.stream().noneMatch(x -> right.stream().anyMatch(y -> mayClash(x, y)))
        || origins.areIndependent(a, b)
        || isStated(a, b)
        || areTracedApart(a, b);
  }

  static boolean mayClash(Access a, Access b) {
    return (a.write() || b.write()) && a.mayAlias(b.aliasType());
  }

  private boolean isStated(Base a, Base b) {
    List<String> names = List.of(scene.nameOf(a), scene.nameOf(b));
    List<Hints.Apart> stated = scene.at.unit().unit().syntax().hints().apart();
    return !names.get(0).equals(names.get(1))
        && stated.stream()
            .anyMatch(
                fact -> fact.text().contains(scene.at.code()) && fact.names().containsAll(names));
  }

  /**
   * Origins are known where a loop starts, which will do if no pointer changes on the way there.
   */
  private boolean areTracedApart(Base a, Base b) {
    Occurrence at = scene.at;
    Optional<Site> first = at.sites().stream().min(Comparator.comparingInt(Site::start));
    if (first.isEmpty()
        || at.instructions().stream()
            .anyMatch(each -> each.id() < first.get().start() && maySetAPointer(each))) {
      return false;
    }
    Provenance provenance = scene.evaluations.provenanceOf(at.body().routine());
    for (int generations = 0;
        generations <= Provenance.MAX_GENERATIONS && provenance.reaches(generations);
        generations++) {
      if (provenance.before(first.get(), generations).distinct().test(a, b)) {
        return true;
      }
    }
    return false;
  }

  private boolean maySetAPointer(Instruction instruction) {
    return instruction.opcode() == Opcode.STORE
        ? scene.at.body().typeOf(instruction.operand(0)).isPointer()
        : instruction.opcode() == Opcode.CALL
            && Probe.of(instruction).isEmpty()
            && !instruction.callee().startsWith("omp_")
            && !scene.at.unit().unit().symbols().containsKey(instruction.callee());
  }

  /** How many bytes the second base lies above the first, if both come from one pointer. */
  Optional<Poly> distance(Base a, Base b) {
    return origins.distance(a, b);
  }

  /**
   * Whether what is known shows that the ranges of two bases' accesses are apart, or else
   * something.
   */
  boolean areApart(List<Access> left, List<Access> right, Condition otherwise) {
    if (!isTested(left.get(0).base(), right.get(0).base())) {
      return false;
    }
    Prover focused = about(left.get(0).base(), right.get(0).base());
    for (Access a : left) {
      for (Access b : right) {
        if (mayClash(a, b) && !areApart(focused, spanOf(a), spanOf(b), otherwise)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean areApart(
      Prover focused, Optional<Bounds> first, Optional<Bounds> second, Condition otherwise) {
    if (first.isEmpty() || second.isEmpty()) {
      return false;
    }
    Bounds a = first.get();
    Bounds b = second.get();
    Condition overlap =
        Condition.atMost(a.low(), b.high()).and(Condition.atMost(b.low(), a.high()));
    Condition claim = overlap.and(otherwise.not()).and(a.when()).and(b.when());
    return focused.refutes(claim) || focused.solve(claim) instanceof Solver.Impossible;
  }

  /** The first and the last byte that an access touches. */
  private Optional<Bounds> spanOf(Access access) {
    int region = scene.nest().id();
    return spans.computeIfAbsent(
        List.of(access.address(), access.bytes(), access.domain()),
        key ->
            Locations.offsetOf(access.address())
                .filter(any -> access.base().isFixedIn(region))
                .flatMap(
                    at ->
                        Ranges.of(
                            at,
                            at.plus(access.bytes() - 1),
                            access.domain(),
                            region,
                            numbers(prover)))
                .map(
                    span -> {
                      Poly base = Locations.of(access.base());
                      return new Bounds(
                          base.plus(span.low()), base.plus(span.high()), span.when(), span.exact());
                    }));
  }

  /** Whether a guard compares the addresses of two bases. */
  boolean isTested(Base a, Base b) {
    return prover.facts().conjuncts().stream()
        .filter(
            fact ->
                !(fact instanceof Condition.Comparison same
                    && same.relation() == Condition.Relation.EQUAL))
        .anyMatch(fact -> mentions(fact, a) && mentions(fact, b));
  }

  private boolean mentions(Condition fact, Base base) {
    return namesOf(base).stream().anyMatch(name -> fact.mentions(name::equals));
  }

  /** The atoms that stand for a base's address: its own, and that of what it came from. */
  private List<Atom> namesOf(Base base) {
    List<Atom> names = new ArrayList<>(List.of(new Atom.Location(base)));
    if (base instanceof Base.Pointee pointee) {
      Optional.ofNullable(scene.surroundings.pointers().get(pointee.variable()))
          .ifPresent(from -> names.add(new Atom.Location(from.root())));
    }
    return names;
  }

  /** What is known of other things than addresses. */
  static Prover numbers(Prover prover) {
    return prover.keeping(fact -> !Locations.areIn(fact));
  }

  /**
   * What is known, without the tests that compare other addresses, as each would double the cases.
   */
  Prover about(Base a, Base b) {
    List<Atom> own = new ArrayList<>(namesOf(a));
    own.addAll(namesOf(b));
    return prover.keeping(
        fact -> !fact.mentions(atom -> atom instanceof Atom.Location && !own.contains(atom)));
  }
}
