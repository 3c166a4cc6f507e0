package heddle.translate;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Constructs;
import heddle.directives.Notation;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Outermost constructs that are translated together or not at all, because one runs inside another
 * by way of a call, or may find the other's data on a device.
 *
 * @param open whether data may be on a device with no {@code data} construct of the file around it
 */
record Family(List<Construct> roots, boolean open) {
  private static final ImmutableSet<Kind> ON_DEVICE =
      Sets.immutableEnumSet(
          Kind.TARGET,
          Kind.TEAMS,
          Kind.DATA,
          Kind.ENTER_DATA,
          Kind.EXIT_DATA,
          Kind.UPDATE,
          Kind.DECLARE,
          Kind.END_DECLARE);

  /**
   * Without directives, one copy of a {@code threadprivate} variable must do for the whole file.
   */
  static List<Family> allOf(Constructs tree, Facts facts, Aim aim) {
    List<Family> all = allOf(tree, facts);
    return aim == Aim.CUDA && tree.all().anyMatch(each -> each.is(Kind.THREADPRIVATE))
        ? List.of(new Family(tree.roots(), all.stream().anyMatch(Family::open)))
        : all;
  }

  private static List<Family> allOf(Constructs tree, Facts facts) {
    List<List<Construct>> groups = new ArrayList<>();
    for (Construct root : tree.roots()) {
      List<Construct> joined = new ArrayList<>(List.of(root));
      for (List<Construct> group : List.copyOf(groups)) {
        if (group.stream()
            .anyMatch(other -> runs(root, other, facts) || runs(other, root, facts))) {
          joined.addAll(group);
          groups.remove(group);
        }
      }
      joined.sort(Comparator.comparingInt(each -> each.directive().start()));
      groups.add(joined);
    }
    return groups.stream().anyMatch(group -> isOpen(group, tree, facts))
        ? List.of(new Family(tree.roots(), true))
        : groups.stream().map(group -> new Family(List.copyOf(group), false)).toList();
  }

  private static boolean runs(Construct outer, Construct inner, Facts facts) {
    if (outer.statement().isEmpty()) {
      return false;
    }
    Range text = outer.statement().get();
    if (outer.is(Kind.DECLARE)) {
      return inner.is(Kind.END_DECLARE) && inner.directive().start() == text.end();
    }
    return facts.reaches(text, inner.directive().start())
        || facts.reachedFrom(text).stream()
            .flatMap(routine -> routine.source().stream())
            .anyMatch(callee -> marks(inner, callee));
  }

  /** Whether a directive outside any function says that a device may call one. */
  static boolean marks(Construct construct, SourceFunction function) {
    return (construct.is(Kind.ROUTINE) || construct.is(Kind.DECLARE))
        && (construct.statement().filter(text -> text.contains(function.range())).isPresent()
            || construct.items(Clause.Key.LIST).stream()
                .anyMatch(item -> item.text().equals(function.name())));
  }

  private static boolean isOpen(List<Construct> roots, Constructs tree, Facts facts) {
    Family family = new Family(roots, false);
    for (Construct each : family.all().toList()) {
      boolean enclosed = tree.around(each).stream().anyMatch(outer -> outer.is(Kind.DATA));
      boolean expects =
          !enclosed
              && (each.has(Clause.Key.PRESENT)
                  || each.is(Kind.UPDATE)
                  || each.clause(Clause.Key.DEFAULT)
                      .filter(given -> given.words().contains("present"))
                      .isPresent());
      boolean lends =
          each.is(Kind.DATA) && facts.mayRunOtherDirectives(each.statement().orElseThrow());
      if (each.is(Kind.ENTER_DATA)
          || each.is(Kind.EXIT_DATA)
          || (each.is(Kind.DECLARE) && !declaredBy(each, facts).isEmpty())
          || (expects && !family.isCalledUnderData(each, facts))
          || lends) {
        return true;
      }
    }
    return false;
  }

  /**
   * The names of the variables that a directive keeps on a device, or that stand before its end.
   */
  static List<String> declaredBy(Construct declare, Facts facts) {
    return Stream.concat(
            declare.clauses().stream()
                .flatMap(clause -> clause.items().stream())
                .filter(item -> item.root().isPresent())
                .map(item -> item.base().text()),
            facts.unit().globals().values().stream()
                .flatMap(global -> global.variable().stream())
                .filter(
                    each -> declare.is(Kind.DECLARE) && each.storage() == Variable.Storage.GLOBAL)
                .filter(
                    each ->
                        declare
                            .statement()
                            .filter(text -> text.contains(each.offset()))
                            .isPresent())
                .map(Variable::name))
        .toList();
  }

  Stream<Construct> all() {
    return roots.stream().flatMap(Construct::andDescendants);
  }

  /** Whether it is OpenMP for the host's threads and nothing else. */
  boolean isHost() {
    return all().allMatch(Family::isHost);
  }

  static boolean isHost(Construct construct) {
    return construct.notation() == Notation.OPENMP
        && Collections.disjoint(construct.kinds(), ON_DEVICE);
  }

  /** Whether it is written for a target already. */
  boolean isFor(Aim aim) {
    return all().allMatch(each -> each.notation() == aim.notation())
        && (aim.notation() != Notation.OPENMP || isHost() == (aim == Aim.THREADS));
  }

  boolean statesData() {
    return all().flatMap(each -> each.clauses().stream()).anyMatch(clause -> clause.key().isData());
  }

  /** Whether a construct's function may count on its callers for its data. */
  boolean findsData(Construct construct, Facts facts) {
    return open || isCalledUnderData(construct, facts);
  }

  /** Whether at least some calls of a construct's function may find data on a device. */
  boolean mayFindData(Construct construct, Facts facts) {
    return open
        || facts.callsTo(construct.directive().start()).stream()
            .anyMatch(call -> isUnderData(call, facts));
  }

  /** Whether the file calls a construct's function, and only inside {@code data} constructs. */
  private boolean isCalledUnderData(Construct construct, Facts facts) {
    List<Integer> calls = facts.callsTo(construct.directive().start());
    return !calls.isEmpty() && calls.stream().allMatch(call -> isUnderData(call, facts));
  }

  private boolean isUnderData(int offset, Facts facts) {
    return all()
        .filter(each -> each.is(Kind.DATA))
        .flatMap(each -> each.statement().stream())
        .anyMatch(text -> text.contains(offset) || facts.reaches(text, offset));
  }

  /** Whether an offset is in a function that parallel code calls. */
  boolean isInCallee(int offset, Facts facts) {
    return isCalledBy(all(), offset, facts);
  }

  /** Likewise for parallel code that is written for a device. */
  boolean isInKernelsCallee(int offset, Facts facts) {
    return isCalledBy(all().filter(each -> !isHost(each)), offset, facts);
  }

  private static boolean isCalledBy(Stream<Construct> callers, int offset, Facts facts) {
    return callers
        .filter(each -> Marks.launches(each) && each.statement().isPresent())
        .anyMatch(each -> facts.reaches(each.statement().orElseThrow(), offset));
  }
}
