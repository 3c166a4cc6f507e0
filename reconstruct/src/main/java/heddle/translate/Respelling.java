package heddle.translate;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Notation;
import heddle.emit.Pragma;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what a family's constructs say, one for one, in another dialect. */
final class Respelling {
  private final Family family;
  private final Marks marks;
  private final Facts facts;
  private final Aim aim;
  private final Draft draft = new Draft();
  private final List<Launch> launches = new ArrayList<>();

  private Respelling(Family family, Marks marks, Facts facts, Aim aim) {
    this.family = family;
    this.marks = marks;
    this.facts = facts;
    this.aim = aim;
  }

  static Draft of(Family family, Marks marks, Facts facts, Aim aim) throws Objection {
    Respelling respelling = new Respelling(family, marks, facts, aim);
    for (Construct root : family.roots()) {
      respelling.visit(root, List.of(), Setting.NONE);
    }
    for (Launch launch : new Overlaps(facts, aim, respelling.draft).queued(respelling.launches)) {
      respelling.spell(launch);
    }
    respelling.markSequential();
    new Declarations(family, facts, aim, respelling.draft).translate(respelling.launches);
    new Omissions(aim, respelling.draft).remarkOn(family);
    return respelling.draft;
  }

  private void visit(Construct construct, List<Move> held, Setting outer) throws Objection {
    int offset = construct.directive().start();
    boolean inCallee = family.isInCallee(offset, facts);
    if (staysOnTheHost(construct, held)) {
      keep(construct);
      return;
    }
    List<Move> own =
        aim == Aim.THREADS || inCallee || construct.is(Kind.DECLARE)
            ? List.of()
            : new StatedData(family, marks, facts, aim, draft).of(construct, held);
    Setting setting = outer.within(List.of(construct));
    if (Marks.launches(construct) && !inCallee) {
      launches.addAll(
          new Launches(construct, family, marks, facts, aim, draft)
              .plan(withFoundScalars(held, construct), own, outer));
      visitAtomics(construct);
    } else if (construct.isLoop() || Marks.launches(construct) || construct.is(Kind.ATOMIC)) {
      visitOrphan(construct);
      visitAtomics(construct);
    } else {
      if (construct.is(Kind.INIT)) {
        initialize(construct, setting);
      } else if (!own.isEmpty()) {
        move(construct, own, setting);
      }
      for (Construct child : construct.children()) {
        visit(child, Stream.concat(own.stream(), held.stream()).toList(), setting);
      }
    }
  }

  /**
   * Beside a device's data, the host's threads work on the host's copy and can't become a kernel.
   */
  private boolean staysOnTheHost(Construct construct, List<Move> held) {
    if (!Family.isHost(construct) || family.isHost()) {
      return false;
    }
    int offset = construct.directive().start();
    return aim.notation() == Notation.OPENMP
        ? !(construct.is(Kind.FOR) && family.isInKernelsCallee(offset, facts))
        : Marks.launches(construct)
            && !family.isInKernelsCallee(offset, facts)
            && (!held.isEmpty() || family.mayFindData(construct, facts));
  }

  private void keep(Construct host) throws Objection {
    int offset = host.directive().start();
    List<Construct> called =
        family
            .all()
            .filter(
                each ->
                    host.statement()
                        .filter(text -> facts.reaches(text, each.directive().start()))
                        .isPresent())
            .toList();
    if (!host.andDescendants().allMatch(Family::isHost)
        || (aim != Aim.THREADS && !called.stream().allMatch(Family::isHost))) {
      throw new Objection(offset, "the host's threads use a device in it");
    }
    if (called.stream().anyMatch(each -> Family.isHost(each) && !staysOnTheHost(each, List.of()))) {
      throw new Objection(
          offset, "the host's threads need the directives of a function that it calls");
    }
    if (aim.notation() != Notation.OPENMP) {
      draft.remark(
          offset,
          "`"
              + host.name()
              + "` is left as it is: it works on the host's copy of data that a device may hold");
    }
    host.andDescendants().forEach(draft::keep);
  }

  /**
   * Adds the scalars that a caller or an {@code enter data} may have put on the device, if a
   * construct would use them there.
   */
  private List<Move> withFoundScalars(List<Move> held, Construct construct) {
    boolean mapsScalars =
        (construct.is(Kind.KERNELS) && construct.notation() == Notation.OPENACC)
            || construct.has(Clause.Key.DEFAULTMAP);
    if (!mapsScalars || !family.mayFindData(construct, facts)) {
      return held;
    }
    Stream<Move> found =
        family
            .all()
            .flatMap(each -> each.clauses().stream())
            .filter(
                clause ->
                    clause.key().isData()
                        || clause.key() == Clause.Key.TO_HOST
                        || clause.key() == Clause.Key.TO_DEVICE)
            .flatMap(clause -> clause.items().stream())
            .flatMap(item -> item.variable().stream())
            .filter(Uses::isNumber)
            .map(scalar -> Move.whole(Clause.Key.PRESENT, scalar));
    return Stream.concat(held.stream(), found).toList();
  }

