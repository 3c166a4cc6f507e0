package heddle.verdict;

import static java.util.Objects.requireNonNull;

import heddle.dependence.Cascade;
import heddle.dependence.Columns;
import heddle.dependence.Coverage;
import heddle.diagnostic.Reason;
import heddle.ir.Detail;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Ranges;
import heddle.scalars.MemoryUpdate;
import heddle.scalars.Reduction;
import heddle.scalars.Reductions;
import heddle.scalars.Sharing;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.symbolic.Selection;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks for a way to run in parallel when the iterations of a loop meet in one base. */
final class RemedySearch {
  /** A struct can be private only on the stack, and a device's is small. */
  private static final long MAX_OBJECT_BYTES = 1024;

  private final Study study;
  private final Site site;
  private final Loop loop;
  private final Sharing sharing;
  private final List<MemoryUpdate> updates;
  private final List<Remedies.Accumulator> accumulators = new ArrayList<>();
  private final List<MemoryUpdate> atomics = new ArrayList<>();
  private final List<Remedies.Scratch> scratches = new ArrayList<>();
  private final Set<Base> inspected = new LinkedHashSet<>();
  private Optional<Reason> ifUninspected = Optional.empty();

  RemedySearch(Study study, Site site, Loop loop, Sharing sharing) {
    this.sharing = sharing;
    this.study = study;
    this.site = site;
    this.loop = loop;
    this.updates =
        MemoryUpdate.allIn(site, study.subject().body()).stream()
            .filter(update -> !(update.floating() && study.subject().exactFloat()))
            .toList();
  }

  Remedies found() {
    return new Remedies(
        List.copyOf(accumulators),
        List.copyOf(atomics),
        List.copyOf(scratches),
        List.copyOf(inspected),
        ifUninspected);
  }

  /** Takes out the cells that are only accumulated into, and gives the accesses that remain. */
  List<Access> accumulate(List<Access> accesses, Condition assumed) {
    Cascade cascade = new Cascade(study.premises());
    List<Access> rest = new ArrayList<>(accesses);
    for (Access cell : accesses) {
      if (!cell.write() || !rest.contains(cell) || cell.address().variesIn(loop.id())) {
        continue;
      }
      List<Access> same =
          rest.stream().filter(other -> other.address().equals(cell.address())).toList();
      Optional<Remedies.Accumulator> total =
          Selection.at(cell.address(), cell.bytes(), study.subject().unit().syntax())
              .filter(place -> !place.endsIn("size") && !castsConstAway())
              .flatMap(place -> totalOf(same, place.type()));
      if (total.isPresent()
          && rest.stream()
              .allMatch(
                  other ->
                      same.contains(other) || cascade.neverOverlap(loop, cell, other, assumed))) {
        accumulators.add(total.get());
        rest.removeAll(same);
      }
    }
    return rest;
  }

  /** The total that some accesses of one place make, if the loop's own statements make them all. */
  private Optional<Remedies.Accumulator> totalOf(List<Access> accesses, CType type) {
    Set<Integer> own = accesses.stream().map(Access::instruction).collect(Collectors.toSet());
    if (own.contains(-1)
        || accesses.stream().anyMatch(access -> access.bytes() != type.bytes())
        || (type instanceof CType.Floating && study.subject().exactFloat())) {
      return Optional.empty();
    }
    List<Range> targets =
        updatesOf(accesses).filter(this::haveOutsideTargets).stream()
            .flatMap(List::stream)
            .map(update -> update.text().target())
            .toList();
    return Reductions.operatorOf(
            study.subject().body(), site.blocks(), use -> own.contains(use.id()), type)
        .filter(operator -> operator != Reduction.Operator.AND && operator != Reduction.Operator.OR)
        // A target that goes through a name of the loop's own can't be replaced.
        .filter(operator -> !targets.isEmpty() || updatesOf(accesses).isEmpty())
        .map(operator -> new Remedies.Accumulator(accesses, type, operator, targets));
  }

  private boolean castsConstAway() {
    return site.source().is(SourceLoop.Trait.HAS_CONST_CAST);
  }

