package heddle.memory;

import heddle.solver.Prover;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Folds the accesses of a region into one interval a base.
 *
 * <p>Every element touched lies inside the interval. If the interval is exact, both its ends are
 * touched whenever its condition holds, so that copying it never leaves the allocation.
 */
public final class Footprints {
  private record Question(Poly first, Poly last, Condition domain) {}

  private final List<Access> accesses;
  private final int region;
  private final Prover prover;
  private final Map<Question, Optional<Bounds>> answers = new HashMap<>();
  private final Map<Base, Footprint> footprints = new HashMap<>();

  /** Footprints that hold wherever the prover's facts do. */
  public Footprints(List<Access> accesses, int region, Prover prover) {
    this.accesses = accesses;
    this.region = region;
    this.prover = prover;
  }

  /** One footprint for each base, in the order of first use. */
  public List<Footprint> all() {
    return accesses.stream().map(Access::base).distinct().map(this::of).toList();
  }

  public Footprint of(Base base) {
    return footprints.computeIfAbsent(base, this::fold);
  }

  public Optional<Bounds> boundsOf(Access access) {
    if (!access.base().isFixedIn(region)) {
      return Optional.empty();
    }
    return answers.computeIfAbsent(
        new Question(access.first(), access.last(), access.domain()),
        asked -> Ranges.of(asked.first(), asked.last(), asked.domain(), region, prover));
  }

  private Footprint fold(Base base) {
    List<Access> own = accesses.stream().filter(access -> access.base().equals(base)).toList();
    List<Access> unbounded = own.stream().filter(access -> boundsOf(access).isEmpty()).toList();
    if (!unbounded.isEmpty()) {
      return new Footprint(base, Optional.empty(), own, unbounded);
    }
    List<Bounds> pieces =
        own.stream()
            .map(access -> piece(access, boundsOf(access).orElseThrow()))
            .distinct()
            .sorted(
                Comparator.comparing((Bounds piece) -> !piece.exact())
                    .thenComparing(piece -> piece.when().conjuncts().size()))
            .toList();
    return new Footprint(base, Optional.of(hull(pieces)), own, List.of());
  }

  private Bounds piece(Access access, Bounds bounds) {
    return new Bounds(
        bounds.low(),
        bounds.high(),
        prover.essence(bounds.when()),
        bounds.exact() && coversWholeElements(access, prover));
  }

  /** False where rounding a flexible member or a cast up to elements could pass the allocation. */
  public static boolean coversWholeElements(Access access, Prover prover) {
    long element = access.base().shape().elementBytes();
    Poly offset = access.address().bytes();
    Poly within =
        offset
            .withoutConstant()
            .dividedBy(Poly.of(element))
            .remainder()
            .plus(Poly.of(offset.constant().mod(BigInteger.valueOf(element))));
    if (access.bytes() >= element) {
      return within.isZero() && access.bytes() % element == 0;
    }
    return prover
        .assuming(access.domain())
        .proves(Condition.within(within, Interval.of(0, element - access.bytes())));
  }

  private Bounds hull(List<Bounds> pieces) {
    Bounds hull = pieces.get(0);
    List<Bounds> conditional = new ArrayList<>();
    for (Bounds piece : pieces.subList(1, pieces.size())) {
      if (piece.exact()
          && implies(hull.when(), piece.when())
          && implies(piece.when(), hull.when())) {
        hull = union(hull, piece, hull.when(), hull.exact());
      } else {
        conditional.add(piece);
      }
    }
    for (Bounds piece : conditional) {
      Prover running = prover.assuming(piece.when());
      boolean covered =
          running.proves(hull.when())
              && running.provesAtMost(hull.low(), piece.low())
              && running.provesAtMost(piece.high(), hull.high());
      if (!covered) {
        hull = widen(hull, piece);
      }
    }
    return hull;
  }

  private Bounds widen(Bounds hull, Bounds piece) {
    if (hull.exact() && piece.exact() && implies(piece.when(), hull.when())) {
      Bounds both = union(hull, piece, piece.when(), true);
      return new Bounds(
          Arithmetic.choose(piece.when(), both.low(), hull.low()),
          Arithmetic.choose(piece.when(), both.high(), hull.high()),
          hull.when(),
          true);
    }
    return union(hull, piece, Condition.always(), false);
  }

  private Bounds union(Bounds a, Bounds b, Condition when, boolean exact) {
    Prover known = prover.assuming(when);
    return new Bounds(
        simplified(Arithmetic.min(a.low(), b.low()), known),
        simplified(Arithmetic.max(a.high(), b.high()), known),
        when,
        exact);
  }

  /** Once an earlier minimum has stayed, the solver is slow over products and seldom helps. */
  private static Poly simplified(Poly end, Prover known) {
    long operations = end.atoms().stream().filter(atom -> atom instanceof Atom.Operation).count();
    boolean products =
        end.mentions(atom -> atom.operands().stream().anyMatch(side -> side.degree() > 1));
    return operations > 1 && products ? end : known.simplify(end);
  }

  private boolean implies(Condition premise, Condition conclusion) {
    return prover.assuming(premise).proves(conclusion);
  }
}
