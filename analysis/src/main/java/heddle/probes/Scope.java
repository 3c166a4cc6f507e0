package heddle.probes;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Item;
import heddle.directives.Notation;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A construct in its place, which decides what it does: whether it makes a team of threads, and
 * whose iterations it shares out. Gangs, workers and the lanes of a device count as threads.
 *
 * @param id its index among the scopes of its file
 */
public record Scope(int id, Construct construct, Optional<Scope> parent) {
  /** An item of a clause that moves or reserves data, or a section in a reduction. */
  public record Datum(Clause clause, Item item) {}

  public boolean is(Kind kind) {
    return construct.is(kind);
  }

  public boolean has(Clause.Key key) {
    return construct.has(key);
  }

  public boolean isOpenMp() {
    return construct.notation() == Notation.OPENMP;
  }

  /** Whether its dialect leaves reductions and sections to the compiler. */
  public boolean infers() {
    return construct.notation().isInclusive();
  }

  /** This scope and those around it, from the inside out. */
  public Stream<Scope> andAncestors() {
    return Stream.concat(Stream.of(this), parent.stream().flatMap(Scope::andAncestors));
  }

  public Optional<Scope> around(Predicate<Scope> test) {
    return andAncestors().skip(1).filter(test).findFirst();
  }

  public boolean isWithin(Scope outer) {
    return andAncestors().anyMatch(each -> each.id == outer.id);
  }

  public List<Datum> data() {
    return construct.clauses().stream()
        .flatMap(clause -> clause.items().stream().map(item -> new Datum(clause, item)))
        .filter(
            datum ->
                datum.clause.key() == Clause.Key.REDUCTION
                    ? !datum.item.extents().isEmpty()
                    : moves(datum.clause.key()))
        .toList();
  }

  private static boolean moves(Clause.Key key) {
    return key.isData() || key == Clause.Key.TO_HOST || key == Clause.Key.TO_DEVICE;
  }

  /** Whether control passes to a device here. */
  public boolean offloads() {
    return is(Kind.TARGET)
        || is(Kind.GANGS)
        || is(Kind.KERNELS)
        || (construct.notation() == Notation.API
            && isConcurrentLoop()
            && around(Scope::offloads).isEmpty());
  }

  /** Whether it makes a team. */
  public boolean forks() {
    return is(Kind.THREADS)
        || is(Kind.TEAMS)
        || is(Kind.GANGS)
        || (!isOpenMp() && isConcurrentLoop() && !isSpreadOverGangs());
  }

  /** Whether two parts of it may run at once, be it only in the lanes of one thread. */
  public boolean isConcurrent() {
    return forks() || is(Kind.SIMD) || (isSpreadOverGangs() && hasLanes());
  }

  /** Whether it gives each iteration of its loop to one thread or lane. */
  public boolean spreads() {
    return isOpenMp() ? construct.isLoop() : isConcurrentLoop();
  }

  /** Whether it gives each iteration of its loop to one member of a team that exists already. */
  public boolean sharesOut() {
    return isOpenMp()
        ? (is(Kind.DISTRIBUTE) && !is(Kind.TEAMS)) || (!forks() && (is(Kind.FOR) || is(Kind.LOOP)))
        : isSpreadOverGangs();
  }

  /** Whether just one thread runs its statement. */
  public boolean picksOne() {
    return is(Kind.SINGLE) || is(Kind.MASTER) || is(Kind.SECTION);
  }

  /** Whether the threads of a team that exists already wait for each other at its end. */
  public boolean endsInBarrier() {
    boolean worksharing =
        is(Kind.FOR) || is(Kind.SECTIONS) || is(Kind.SINGLE) || (is(Kind.LOOP) && inThreads());
    return isOpenMp() && !forks() && (is(Kind.BARRIER) || (worksharing && !has(Clause.Key.NOWAIT)));
  }

  /** Whether all its threads are in one team of OpenMP, where they can exclude each other. */
  public boolean isOneTeam() {
    return is(Kind.THREADS) && !is(Kind.TEAMS);
  }

  private boolean inThreads() {
    return around(Scope::forks).filter(team -> team.is(Kind.THREADS)).isPresent();
  }

  private boolean isConcurrentLoop() {
    if (!is(Kind.LOOP) || has(Clause.Key.SEQUENTIAL) || has(Clause.Key.AUTO)) {
      return false;
    }
    boolean levelled = has(Clause.Key.GANG) || has(Clause.Key.WORKER) || has(Clause.Key.VECTOR);
    Optional<Scope> compute =
        andAncestors()
            .filter(each -> each.is(Kind.GANGS) || each.is(Kind.KERNELS) || each.is(Kind.TARGET))
            .findFirst();
    if (compute.filter(each -> each.is(Kind.TARGET)).isPresent()) {
      return false;
    }
    return has(Clause.Key.INDEPENDENT)
        || (infers() ? levelled : compute.map(each -> each.is(Kind.GANGS)).orElse(levelled));
  }

  /** A loop that names no level takes the gangs, unless one around it or inside it does. */
  private boolean isSpreadOverGangs() {
    return !isOpenMp()
        && !is(Kind.GANGS)
        && isConcurrentLoop()
        && around(each -> each.is(Kind.GANGS) || each.isConcurrentLoop())
            .filter(each -> !each.isConcurrentLoop())
            .isPresent()
        && (has(Clause.Key.GANG)
            || (!has(Clause.Key.WORKER)
                && !has(Clause.Key.VECTOR)
                && construct.andDescendants().noneMatch(inner -> inner.has(Clause.Key.GANG))));
  }

  private boolean hasLanes() {
    return !has(Clause.Key.GANG) || has(Clause.Key.WORKER) || has(Clause.Key.VECTOR);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Scope scope && id == scope.id;
  }

  @Override
  public int hashCode() {
    return id;
  }
}