  private boolean haveOutsideTargets(List<MemoryUpdate> folding) {
    return folding.stream()
        .flatMap(update -> update.text().targetMentions().stream())
        .noneMatch(variable -> site.source().range().contains(variable.offset()));
  }

  /** The statements that some accesses are wholly made of, if they all fold in the same way. */
  private Optional<List<MemoryUpdate>> updatesOf(List<Access> accesses) {
    List<MemoryUpdate> own =
        updates.stream().filter(update -> accesses.stream().anyMatch(update::owns)).toList();
    boolean whole =
        accesses.stream().allMatch(access -> own.stream().anyMatch(update -> update.owns(access)))
            && accesses.stream().map(Access::bytes).distinct().count() == 1
            && own.stream()
                    .map(update -> List.of(update.operator(), update.floating()))
                    .distinct()
                    .count()
                == 1;
    return whole ? Optional.of(own) : Optional.empty();
  }

  /** Whether a base is only scattered into, which atomics then allow. */
  boolean scatter(List<Access> accesses) {
    // Rows that the counter picks are seldom shared, and an inspector costs less than atomics.
    Base base = accesses.get(0).base();
    if (!base.isFixedIn(loop.id())
        && accesses.stream()
            .flatMap(access -> access.address().parts().stream())
            .noneMatch(
                part ->
                    part.mentions(
                        atom -> atom instanceof Atom.Load || atom instanceof Atom.Unknown))) {
      return false;
    }
    // So it does for the blocks that a list of offsets marks off.
    if (base.isFixedIn(loop.id()) && keepToABlock(accesses)) {
      return false;
    }
    // A member of a packed struct has no atomic instruction.
    boolean aligned =
        accesses.stream()
            .allMatch(
                access ->
                    access
                        .address()
                        .bytes()
                        .dividedBy(Poly.of(access.bytes()))
                        .remainder()
                        .isZero());
    Optional<List<MemoryUpdate>> folding = updatesOf(accesses).filter(updates -> aligned);
    folding.ifPresent(atomics::addAll);
    return folding.isPresent();
  }

  /** Whether all go to one block, which ends where the next iteration's starts. */
  private boolean keepToABlock(List<Access> accesses) {
    Atom counter = loop.counter();
    List<Optional<List<Poly>>> blocks =
        accesses.stream()
            .map(
                access ->
                    Ranges.of(
                            access.first(),
                            access.domain(),
                            loop.id() + 1,
                            study.premises().prover())
                        .map(block -> List.of(block.low(), block.high().plus(1))))
            .distinct()
            .toList();
    return blocks.size() == 1
        && blocks
            .get(0)
            .filter(
                ends -> ends.get(0).replace(counter, Poly.of(counter).plus(1)).equals(ends.get(1)))
            .filter(ends -> !ends.get(0).mentions(atom -> loop.around().contains(atom.loop())))
            .isPresent();
  }

