package heddle.codelets;

import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.loops.Nest;
import heddle.loops.Passages;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Footprints;
import heddle.memory.Ranges;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CodeletText.Function;
import heddle.syntax.CodeletText.Parameter;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Evaluates the whole body of a codelet once, and folds its accesses by parameter. */
final class Usages {
  private final Set<String> extents;
  private final Prover prover;
  private final Map<String, Usage> byName = new HashMap<>();
  private final List<Condition> requirements = new ArrayList<>();
  private boolean known;

  /** {@code extents} are the parameters that hold the sizes of others. */
  Usages(Unit unit, Function function, Set<String> extents, Prover prover) {
    this.extents = extents;
    this.prover = prover;
    function
        .definition()
        .flatMap(definition -> definition.body())
        .flatMap(body -> evaluate(unit, body))
        .filter(nest -> nest.accesses().stream().map(Access::base).allMatch(Usages::isTraced))
        .ifPresent(this::fold);
  }

  Usage of(Parameter parameter) {
    Usage untouched =
        new Usage(false, false, Optional.empty(), Optional.empty(), Optional.of(List.of()));
    return byName.getOrDefault(
        parameter.name(), known ? untouched : Usage.unknown(!parameter.readOnly()));
  }

  /** Whether it has seen every access. */
  boolean areKnown() {
    return known;
  }

  /** The bounds hold only if these do: no subscript wraps around. */
  List<Condition> requirements() {
    return requirements.stream().distinct().toList();
  }

  private static Optional<Nest> evaluate(Unit unit, Range text) {
    Optional<Routine> routine =
        unit.routines().values().stream()
            .filter(each -> each.source().filter(own -> own.range().contains(text)).isPresent())
            .findFirst();
    if (routine.isEmpty()) {
      return Optional.empty();
    }
    Map<String, Body> bodies = new HashMap<>();
    Body body = new Body(routine.get());
    // Once the arguments are in their variables, each of those stands for its own.
    int start =
        body.instructions().stream()
                .filter(
                    step -> step.operands().stream().anyMatch(Operand.Argument.class::isInstance))
                .mapToInt(step -> lastUse(body, step))
                .max()
                .orElse(-1)
            + 1;
    try {
      return Optional.of(
          new Passages(
                  unit, callee -> bodies.computeIfAbsent(callee.name(), any -> new Body(callee)))
              .of(body, text, body.instructions().get(start), Optional.empty(), path -> false)
              .nest());
    } catch (Refusal e) {
      return Optional.empty();
    }
  }

  /** A {@code _Bool} is widened before it is stored. */
  private static int lastUse(Body body, Instruction step) {
    return body.users(step).stream().mapToInt(Instruction::id).max().orElse(step.id());
  }

  private static boolean isTraced(Base base) {
    return base instanceof Base.Pointee
        || base instanceof Base.Storage
        || base.is(Base.Origin.TEMPORARY)
        || base.is(Base.Origin.CONSTANT);
  }

  private void fold(Nest nest) {
    known = true;
    boolean bounded = nest.requirements().stream().allMatch(each -> require(each, nest.id()));
    Footprints footprints = new Footprints(nest.accesses(), nest.id(), prover);
    for (Base base : nest.accesses().stream().map(Access::base).distinct().toList()) {
      if (base instanceof Base.Pointee pointee) {
        Footprint footprint = footprints.of(base);
        Access first = footprint.accesses().get(0);
        Optional<List<Bounds>> reach = bounded ? reachOf(footprint, footprints) : Optional.empty();
        boolean filled =
            reach.filter(all -> all.size() == 1 && fills(footprint, all.get(0))).isPresent();
        byName.put(
            pointee.variable().name(),
            new Usage(
                footprint.isWritten(),
                !filled,
                footprint.accesses().stream().filter(Access::write).map(Access::offset).findFirst(),
                Optional.of(first)
                    .filter(any -> !first.write())
                    .filter(any -> !footprint.isWritten() || isFirstTurnsRead(footprint))
                    .map(Access::offset),
                reach));
      }
    }
  }

