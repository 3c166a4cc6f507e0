package heddle.translate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Item;
import heddle.directives.Notation;
import heddle.directives.Term;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads from some constructs what each loop under them is said to be. */
final class Marks {
  private final Map<Integer, Mark> byLoop = new TreeMap<>();

  Marks(List<Construct> roots, List<SourceFunction> functions) {
    List<SourceLoop> loops =
        functions.stream()
            .flatMap(function -> function.loops().stream())
            .flatMap(SourceLoop::andDescendants)
            .toList();
    roots.forEach(root -> add(root, List.of(), Optional.empty(), loops));
  }

  /** Whether parallel code starts at a construct, unless it is in such code already. */
  static boolean launches(Construct construct) {
    return Stream.of(Kind.TARGET, Kind.TEAMS, Kind.THREADS, Kind.GANGS, Kind.KERNELS)
            .anyMatch(construct::is)
        || (construct.notation() == Notation.API && construct.has(Clause.Key.GANG));
  }

  static boolean names(Item item, Variable variable) {
    return item.root()
        .filter(root -> root.name().equals(variable.name()) && root.offset() == variable.offset())
        .isPresent();
  }

  Optional<Mark> of(SourceLoop loop) {
    return Optional.ofNullable(byLoop.get(loop.range().start()));
  }

  Stream<Mark> all() {
    return byLoop.values().stream();
  }

  Stream<Mark> inside(SourceLoop loop) {
    return loop.andDescendants().skip(1).flatMap(inner -> of(inner).stream());
  }

  /** Whether a loop may be shared out. An unmarked one around one that is stays with the host. */
  boolean isCandidate(Mark mark) {
    return mark.claim() != Mark.Claim.SEQUENTIAL
        && (mark.claim() != Mark.Claim.IF_PROVED
            || inside(mark.loop()).noneMatch(inner -> inner.claim() == Mark.Claim.PARALLEL));
  }

  /** Where some loops start, and those inside them, unless they must keep their order. */
  ImmutableSet<Integer> startsWithin(Stream<SourceLoop> loops) {
    return loops
        .flatMap(SourceLoop::andDescendants)
        .filter(loop -> of(loop).stream().noneMatch(mark -> mark.claim() == Mark.Claim.SEQUENTIAL))
        .map(loop -> loop.range().start())
        .collect(toImmutableSet());
  }

  /** The loops that are stated to be parallel, and are inside no other such loop. */
  List<Mark> outermostStated() {
    List<Mark> found = new ArrayList<>();
    for (Mark mark : byLoop.values()) {
      if (mark.isStated()
          && (found.isEmpty()
              || !Iterables.getLast(found).loop().range().contains(mark.loop().range()))) {
        found.add(mark);
      }
    }
    return found;
  }

  private void add(
      Construct construct,
      List<Construct> outer,
      Optional<Construct> launch,
      List<SourceLoop> loops) {
    Optional<Construct> start = launch.or(() -> Optional.of(construct).filter(Marks::launches));
    List<Construct> path =
        start.isPresent() || construct.isLoop()
            ? Stream.concat(outer.stream(), Stream.of(construct)).toList()
            : outer;
    if (construct.is(Kind.KERNELS) || construct.is(Kind.SECTIONS)) {
      loops.stream()
          .filter(loop -> construct.statement().orElseThrow().contains(loop.range()))
          .forEach(
              loop -> byLoop.put(loop.range().start(), new Mark(loop, Mark.Claim.IF_PROVED, path)));
    }
    if (construct.isLoop()) {
      SourceLoop loop = construct.loop().orElseThrow();
      byLoop.put(loop.range().start(), new Mark(loop, claimOf(construct, start, path), path));
    }
    for (Construct child : construct.children()) {
      add(child, construct.isLoop() ? List.of() : path, start, loops);
    }
  }

  private static Mark.Claim claimOf(
      Construct loop, Optional<Construct> launch, List<Construct> path) {
    boolean vectorOnly =
        loop.has(Clause.Key.VECTOR) && !loop.has(Clause.Key.GANG) && !loop.has(Clause.Key.WORKER);
    Mark.Claim stated = vectorOnly ? Mark.Claim.LANES : Mark.Claim.PARALLEL;
    if (loop.notation() == Notation.OPENMP) {
      if (Stream.of(Kind.FOR, Kind.DISTRIBUTE, Kind.LOOP).noneMatch(loop::is)) {
        return Mark.Claim.LOCKSTEP;
      }
      return launch.isPresent() && hasOneThread(loop, path)
          ? Mark.Claim.IF_PROVED
          : Mark.Claim.PARALLEL;
    }
    if (loop.has(Clause.Key.SEQUENTIAL)
        || launch.filter(each -> each.is(Kind.TARGET)).isPresent()) {
      return Mark.Claim.SEQUENTIAL;
    }
    // Under `kernels` and in PGI's dialect a level is only a wish, for a loop that is proved.
    boolean wish =
        loop.notation() == Notation.PGI || launch.filter(each -> each.is(Kind.KERNELS)).isPresent();
    return loop.notation() != Notation.API
            && (loop.has(Clause.Key.AUTO) || (wish && !loop.has(Clause.Key.INDEPENDENT)))
        ? Mark.Claim.IF_PROVED
        : stated;
  }

  /** In OpenMP, a loop that one thread runs needn't have independent iterations. */
  private static boolean hasOneThread(Construct loop, List<Construct> path) {
    return !loop.is(Kind.LOOP)
        && (!loop.is(Kind.FOR) || isOne(path, Kind.THREADS, Clause.Key.NUM_THREADS))
        && (!loop.is(Kind.DISTRIBUTE) || isOne(path, Kind.TEAMS, Clause.Key.NUM_GANGS));
  }

  /** Whether the innermost construct of a kind asks for one copy, or there is none. */
  private static boolean isOne(List<Construct> path, Kind kind, Clause.Key count) {
    return Lists.reverse(path).stream()
        .filter(each -> each.is(kind))
        .limit(1)
        .allMatch(
            each ->
                each.argument(count).flatMap(Term::constant).equals(Optional.of(BigInteger.ONE)));
  }
}
