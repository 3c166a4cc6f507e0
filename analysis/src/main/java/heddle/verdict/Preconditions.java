package heddle.verdict;

import com.google.common.collect.Iterables;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.symbolic.Sides;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Adds to a guard the tests that make a value safe to compute there: that the region would load
 * what it loads, that divisors are positive, and that nothing overflows. It refuses a value that
 * has no name where the region starts.
 */
final class Preconditions {
  private static final int WORD_BITS = Overflows.WORD_BITS;

  private final Study study;
  private final Guard guard;
  private final Overflows overflows;
  private final Set<Atom> safe = new HashSet<>();
  private final Set<Atom> pending = new HashSet<>();

  Preconditions(Study study, Guard guard) {
    this.study = study;
    this.guard = guard;
    this.overflows = new Overflows(guard);
  }

  Overflows overflows() {
    return overflows;
  }

  /** Whether the tests that were added for a condition's sake make it true as well. */
  boolean settle(Condition part) {
    return overflows.followsFromSize(part);
  }

  /** Prepares all of a value that doesn't change in the region, for a scan to compute the rest. */
  void prepareFixedParts(Poly value) throws Refusal {
    // A scan's sums have no test of their size, and C has no literal for these.
    if (value.terms().values().stream().anyMatch(factor -> factor.bitLength() > WORD_BITS)) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    for (Atom atom : value.factors()) {
      if (!Poly.of(atom).variesIn(study.nest().id())) {
        prepare(atom);
        continue;
      }
      for (Poly operand : atom.operands()) {
        prepareFixedParts(operand);
      }
      if (atom instanceof Atom.Load load) {
        if (!study.membersAt(load.address()).stream()
            .allMatch(member -> !member.captured() && study.subject().function().mayName(member))) {
          throw new Refusal(Cause.NO_GUARD.at(-1));
        }
        prepareFixedParts(load.address().base());
      }
      guard.require(domainOf(atom));
    }
  }

  void prepareFixedParts(Base base) throws Refusal {
    if (base instanceof Base.Loaded loaded && !base.isFixedIn(study.nest().id())) {
      prepareFixedParts(Poly.of(new Atom.Load(loaded.address(), new CType.Integral(8, 64, false))));
    } else {
      guard.pointerTo(base);
    }
  }

  void prepare(Condition condition) throws Refusal {
    if (condition instanceof Condition.Comparison comparison) {
      Sides sides = Sides.of(comparison);
      boolean direct = sides.areComparable() && !followsOnceSmall(comparison);
      for (Poly side : List.of(sides.left(), sides.right())) {
        prepare(side, direct || side.isConstant() ? WORD_BITS + 1 : WORD_BITS);
      }
      return;
    }
    for (Condition part :
        condition instanceof Condition.Any any ? any.parts() : condition.conjuncts()) {
      prepare(part);
    }
  }

  private static boolean followsOnceSmall(Condition.Comparison comparison) {
    return comparison.value().constant().bitLength() >= WORD_BITS;
  }

  void prepare(Poly value, int bits) throws Refusal {
    for (Atom atom : value.factors()) {
      prepare(atom);
    }
    overflows.exclude(value, bits);
  }

  void prepare(Atom atom) throws Refusal {
    if (safe.contains(atom)) {
      return;
    }
    if (atom.loop() > 0 || atom instanceof Atom.Unknown || !pending.add(atom)) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    if (atom instanceof Atom.Entry entry) {
      checkVisible(entry.variable());
    } else if (atom instanceof Atom.Macro macro) {
      if (!macro.symbol().scope().contains(study.range().start())) {
        throw new Refusal(Cause.FOLDED_MACRO.at(-1));
      }
    } else if (atom instanceof Atom.Extent extent) {
      prepare(extent.base());
    } else if (atom instanceof Atom.Location location) {
      prepare(location.base());
    } else if (atom instanceof Atom.Distance distance) {
      prepare(distance.from());
      prepare(distance.to());
    } else if (atom instanceof Atom.Load load) {
      prepare(load.address());
    } else if (atom instanceof Atom.Choice choice) {
      prepare(choice.test());
      prepareOperand(choice.then());
      prepareOperand(choice.otherwise());
    } else {
      for (Poly operand : atom.operands()) {
        prepareOperand(operand);
      }
      guard.require(domainOf(atom));
    }
    pending.remove(atom);
    safe.add(atom);
  }

  /** A sum with a type's limit in it may be compared, but not computed. */
  private void prepareOperand(Poly value) throws Refusal {
    if (!value.isConstant() && value.constant().bitLength() >= WORD_BITS) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    prepare(value, WORD_BITS);
  }

