package heddle.races;

import heddle.directives.Clause;
import heddle.loops.Passage;
import heddle.memory.Access;
import heddle.memory.Ranges;
import heddle.probes.Home;
import heddle.probes.Occurrence;
import heddle.probes.Probe;
import heddle.probes.Scope;
import heddle.solver.Prover;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An item of a data clause, evaluated.
 *
 * @param lows the first subscript in each dimension that it gives, but in bytes for the base's last
 *     one. None if it is the whole object
 * @param ends the first that is left out, likewise
 * @param domain holds when its construct is reached
 */
record Mapping(
    Occurrence at,
    Scope.Datum datum,
    Base base,
    List<Poly> lows,
    List<Poly> ends,
    Condition domain) {
  /** Above the id of every loop. */
  private static final int SWEEP = Integer.MAX_VALUE - 64;

  static Mapping of(Scene scene, Scene.Mark entry, int index) throws Doubt {
    Occurrence at = entry.at();
    Scope.Datum datum = at.scope().data().get(index);
    Doubt unknown = new Doubt("Heddle can't tell which memory `" + datum.item().text() + "` is");
    Condition domain = entry.call().domain();
    if (datum.item().extents().isEmpty()) {
      Home home = datum.item().variable().flatMap(at::homeOf).orElseThrow(() -> unknown);
      if (!DataProof.isPointer(home)) {
        Base base =
            scene.steps.stream()
                .map(Step::base)
                .filter(
                    each ->
                        each instanceof Base.Storage storage
                            && storage.variable().equals(home.variable()))
                .findFirst()
                .orElse(new Base.Storage(home.variable(), false));
        return new Mapping(at, datum, base, List.of(), List.of(), domain);
      }
      if (!at.scope().infers() && datum.clause().key() != Clause.Key.PRESENT) {
        throw new Doubt(
            "`"
                + datum.item().text()
                + "` is a pointer without a section, which compilers read differently");
      }
      return new Mapping(
          at, datum, new Base.Pointee(home.variable()), List.of(), List.of(), domain);
    }
    Passage.Call call =
        scene.marks.stream()
            .filter(
                mark ->
                    mark.at().equals(at)
                        && mark.probe()
                            .equals(new Probe(at.scope().id(), Probe.Kind.SECTION, index)))
            .findFirst()
            .orElseThrow(() -> unknown)
            .call();
    Address from = call.addresses().get(Probe.FROM).orElseThrow(() -> unknown);
    Address to = call.addresses().get(Probe.TO).orElseThrow(() -> unknown);
    int rank = from.base().shape().rank();
    int given = datum.item().extents().size();
    if (!from.base().isFixedIn(scene.nest().id()) || (given != rank && given != 1)) {
      throw unknown;
    }
    List<Poly> lows = subscriptsOf(from).subList(0, given);
    List<Poly> ends = new ArrayList<>();
    for (int i = 0; i < given; i++) {
      // The end is one past the last element, so only its last subscript has moved on.
      ends.add(subscriptsOf(to).get(i).plus(i < given - 1 ? 1 : 0));
    }
    return new Mapping(at, datum, from.base(), lows, ends, domain);
  }

  private static List<Poly> subscriptsOf(Address address) {
    List<Poly> subscripts = new ArrayList<>(address.rows());
    subscripts.add(address.bytes());
    return subscripts;
  }

  Clause.Key key() {
    return datum.clause().key();
  }

  String name() {
    return "`" + datum.item().text() + "`";
  }

  /** The values that must not be negative for an access to lie inside it. */
  List<Poly> marginsOf(Access access) {
    List<Poly> subscripts = subscriptsOf(access.address());
    List<Poly> margins = new ArrayList<>();
    for (int i = 0; i < lows.size(); i++) {
      margins.add(subscripts.get(i).minus(lows.get(i)));
      margins.add(
          ends.get(i)
              .minus(subscripts.get(i))
              .plus(i == subscripts.size() - 1 ? -access.bytes() : -1));
    }
    return margins;
  }

  /** Whether one of an access's margins is proved never to be negative. */
  static boolean isKept(Poly margin, Access access, Scene scene, Prover prover) {
    return prover.assuming(access.domain()).proves(Condition.nonNegative(margin))
        || Ranges.of(margin, access.domain(), scene.nest().id(), prover)
            .filter(
                bounds ->
                    prover.assuming(bounds.when()).proves(Condition.nonNegative(bounds.low())))
            .isPresent();
  }

  boolean leavesItsObject(Prover prover) {
    return object().filter(whole -> prover.assuming(domain).refutes(whole.holds(this))).isPresent();
  }

  /** Holds if it has all of another section of its base. */
  Condition holds(Mapping other) {
    if (lows.isEmpty()) {
      return Condition.always();
    }
    Optional<Mapping> spelled = other.inEveryDimension();
    List<Condition> parts = new ArrayList<>();
    Mapping inner = other.lows.size() >= lows.size() ? other : spelled.orElse(other);
    for (int i = 0; i < lows.size(); i++) {
      parts.add(
          i < inner.lows.size()
              ? Condition.atMost(lows.get(i), inner.lows.get(i))
                  .and(Condition.atMost(inner.ends.get(i), ends.get(i)))
              : Condition.never());
    }
    return Condition.all(parts);
  }

  /** The whole of its base, if that is a declared object. */
  Optional<Mapping> object() {
    return new Mapping(at, datum, base, List.of(), List.of(), domain).inEveryDimension();
  }

  private Optional<Mapping> inEveryDimension() {
    List<Poly> allLows = new ArrayList<>(lows);
    List<Poly> allEnds = new ArrayList<>(ends);
    int rank = base.shape().rank();
    for (int i = lows.size(); i < rank; i++) {
      CType type =
          i > 0
              ? base.shape().levels().get(i - 1)
              : base instanceof Base.Storage storage
                  ? storage.variable().type()
                  : new CType.Other(-1);
      long end = i < rank - 1 && type instanceof CType.Array array ? array.length() : type.bytes();
      if (end <= 0) {
        return Optional.empty();
      }
      allLows.add(Poly.ZERO);
      allEnds.add(Poly.of(end));
    }
    return Optional.of(new Mapping(at, datum, base, allLows, allEnds, domain));
  }

  /** A read of all its bytes, inside some loops. */
  Optional<Access> sweep(List<Integer> loops) {
    return inEveryDimension()
        .map(
            whole -> {
              List<Poly> subscripts = new ArrayList<>();
              List<Integer> around = new ArrayList<>(loops);
              Condition inside = domain;
              long element = base.shape().elementBytes();
              for (int i = 0; i < whole.lows.size(); i++) {
                Poly counter = Poly.of(new Atom.Counter(SWEEP + i, false));
                subscripts.add(
                    whole
                        .lows
                        .get(i)
                        .plus(counter.times(i == whole.lows.size() - 1 ? element : 1)));
                inside = inside.and(Condition.less(subscripts.get(i), whole.ends.get(i)));
                around.add(SWEEP + i);
              }
              Poly bytes = subscripts.remove(subscripts.size() - 1);
              return new Access(
                  new Address(base, subscripts, bytes), element, false, "", inside, around, -1, -1);
            });
  }
}
