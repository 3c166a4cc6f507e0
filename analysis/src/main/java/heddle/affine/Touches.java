package heddle.affine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.memory.Access;
import heddle.memory.RowTable;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Proof;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns a nest's accesses into touches. What isn't affine in one is left open. */
final class Touches {
  private final Study study;
  private final Coordinates coordinates;
  private final Tables tables;
  private final Map<Access, List<Poly>> subscripts = new HashMap<>();
  private final List<Expansion> scratches = new ArrayList<>();
  private Condition assumed;

  Touches(Study study, Skeleton skeleton, Coordinates coordinates, Tables tables, Condition basis)
      throws Refusal {
    this.tables = tables;
    this.study = study;
    this.coordinates = coordinates;
    for (Access access : study.nest().accesses()) {
      checkPlace(access, skeleton);
    }
    Dimensions dimensions = new Dimensions(study.nest().id(), study.premises().assuming(basis));
    ListMultimap<String, Access> byArray =
        Multimaps.index(study.nest().accesses(), access -> tables.arrayOf(access.base()));
    for (String array : byArray.keySet()) {
      List<Access> all = byArray.get(array);
      Streams.forEachPair(all.stream(), dimensions.of(all).stream(), subscripts::put);
    }
    assumed = dimensions.assumed();
    for (String array : byArray.keySet()) {
      findScratch(byArray.get(array), skeleton);
    }
  }

  /** What the subscripts and the scratch arrays take for granted. */
  Condition assumed() {
    return assumed;
  }

  List<Expansion> scratches() {
    return scratches;
  }

  /** An access belongs to one statement, or is a header's read of what the nest leaves alone. */
  private void checkPlace(Access access, Skeleton skeleton) throws Refusal {
    Base base = access.base();
    boolean known = base.isFixedIn(study.nest().id()) || tables.of(base).isPresent();
    if (base instanceof Base.Anonymous || (access.write() && !known)) {
      throw new Refusal(Cause.UNKNOWN_POINTER.at(access.offset()));
    }
    if (base instanceof Base.Storage storage
        && study.subject().pragmas().isThreadPrivate(storage.variable())) {
      throw new Refusal(Cause.THREAD_LOCAL.at(access.offset()));
    }
    boolean inPiece =
        skeleton.pieces.stream().anyMatch(piece -> piece.part().range().contains(access.offset()));
    boolean inHeader =
        skeleton.axes.stream()
            .flatMap(axis -> axis.site().source().header().stream())
            .anyMatch(header -> header.range().contains(access.offset()));
    if (!inPiece && (access.write() || !inHeader)) {
      throw new Refusal(Cause.UNSUPPORTED.at(-1, "an access that belongs to no statement"));
    }
  }

  static boolean isDeclaredIn(Range text, Base base) {
    return base instanceof Base.Storage storage && text.contains(storage.variable().offset());
  }

  /** Expands a row that each iteration of the innermost axis around all its uses fills first. */
  private void findScratch(List<Access> all, Skeleton skeleton) {
    Base base = all.get(0).base();
    List<Axis> around =
        skeleton.axes.stream()
            .filter(axis -> all.stream().allMatch(each -> each.loops().contains(axis.id())))
            .toList();
    if (around.isEmpty()
        || base.shape().rank() > 1
        || tables.of(base).isPresent()
        || !(base instanceof Base.Pointee || base.shape().array())
        || all.stream().noneMatch(Access::write)
        || !around.stream().allMatch(Axis::isRectangular)
        || all.stream().allMatch(each -> each.loops().size() == around.size())
        || all.stream()
            .anyMatch(
                each -> each.address().bytes().mentions(atom -> counts(atom.loop(), around)))) {
      return;
    }
    // Only the last iteration of all these axes works in the array itself. So each of them must
    // leave there what its last iteration alone would.
    Variable array = null;
    List<Axis> owners = new ArrayList<>();
    for (Axis axis : Lists.reverse(Expansion.innermostOf(around))) {
      Optional<Proof> proof = proofOf(axis);
      Optional<Variable> scratch =
          proof.stream()
              .flatMap(found -> found.remedies().scratches().stream())
              .filter(each -> each.base().equals(base))
              .map(Remedies.Scratch::variable)
              .filter(variable -> !owners.isEmpty() || canRename(variable, axis.site().source()))
              .findFirst();
      if (scratch.isEmpty()) {
        break;
      }
      array = scratch.get();
      owners.add(0, axis);
      assumed = assumed.and(proof.orElseThrow().condition());
    }
    if (array != null) {
      scratches.add(Expansion.over(array, owners, Optional.of(base)));
    }
  }