  private void move(Construct construct, List<Move> moves, Setting setting) throws Objection {
    Kind kind = construct.kinds().isEmpty() ? Kind.DATA : construct.kinds().get(0);
    if ((aim.infers() && kind != Kind.DATA && kind != Kind.UPDATE)
        || (aim == Aim.API && setting.condition().isPresent())) {
      throw new Objection(
          construct.directive().start(),
          aim.notation().title() + " can't express this `" + construct.name() + "`");
    }
    draft.put(construct.directive().start(), List.of(aim.wording().data(kind, moves, setting)));
  }

  /** The first launch sets a device up, and GCC has no {@code acc init}. */
  private void initialize(Construct construct, Setting setting) throws Objection {
    Range place = construct.directive();
    if (aim == Aim.API) {
      draft.put(place.start(), List.of(new Pragma("api init", setting.clauses(true))));
    } else if (aim == Aim.OPENACC || aim == Aim.OPENMP_DEVICE) {
      Launch empty =
          new Launch(
              place, Optional.empty(), List.of(), List.of(), List.of(), setting, Optional.empty());
      draft.put(place.start(), aim.wording().launch(empty, 0).get(0));
      draft.brace(new Range(place.start(), place.start()));
    }
  }

  /** Parallel code doesn't nest, so in a callee only the lanes of one core are left. */
  private void visitOrphan(Construct construct) {
    Range text = construct.statement().orElseThrow();
    List<Spread> lanes =
        aim == Aim.THREADS || aim == Aim.API
            ? new Spreads(family, marks, facts, aim, draft).outermost(facts.loopsIn(text), false)
            : List.of();
    for (Spread lane : lanes) {
      aim.wording()
          .orphan(lane)
          .filter(any -> lane.mark().asksForVector())
          .ifPresent(
              pragma -> {
                draft.put(lane.mark().offset(), List.of(pragma));
                draft.add(lane);
              });
    }
    boolean lanesOnly =
        construct.is(Kind.ATOMIC)
            || (aim == Aim.THREADS && construct.has(Clause.Key.VECTOR))
            || construct.has(Clause.Key.SEQUENTIAL);
    if (!lanesOnly && draft.spreads().stream().noneMatch(lane -> text.contains(lane.range()))) {
      draft.remark(
          construct.directive().start(),
          "`"
              + construct.name()
              + "` is dropped: the loop that calls its function takes every level");
    }
  }

  private void visitAtomics(Construct construct) {
    for (Construct atomic :
        construct.andDescendants().filter(each -> each.is(Kind.ATOMIC)).toList()) {
      List<String> access = atomic.clause(Clause.Key.ACCESS).map(Clause::name).stream().toList();
      // The planner finds the atomics of its own loops.
      if (!aim.infers()
          && draft.offered().stream()
              .noneMatch(loop -> loop.range().contains(atomic.directive()))) {
        draft.put(
            atomic.directive().start(),
            List.of(new Pragma(aim == Aim.OPENACC ? "acc atomic" : "omp atomic", access)));
      }
    }
  }

  /** In these dialects an unmarked loop may be parallelized. */
  private void markSequential() {
    if (aim.wording() instanceof PortableWording portable) {
      marks
          .all()
          .filter(mark -> mark.claim() == Mark.Claim.SEQUENTIAL)
          .filter(
              mark ->
                  launches.stream()
                      .anyMatch(launch -> launch.range().contains(mark.loop().range())))
          .forEach(mark -> draft.put(mark.offset(), List.of(portable.sequential())));
    }
  }

  private void spell(Launch launch) {
    long shared =
        launch.sharedBytes(
            facts.functionAt(launch.range().start()).map(SourceFunction::locals).orElse(List.of()));
    List<List<Pragma>> pragmas = aim.wording().launch(launch, shared);
    int place = placeOf(launch.range());
    draft.put(place, pragmas.get(0));
    for (int i = 0; i < launch.inner().size(); i++) {
      draft.put(placeOf(launch.inner().get(i).range()), pragmas.get(i + 1));
    }
    Stream.concat(launch.loop().stream(), launch.inner().stream()).forEach(draft::add);
    if (aim == Aim.OPENACC && OpenAccWording.fitsOnlyOneWarp(shared)) {
      draft.remark(
          place,
          "each gang is one warp, as GCC would need more than 48 KiB of shared memory for its arrays");
    } else if (aim == Aim.OPENMP_DEVICE && shared > Wording.SHARED_BYTES) {
      draft.remark(
          place,
          "each team's arrays take more than the 48 KiB of shared memory that a GPU build allows");
    }
  }

  /** Where the last directive of a statement stands, or else the statement. */
  private int placeOf(Range statement) {
    return family
        .all()
        .filter(each -> each.statement().equals(Optional.of(statement)) && !each.is(Kind.ATOMIC))
        .mapToInt(each -> each.directive().start())
        .max()
        .orElse(statement.start());
  }
}
