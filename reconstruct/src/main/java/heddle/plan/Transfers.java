package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Footprints;
import heddle.provenance.Lifetimes;
import heddle.solver.Prover;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Turns footprints into transfers. A transfer is never wider than what is surely touched at both
 * ends, or than a declared array, and never of negative length.
 */
final class Transfers {
  private final Study study;
  private final Enforcement tests;
  private final Guard guard;
  private final Footprints footprints;
  private final Predicate<Base> deviceWrites;
  private final boolean hoisted;
  private final boolean mayRefill;
  private final Map<Base, Expression> gaps = new LinkedHashMap<>();
  private final List<String> spared = new ArrayList<>();

  /**
   * The transfers of a study.
   *
   * @param hoisted whether the sections are computed once, before the region
   * @param mayRefill whether a copy in may be left to a test at run time
   */
  Transfers(
      Study study,
      Enforcement tests,
      Predicate<Base> deviceWrites,
      boolean hoisted,
      boolean mayRefill) {
    this.mayRefill = mayRefill;
    this.deviceWrites = deviceWrites;
    this.hoisted = hoisted;
    this.study = study;
    this.tests = tests;
    this.guard = tests.guard();
    this.footprints = tests.footprints();
  }

  /**
   * The transfer of a base.
   *
   * @param own whether the name is the base's own variable, and not a local pointer to it
   */
  Transfer of(Base base, String name, boolean own) throws Refusal {
    Footprint footprint = footprints.of(base);
    guard.pointerTo(base);
    Bounds bounds = tests.boundsOf(base);
    Transfer.Direction direction = directionOf(footprint, bounds);
    if (own && tests.isMappedWhole(base)) {
      return new Transfer(name, Optional.empty(), direction);
    }
    checkUnchanged(own ? StandIns.rootOf(base) : Optional.empty(), bounds);
    Poly length = bounds.high().minus(bounds.low()).plus(1);
    Transfer.Section section =
        new Transfer.Section(
            guard.spell(Arithmetic.choose(bounds.when(), bounds.low(), emptyStart(bounds))),
            guard.spell(Arithmetic.choose(bounds.when(), length, Poly.ZERO)));
    return new Transfer(name, Optional.of(section), direction);
  }

  /** The arrays so far that lack a copy because of what the function's callers do. */
  List<String> spared() {
    return List.copyOf(spared);
  }

  /** The bases so far that must be copied in after all if a test holds. */
  Map<Base, Expression> gaps() {
    return gaps;
  }

  private static Poly emptyStart(Bounds bounds) {
    return bounds.low().isZero() ? bounds.low() : Poly.ZERO;
  }

  /** Each kernel spells the section again, and a private copy of a variable isn't mapped. */
  private void checkUnchanged(Optional<Variable> pointer, Bounds bounds) throws Refusal {
    List<Variable> assigned = new Changes(study, study.range()).assigned();
    boolean boundChanges =
        Stream.concat(Stream.of(bounds.low(), bounds.high()), bounds.when().values())
            .flatMap(value -> value.atoms().stream())
            .anyMatch(
                atom -> atom instanceof Atom.Entry entry && assigned.contains(entry.variable()));
    if (pointer.filter(assigned::contains).isPresent() || (boundChanges && !hoisted)) {
      throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "an array whose place changes"));
    }
  }

  /** Leaves out the copy of what the region doesn't need, and of what nothing needs after it. */
  private Transfer.Direction directionOf(Footprint footprint, Bounds section) throws Refusal {
    if (!deviceWrites.test(footprint.base())) {
      return Transfer.Direction.IN;
    }
    Lifetimes.Life life = lifeOf(footprint.base());
    Prover running =
        study.premises().prover().assuming(guard.established()).assuming(section.when());
    Optional<Condition> full =
        life.setBefore() || life.passed()
            ? new Overwrites(study, footprints, running)
                .cover(footprint, section)
                .map(running::essence)
            : Optional.empty();
    boolean overwritten = full.filter(Condition::isTrue).isPresent();
    if (life.passed() && !(life.usedAfter() && (life.setBefore() || overwritten))) {
      spared.add(study.nameOf(footprint.base()));
    }
    if (life.setBefore() && !overwritten && !refills(footprint.base(), full)) {
      return life.usedAfter() ? Transfer.Direction.BOTH : Transfer.Direction.IN;
    }
    return life.usedAfter() ? Transfer.Direction.OUT : Transfer.Direction.NEITHER;
  }

  /** Leaves a copy in to a test, if one can tell whether the writes fill the section. */
  private boolean refills(Base base, Optional<Condition> full) throws Refusal {
    if (!mayRefill
        || full.isEmpty()
        || !full.get().values().allMatch(value -> Guard.canSpell(study, value))) {
      return false;
    }
    gaps.put(base, guard.spell(full.get().not()));
    return true;
  }

  private Lifetimes.Life lifeOf(Base base) {
    Lifetimes lifetimes = study.subject().provenance().lifetimes();
    return StandIns.rootOf(base)
        // On a later entry the guard may fail, and the original then reads the host's copy.
        .filter(root -> Interludes.hasOwnName(base) && !study.isRepeated())
        .map(root -> lifetimes.around(study.start(), study.range(), root))
        .orElse(Lifetimes.Life.UNKNOWN);
  }
}