  /** Where C defines the operation, as the speller writes it. */
  private static Condition domainOf(Atom atom) {
    if (atom instanceof Atom.Wrap wrap) {
      return List.of(8, 16, 32, 64).contains(wrap.bits()) ? Condition.always() : Condition.never();
    }
    if (!(atom instanceof Atom.Operation operation)) {
      return Condition.always();
    }
    return switch (operation.operator()) {
      case MIN, MAX, FLOOR -> Condition.always();
      case DIVIDE, REMAINDER -> Condition.less(Poly.ZERO, operation.right());
      case SHIFT -> Condition.within(operation.right(), Interval.of(0, WORD_BITS - 1));
    };
  }

  void prepare(Base base) throws Refusal {
    if (base instanceof Base.Pointee pointee) {
      checkVisible(pointee.variable());
    } else if (base instanceof Base.Storage storage) {
      checkVisible(storage.variable());
    } else if (base instanceof Base.Loaded loaded) {
      prepare(loaded.address());
    } else {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
  }

  /** Makes an address safe to load from, by testing that the region would load from it. */
  void prepare(Address address) throws Refusal {
    // The nest says where the region loads only if nothing before that load has wrapped around.
    int turn = turnOf(address);
    guard.require(
        study
            .requirements()
            .select(
                part ->
                    part.atoms()
                        .noneMatch(
                            atom ->
                                atom instanceof Atom.Load load && turnOf(load.address()) >= turn)));
    List<CType.Member> members = study.membersAt(address);
    if (!members.stream().allMatch(study.subject().function()::mayName)) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    if (!members.isEmpty() && members.get(0).captured()) {
      checkCaptured(address.base(), members.get(0));
      if (address.bytes().isConstant()) {
        return;
      }
    } else {
      prepare(address.base());
    }
    for (Poly part : address.rows()) {
      prepare(part, WORD_BITS);
    }
    Poly element = Poly.of(address.base().shape().elementBytes());
    Poly.Division subscript = address.bytes().dividedBy(element);
    prepare(subscript.quotient(), WORD_BITS);
    prepare(subscript.remainder(), WORD_BITS);
    boolean isObject =
        address.base() instanceof Base.Storage
            || (address.base() instanceof Base.Pointee pointee
                && pointee.variable().type() instanceof CType.Reference);
    if (isObject
        && subscript.quotient().isZero()
        && !address.base().shape().array()
        && address.bytes().isConstant()) {
      return;
    }
    List<Condition> occasions =
        study.nest().accesses().stream()
            .filter(access -> access.address().equals(address))
            .filter(this::precedesEveryExit)
            .flatMap(
                access ->
                    Ranges.of(
                        Poly.ZERO,
                        beforeAnyExit(access.domain()),
                        study.nest().id(),
                        guard.prover())
                        .stream())
            .filter(Bounds::exact)
            .map(Bounds::when)
            .toList();
    if (occasions.isEmpty()) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    if (occasions.stream().noneMatch(guard.prover()::proves)) {
      guard.require(occasions.get(0));
    }
  }

  /** An exit that the nest rules out may end the first iteration, so later ones don't count. */
  private Condition beforeAnyExit(Condition domain) {
    Optional<Loop> loop =
        study.sites().stream()
            .findFirst()
            .flatMap(study.nest()::loopAt)
            .filter(found -> !study.assumptions().untakenExits().isEmpty());
    return loop.map(found -> domain.mapValues(value -> value.replace(found.counter(), Poly.ZERO)))
        .orElse(domain);
  }

  private int turnOf(Address address) {
    return Iterables.indexOf(study.nest().accesses(), access -> access.address().equals(address));
  }

  /** The nest takes its exits not to happen, but they may be what keeps the loop from a load. */
  private boolean precedesEveryExit(Access access) {
    return study.assumptions().untakenExits().stream()
            .allMatch(exit -> access.offset() < exit.statement().start())
        || access.offset() < study.assumptions().untakenExits().get(0).condition().end();
  }

  /** A capture goes by its bare name, but only in its own lambda, and if nothing there hides it. */
  private void checkCaptured(Base closure, CType.Member capture) throws Refusal {
    boolean own =
        closure instanceof Base.Pointee pointee
            && pointee.variable().opaque()
            && pointee.variable().name().equals("this");
    if (!own
        || study.subject().function().locals().stream()
            .anyMatch(local -> !local.opaque() && local.name().equals(capture.name()))) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
  }

  private void checkVisible(Variable variable) throws Refusal {
    if (!study.isVisible(variable)) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
  }
}
