package heddle.translate;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Item;
import heddle.directives.Term;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the directives say about one loop.
 *
 * @param path the constructs from the one that starts the parallel code down to the loop's own, but
 *     for those of other loops
 */
record Mark(SourceLoop loop, Claim claim, List<Construct> path) {
  /** What is said of a loop's iterations. */
  enum Claim {
    /** They are independent. */
    PARALLEL,
    /** They are independent, and meant for the lanes of one unit. */
    LANES,
    /** They may run in lockstep, which allows some dependences. */
    LOCKSTEP,
    /** They may run in parallel if that can be proved. */
    IF_PROVED,
    SEQUENTIAL
  }

  boolean isStated() {
    return claim == Claim.PARALLEL || claim == Claim.LANES;
  }

  /** The loop's own directive. */
  Optional<Construct> own() {
    return path.stream()
        .filter(each -> each.isLoop() && each.loop().equals(Optional.of(loop)))
        .findFirst();
  }

  int offset() {
    return own().map(each -> each.directive().start()).orElse(loop.range().start());
  }

  boolean asksForVector() {
    return own().filter(each -> each.has(Clause.Key.VECTOR) || each.is(Kind.SIMD)).isPresent();
  }

  Stream<Clause> clauses(Clause.Key key) {
    return path.stream()
        .flatMap(each -> each.clauses().stream())
        .filter(clause -> clause.key() == key);
  }

  Stream<Item> items(Clause.Key key) {
    return clauses(key).flatMap(clause -> clause.items().stream());
  }

  /** A template's instance has variables of its own, so they are matched by name. */
  boolean lists(Clause.Key key, Variable variable) {
    return items(key).anyMatch(item -> Marks.names(item, variable));
  }

  /** Whether the loop's directive makes a variable private, and not just a block around it. */
  boolean privatizes(Variable variable) {
    return path.stream()
        .filter(Construct::isLoop)
        .flatMap(each -> each.items(Clause.Key.PRIVATE).stream())
        .anyMatch(item -> Marks.names(item, variable));
  }

  /** Whether its dialect infers sections and reductions, and has privates for each iteration. */
  boolean isPortable() {
    return path.get(0).notation().isInclusive();
  }

  Optional<Term> argument(Clause.Key key) {
    return clauses(key)
        .filter(clause -> clause.words().isEmpty())
        .flatMap(clause -> clause.arguments().stream())
        .findFirst();
  }
}
