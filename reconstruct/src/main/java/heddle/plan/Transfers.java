package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Footprints;
import heddle.solver.Prover;
import heddle.symbolic.Address;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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

  Transfers(Study study, Enforcement tests) {
    this.study = study;
    this.tests = tests;
    this.guard = tests.guard();
    this.footprints = tests.footprints();
  }

  /** The bases that move. Scalars that are only read, totals and scratch space go by value. */
  static List<Base> moved(Study study, List<Proof> proofs) throws Refusal {
    List<Base> moved = new ArrayList<>();
    for (Footprint footprint : study.footprints(study.premises().loopsRun()).all()) {
      Base base = footprint.base();
      List<Address> totals =
          proofs.stream()
              .flatMap(proof -> proof.remedies().accumulators().stream())
              .map(total -> total.cell().address())
              .filter(cell -> cell.base().equals(base))
              .toList();
      if (!totals.isEmpty()
          && !footprint.accesses().stream().map(Access::address).allMatch(totals::contains)) {
        throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "a total beside other data"));
      }
      boolean scratch =
          proofs.stream()
              .flatMap(proof -> proof.remedies().scratches().stream())
              .anyMatch(each -> each.base().equals(base));
      if (totals.isEmpty() && !scratch && (footprint.isWritten() || !isScalar(base))) {
        moved.add(base);
      }
    }
    return moved;
  }

  private static boolean isScalar(Base base) {
    return base instanceof Base.Storage storage
        && (storage.variable().type() instanceof CType.Integral
            || storage.variable().type() instanceof CType.Floating);
  }

  List<Transfer> of(List<Base> moved) throws Refusal {
    List<Transfer> transfers = new ArrayList<>();
    for (Base base : moved) {
      transfers.add(of(footprints.of(base)));
    }
    return transfers;
  }

  private Transfer of(Footprint footprint) throws Refusal {
    Base base = footprint.base();
    int place = footprint.accesses().get(0).offset();
    Variable variable;
    if (base instanceof Base.Pointee pointee) {
      variable = pointee.variable();
    } else if (base instanceof Base.Storage storage) {
      variable = storage.variable();
    } else {
      throw new Refusal(Cause.NOT_ON_DEVICE.at(place, "a pointer that is stored in memory"));
    }
    if (variable.type() instanceof CType.Reference
        || variable.name().equals("this")
        || base.shape().wrapped()) {
      throw new Refusal(Cause.NOT_ON_DEVICE.at(place, "a reference, a member or a container"));
    }
    guard.pointerTo(base);
    Transfer.Direction direction =
        footprint.isWritten() ? Transfer.Direction.BOTH : Transfer.Direction.IN;
    Bounds bounds = tests.boundsOf(base);
    if (footprint.whole().equals(Optional.of(bounds))) {
      return new Transfer(base, variable, Optional.empty(), direction);
    }
    checkUnchanged(variable, bounds);
    Poly length = bounds.high().minus(bounds.low()).plus(1);
    Transfer.Section section =
        new Transfer.Section(
            guard.spell(Arithmetic.choose(bounds.when(), bounds.low(), emptyStart(bounds))),
            guard.spell(Arithmetic.choose(bounds.when(), length, Poly.ZERO)));
    return new Transfer(
        base,
        variable,
        Optional.of(section),
        isOverwritten(footprint, bounds) ? Transfer.Direction.OUT : direction);
  }

  private static Poly emptyStart(Bounds bounds) {
    return bounds.low().isZero() ? bounds.low() : Poly.ZERO;
  }

  /** Each kernel spells the section again, and a private copy of a variable isn't mapped. */
  private void checkUnchanged(Variable pointer, Bounds bounds) throws Refusal {
    Set<Variable> named = new HashSet<>(List.of(pointer));
    Stream.concat(Stream.of(bounds.low(), bounds.high()), bounds.when().values())
        .flatMap(value -> value.atoms().stream())
        .forEach(
            atom -> {
              if (atom instanceof Atom.Entry entry) {
                named.add(entry.variable());
              }
            });
    Body body = study.subject().body();
    for (Instruction store : body.instructions()) {
      if (store.opcode() == Opcode.STORE
          && body.registerOf(store) >= 0
          && study.range().contains(store.offset())
          && body.slot(body.registerOf(store)).variable().filter(named::contains).isPresent()) {
        throw new Refusal(Cause.NOT_ON_DEVICE.at(store.offset(), "an array whose place changes"));
      }
    }
  }

  /** Whether nothing is read, and one write walks the whole section, an element at a time. */
  private boolean isOverwritten(Footprint footprint, Bounds section) {
    long element = footprint.base().shape().elementBytes();
    if (footprint.isRead() || footprint.base().shape().rank() > 1) {
      return false;
    }
    for (Access write : footprint.accesses()) {
      Bounds own = footprints.boundsOf(write).orElse(null);
      List<Loop> loops = write.loops().stream().map(study.nest()::loop).toList();
      if (own == null || write.bytes() != element || !own.exact() || loops.size() != 1) {
        continue;
      }
      Poly step = write.first().coefficientOf(loops.get(0).counter()).orElse(Poly.ZERO);
      Prover running =
          study.premises().prover().assuming(guard.established()).assuming(section.when());
      if (step.times(step).equals(Poly.ONE)
          && running.proves(own.when())
          && running.provesAtMost(own.low(), section.low())
          && running.provesAtMost(section.high(), own.high())) {
        return true;
      }
    }
    return false;
  }
}