  /** An update such as {@code y[i] += x} reads each element before any write of it. */
  private static boolean isFirstTurnsRead(Footprint footprint) {
    Access first = footprint.accesses().get(0);
    return footprint.accesses().stream()
        .filter(Access::write)
        .allMatch(
            write ->
                write.address().equals(first.address()) && write.domain().equals(first.domain()));
  }

  private boolean require(Nest.Requirement requirement, int region) {
    for (Condition claim : requirement.claim().conjuncts()) {
      if (prover.assuming(requirement.domain()).proves(claim)) {
        continue;
      }
      Optional<Bounds> slack =
          claim instanceof Condition.Comparison test
                  && test.relation() == Condition.Relation.AT_LEAST
              ? Ranges.of(test.value(), requirement.domain(), region, prover).flatMap(this::spelled)
              : Optional.empty();
      if (slack.isEmpty()) {
        return false;
      }
      requirements.add(
          Condition.any(
              List.of(slack.get().when().not(), Condition.nonNegative(slack.get().low()))));
    }
    return true;
  }

  private Optional<List<Bounds>> reachOf(Footprint footprint, Footprints footprints) {
    Optional<Bounds> hull = footprint.bounds().flatMap(this::spelled).filter(Bounds::exact);
    if (hull.isPresent()) {
      return Optional.of(List.of(hull.get()));
    }
    List<Bounds> pieces = new ArrayList<>();
    for (Access access : footprint.accesses()) {
      Bounds piece = footprints.boundsOf(access).flatMap(this::spelled).orElse(null);
      if (piece == null) {
        return Optional.empty();
      }
      boolean whole = Footprints.coversWholeElements(access, prover);
      pieces.add(new Bounds(piece.low(), piece.high(), piece.when(), piece.exact() && whole));
    }
    return Optional.of(pieces.stream().distinct().toList());
  }

  /** The same bounds without the tests that a call can't make before it starts. */
  private Optional<Bounds> spelled(Bounds bounds) {
    List<Condition> tests = prover.essence(bounds.when()).conjuncts();
    List<Condition> kept =
        tests.stream().filter(test -> test.values().allMatch(this::isSpelled)).toList();
    return Optional.of(
            new Bounds(
                bounds.low(),
                bounds.high(),
                Condition.all(kept),
                bounds.exact() && kept.equals(tests)))
        .filter(any -> isSpelled(bounds.low()) && isSpelled(bounds.high()));
  }

  private boolean isSpelled(Poly value) {
    return value.atoms().stream().allMatch(this::isSafe);
  }

  private boolean isSafe(Atom atom) {
    if (atom instanceof Atom.Operation operation) {
      return switch (operation.operator()) {
        case MIN, MAX, FLOOR -> true;
        case DIVIDE, REMAINDER ->
            operation.right().isConstant() && operation.right().constant().signum() > 0;
        case SHIFT -> false;
      };
    }
    if (atom instanceof Atom.Load load) {
      return load.address().base() instanceof Base.Pointee pointee
          && extents.contains(pointee.variable().name())
          && load.address().bytes().isConstant();
    }
    return atom instanceof Atom.Entry || atom instanceof Atom.Choice || atom instanceof Atom.Wrap;
  }

  /** Whether the first access sets every element in some bounds, each before any read of it. */
  private boolean fills(Footprint footprint, Bounds bounds) {
    Access write = footprint.accesses().get(0);
    Poly subscript = write.first();
    boolean walks =
        write.write()
            && bounds.exact()
            && footprint.base().shape().rank() == 1
            && write.address().bytes().equals(subscript.times(write.bytes()))
            && write.bytes() == footprint.base().shape().elementBytes()
            && subscript
                .withoutConstant()
                .asAtom()
                .filter(Atom.Counter.class::isInstance)
                .isPresent();
    return walks
        && prover
            .assuming(bounds.when())
            .assuming(Condition.atMost(bounds.low(), subscript))
            .assuming(Condition.atMost(subscript, bounds.high()))
            .proves(write.domain())
        && footprint.accesses().stream()
            .allMatch(other -> other.write() || other.address().equals(write.address()));
  }
}