  /** The condition under which a base is scratch space, of which each thread then gets its own. */
  Optional<Condition> privatize(List<Access> accesses, Condition assumed) {
    Base base = accesses.get(0).base();
    Variable variable =
        base instanceof Base.Storage storage
            ? storage.variable()
            : base instanceof Base.Pointee pointee ? pointee.variable() : null;
    CType element = base.shape().element();
    boolean number = element instanceof CType.Integral || element instanceof CType.Floating;
    boolean live = !(base instanceof Base.Storage own && isUsedOnlyHere(own.variable()));
    // A private copy of a C++ object would run its constructor.
    boolean records = element instanceof CType.Struct && !isSingle(base) && isOfC();
    if (variable == null
        || variable.opaque()
        || variable.type() instanceof CType.Reference
        || base.shape().wrapped()
        || !(number || records || (isSingle(base) && !live && isOfC()))
        || (base.shape().rank() > 1
            && !(base instanceof Base.Storage && variable.type().bytes() > 0))
        || (accesses.stream().allMatch(Access::write) && !isSingle(base))
        || isNamedByCallee(variable)
        || castsConstAway()
        || addressesMatter()
        || site.blocks().latches().contains(study.subject().body().flow().testOf(site.blocks()))
        || study.range().contains(variable.offset())
        || !site.source().mentions().contains(variable)
        || study.nest().accesses().stream()
            .anyMatch(each -> each.base().equals(base) && !accesses.contains(each))) {
      return Optional.empty();
    }
    if (number
        && isSingle(base)
        && accesses.stream().anyMatch(access -> access.bytes() != element.bytes())) {
      return Optional.empty();
    }
    if (!number && !records && variable.type().bytes() > MAX_OBJECT_BYTES) {
      return Optional.empty();
    }
    Remedies.Scratch scratch = new Remedies.Scratch(base, variable, live);
    Condition needed = Condition.always();
    for (List<Access> column : records ? Columns.of(accesses) : List.of(accesses)) {
      Condition known = assumed.and(needed);
      if (!isScratch(scratch, coverageOf(column, known))) {
        Condition ends = coverageOf(column, known).endsWithItsWrites(study.nest().id());
        if (ends.isTrue() || !isScratch(scratch, coverageOf(column, known.and(ends)))) {
          return Optional.empty();
        }
        needed = needed.and(ends);
      }
    }
    scratches.add(scratch);
    return Optional.of(needed);
  }

  private Coverage coverageOf(List<Access> accesses, Condition assumed) {
    return new Coverage(loop, accesses, study.premises().prover().assuming(assumed));
  }

  private static boolean isScratch(Remedies.Scratch scratch, Coverage coverage) {
    return coverage.readsOnlyItsOwn()
        && ((scratch.fitsStack() && !scratch.live()) || coverage.writesTheSameEachTime());
  }

  /** Whether the loop compares pointers or keeps one, so that a copy elsewhere might not do. */
  private boolean addressesMatter() {
    Body own = study.subject().body();
    return Stream.concat(
                sharing.lastValues().stream(),
                sharing.picks().stream().flatMap(pick -> pick.variables().stream()))
            .anyMatch(variable -> variable.type() instanceof CType.Pointer)
        || own.instructions(site.blocks()).anyMatch(own::usesValueOfPointer)
        || study.nest().callees().stream()
            .map(study.subject().nests()::bodyOf)
            .anyMatch(
                callee -> callee.instructions().stream().anyMatch(callee::usesValueOfPointer));
  }

  private boolean isOfC() {
    return !study.subject().unit().syntax().cpp();
  }

  private static boolean isSingle(Base base) {
    return base instanceof Base.Storage && !base.shape().array();
  }

  private boolean isNamedByCallee(Variable variable) {
    return study.nest().callees().stream()
        .flatMap(callee -> study.subject().nests().bodyOf(callee).instructions().stream())
        .flatMap(instruction -> instruction.inputs().stream())
        .anyMatch(
            input ->
                input instanceof Operand.GlobalAddress address
                    && requireNonNull(study.subject().unit().globals().get(address.name()))
                        .variable()
                        .equals(Optional.of(variable)));
  }

  private boolean isUsedOnlyHere(Variable variable) {
    Body body = study.subject().body();
    return body.instructions().stream()
        .anyMatch(
            alloca ->
                alloca.detail() instanceof Detail.Slot slot
                    && slot.variable().equals(Optional.of(variable))
                    && body.isUsedOnlyIn(alloca.id(), site.blocks()));
  }

  void inspect(Base base, Reason otherwise) {
    inspected.add(base);
    ifUninspected = ifUninspected.or(() -> Optional.of(otherwise));
  }

  boolean isInspected(Base base) {
    return inspected.contains(base);
  }

  /** Whether the loop's threads touch a base in some other way than its text does. */
  boolean treats(Base base) {
    return accumulators.stream().anyMatch(each -> each.cell().base().equals(base))
        || scratches.stream().anyMatch(each -> each.base().equals(base))
        || study.nest().accesses().stream()
            .anyMatch(
                access ->
                    access.base().equals(base)
                        && atomics.stream().anyMatch(update -> update.owns(access)));
  }
}
