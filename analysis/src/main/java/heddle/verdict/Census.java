package heddle.verdict;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Footprints;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Adds to a guard the scans that list, range by range, the bytes that a region will touch. */
final class Census {
  private static final Expression LOG = Expression.of("&heddle_log");

  /** The operations that listing and sorting spend on each range. */
  private static final int COST = 60;

  private final Study study;
  private final Guard guard;
  private final Replay replay;

  Census(Study study, Guard guard, Condition established) {
    this.study = study;
    this.guard = guard;
    this.replay = new Replay(study, established);
  }

  /**
   * The inspector: tests that no iteration writes a byte that another one touches. One test serves
   * every entry of a loop inside others, if all entries touch the same.
   *
   * @param tested the pairs that the guard has told apart already
   */
  List<Enforcement.Overhead> inspect(Proof proof, List<Proof.Overlap> tested) throws Refusal {
    List<Base> listed = proof.remedies().inspected();
    List<Base> bases =
        listed.stream()
            .filter(base -> !isOnlyReadApart(base, listed, proof.loop(), tested))
            .toList();
    if (bases.isEmpty()) {
      return List.of();
    }
    Refusal impossible = new Refusal(proof.remedies().ifUninspected().orElseThrow());
    Loop loop = proof.loop();
    Set<Base> steering = study.frozenBases();
    // Elsewhere in the region, a write matters only if it could outdate the test.
    boolean everywhere = !Collections.disjoint(steering, bases);
    List<Replay.Visit> visits = new ArrayList<>();
    for (Access access : accessesOf(bases)) {
      if (everywhere || access.loops().contains(loop.id())) {
        visits.add(
            replay
                .visit(access, loop.around().size() + 1, false)
                .map(visit -> visit.withoutRepeatsOf(loop.around()))
                .filter(visit -> visit.loops().indexOf(loop.id()) == 0)
                .orElseThrow(() -> impossible));
      }
    }
    if (!Collections.disjoint(replay.followed(visits), bases)) {
      throw impossible;
    }
    testDisjoint(
        guard,
        replay.write(
            visits,
            guard,
            (visit, speller, named) -> {
              // What decides where the loop goes must not be written even by its own iteration.
              boolean shared = !visit.access().write() && steering.contains(visit.access().base());
              return touch(
                  shared ? Expression.of(-1) : speller.spell(named.apply(loop.counter())),
                  visit.access().write(),
                  addressOf(visit, visit.low(), speller, named),
                  addressOf(visit, visit.high().plus(1), speller, named));
            }));
    return overheadsOf(visits);
  }

  /** Whether a loop just reads a base, and no other that it writes can overlap it any more. */
  private boolean isOnlyReadApart(
      Base base, List<Base> bases, Loop loop, List<Proof.Overlap> tested) {
    return accessesOf(bases).stream()
        .filter(access -> access.write() && access.loops().contains(loop.id()))
        .map(Access::base)
        .distinct()
        .allMatch(
            written ->
                !written.equals(base)
                    && (tested.contains(new Proof.Overlap(base, written, false))
                        || tested.contains(new Proof.Overlap(written, base, false))));
  }

  /** Notes that an iteration touches the bytes from one address up to another. */
  static Statement touch(Expression iteration, boolean writes, Expression from, Expression to) {
    return Statement.call("heddle_touch", LOG, iteration, Expression.of(writes ? 1 : 0), from, to);
  }

  /** Runs a scan of such notes, and tests that no iteration writes what another touches. */
  static void testDisjoint(Guard guard, List<Statement> scan) {
    guard.declare(
        new Statement.Declaration(
            "struct heddle_log", "heddle_log", Expression.of("{0, 0, 0, 0}")));
    guard.run(scan);
    guard.addAnew(new Expression.Call("heddle_disjoint", List.of(LOG)));
  }

  /**
   * Lists what a deep copy must hold. The tests before it have shown that the region overwrites
   * nothing that it follows. The copy must not hold a part of any variable that moves by itself.
   */
  List<Enforcement.Overhead> stage(List<Base> bases) throws Refusal {
    List<Replay.Visit> visits = new ArrayList<>();
    for (Access access : accessesOf(bases)) {
      Reason inexact = Cause.INEXACT_TRANSFER.at(access.offset(), study.nameOf(access.base()));
      visits.add(replay.visit(access, 0, true).orElseThrow(() -> new Refusal(inexact)));
    }
    List<Statement> scan = new ArrayList<>(replay.write(visits, guard, Census::need));
    Footprints all = study.footprints(guard.established());
    for (Footprint other : all.all()) {
      if (!bases.contains(other.base())
          && bases.stream().anyMatch(base -> mayDisturb(all.of(base), other))) {
        Bounds bounds =
            other.whole().or(other::bounds).orElseThrow(() -> new Refusal(Cause.NO_GUARD.at(-1)));
        Expression pointer = guard.pointerTo(other.base());
        scan.add(
            Statement.call(
                "heddle_avoid",
                Enforcement.STAGE,
                at(pointer, guard.subscript(bounds.low(), bounds.exact())),
                at(pointer, guard.subscript(bounds.high().plus(1), bounds.exact()))));
      }
    }
    guard.declare(
        new Statement.Declaration(
            "struct heddle_stage",
            "heddle_stage",
            Expression.of("{{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, 0, 0, 0, 0}")));
    guard.run(scan);
    return overheadsOf(visits);
  }

  /**
   * Whole elements travel back, so even members of different types can undo each other's writes.
   */
  private boolean mayDisturb(Footprint staged, Footprint other) {
    return study.mayClobber(staged.accesses(), other.accesses())
        || (staged.isWritten()
            && other.isWritten()
            && !study.origins().areDistinctObjects(staged.base(), other.base()));
  }

  private static Statement need(Replay.Visit visit, Speller speller, Function<Atom, Poly> named) {
    Expression pointer = pointerOf(visit, speller, named);
    Expression cell =
        visit.access().base() instanceof Base.Loaded
            ? new Expression.Prefix("(__UINTPTR_TYPE__)", new Expression.Prefix("&", pointer))
            : Expression.of(0);
    return Statement.call(
        "heddle_need",
        Enforcement.STAGE,
        Expression.of(visit.access().write() ? 1 : 0),
        cell,
        new Expression.Prefix("(__UINTPTR_TYPE__)", pointer),
        addressOf(visit, visit.low(), speller, named),
        addressOf(visit, visit.high().plus(1), speller, named));
  }

  private List<Access> accessesOf(List<Base> bases) {
    return study.nest().accesses().stream().filter(each -> bases.contains(each.base())).toList();
  }

  private static Expression pointerOf(
      Replay.Visit visit, Speller speller, Function<Atom, Poly> named) {
    return speller.pointerTo(Address.of(visit.access().base()).map(named).base());
  }

  private static Expression addressOf(
      Replay.Visit visit, Poly index, Speller speller, Function<Atom, Poly> named) {
    return at(pointerOf(visit, speller, named), speller.spell(index.map(named)));
  }

  static Expression at(Expression pointer, Expression index) {
    return new Expression.Call("HEDDLE_AT", List.of(pointer, index));
  }

  private static List<Enforcement.Overhead> overheadsOf(List<Replay.Visit> visits) {
    return visits.stream().map(visit -> new Enforcement.Overhead(visit.loops(), COST)).toList();
  }
}