  private Optional<Proof> proofOf(Axis axis) {
    try {
      return Optional.of(study.proofOf(axis.site()));
    } catch (Refusal ordered) {
      return Optional.empty();
    }
  }

  private static boolean counts(int loop, List<Axis> axes) {
    return axes.stream().anyMatch(axis -> axis.id() == loop);
  }

  private static boolean canRename(Variable array, SourceLoop loop) {
    return !loop.measured().contains(array)
        && !array.name().contains("::")
        && !loop.is(SourceLoop.Trait.HAS_EXTERN);
  }

  private Stream<Access> accessesIn(Range text) {
    return study.nest().accesses().stream().filter(access -> text.contains(access.offset()));
  }

  /** The loops inside some text that touch memory, also those of its callees. */
  List<Integer> loopsIn(Range text, List<Axis> axes) {
    return accessesIn(text)
        .flatMap(access -> access.loops().stream())
        .filter(loop -> !counts(loop, axes))
        .distinct()
        .toList();
  }

  /** What some text touches, but for the variables that it declares itself. */
  List<Touch> ofMemory(Range text, List<Axis> axes) throws Refusal {
    List<Touch> touches = new ArrayList<>();
    for (Access access : accessesIn(text).toList()) {
      if (!isDeclaredIn(study.range(), access.base())) {
        if (!tables.isHolder(access.base())) {
          touches.add(touchOf(access, axes));
        }
      } else if (!isDeclaredIn(text, access.base())) {
        throw new Refusal(Cause.UNKNOWN_POINTER.at(access.offset()));
      }
    }
    return touches;
  }

  private Touch touchOf(Access access, List<Axis> axes) {
    Optional<Expansion> scratch =
        scratches.stream()
            .filter(each -> each.scratch().equals(Optional.of(access.base())))
            .findFirst();
    List<Optional<Poly>> all =
        new ArrayList<>(scratch.map(Expansion::subscripts).orElse(List.of()));
    if (access.base() instanceof Base.Loaded row && tables.of(row).isPresent()) {
      all.add(coordinates.restate(RowTable.indexOf(row)));
    }
    requireNonNull(subscripts.get(access)).forEach(each -> all.add(coordinates.restate(each)));
    Condition when =
        access.loops().stream()
            .filter(loop -> !counts(loop, axes))
            .flatMap(loop -> coordinates.restate(Poly.of(new Atom.Counter(loop, false))).stream())
            .map(Condition::nonNegative)
            .reduce(coordinates.weaken(access.domain()), Condition::and);
    return new Touch(
        scratch.map(Expansion::array).orElse(tables.arrayOf(access.base())),
        List.copyOf(all),
        when,
        access.write(),
        access.bytes(),
        access.offset(),
        false);
  }

  /** The array that stands for a shared variable. Its storage has the same key. */
  static String nameOf(Variable variable) {
    return variable.name() + "#" + variable.id();
  }

  /** The loads and stores of a variable that is expanded or shared. */
  static List<Touch> ofScalar(Variable variable, List<Instruction> uses, Scope scope) {
    Optional<Expansion> expansion =
        scope.expansions().stream().filter(each -> each.variable().equals(variable)).findFirst();
    return uses.stream()
        .map(
            use ->
                new Touch(
                    expansion.map(Expansion::array).orElse(nameOf(variable)),
                    expansion.map(Expansion::subscripts).orElse(List.of()),
                    Condition.always(),
                    use.opcode() == Opcode.STORE,
                    variable.type().bytes(),
                    use.offset(),
                    false))
        .toList();
  }
}
