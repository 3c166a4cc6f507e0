package heddle.probes;

import com.google.common.collect.ImmutableSet;
import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.directives.Item;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies the data-sharing rules of each dialect to one occurrence. */
final class Copies {
  private static final ImmutableSet<Clause.Key> COPYING =
      ImmutableSet.of(
          Clause.Key.PRIVATE,
          Clause.Key.FIRSTPRIVATE,
          Clause.Key.LASTPRIVATE,
          Clause.Key.LINEAR,
          Clause.Key.REDUCTION);

  private final Occurrence at;
  private final Scope scope;
  private final Map<Home, Copy> copies = new LinkedHashMap<>();
  private Optional<String> obstacle = Optional.empty();

  Copies(Occurrence at) {
    this.at = at;
    this.scope = at.scope();
    scope.construct().clauses().forEach(this::addStated);
    if (scope.spreads() && at.loops().size() < scope.construct().depth()) {
      refuse("its loop isn't a canonical one that repeats");
    }
    if (scope.isOpenMp() && scope.is(Kind.LOOP) && !scope.forks() && !bindsToItsParent()) {
      refuse("it leaves open which threads run its loop");
    }
    if (isRepeatedByGangs()) {
      refuse("each of its gangs runs the whole loop");
    }
    if (!scope.data().stream().map(Scope.Datum::item).allMatch(ProbedText::isContiguous)) {
      refuse("Heddle doesn't model a section of rows that pointers lead to");
    }
    for (Home home : at.named()) {
      if (at.counters().contains(home.address())) {
        addCounter(home);
      } else if (home.isScalar() && !copies.containsKey(home)) {
        addImplied(home);
      }
    }
  }

  List<Copy> all() {
    return List.copyOf(copies.values());
  }

  Optional<String> obstacle() {
    return obstacle;
  }

  /** Where no number is stated, a compiler starts one gang for such a loop. */
  private boolean isRepeatedByGangs() {
    return scope.is(Kind.GANGS)
        && !scope.has(Clause.Key.GANG)
        && (scope.has(Clause.Key.WORKER) || scope.has(Clause.Key.VECTOR))
        && scope
            .construct()
            .argument(Clause.Key.NUM_GANGS)
            .filter(count -> !count.constant().equals(Optional.of(BigInteger.ONE)))
            .isPresent();
  }

  private boolean bindsToItsParent() {
    return scope.parent().filter(team -> team.forks() && !team.spreads()).isPresent();
  }

  private void refuse(String why) {
    obstacle = obstacle.or(() -> Optional.of(why));
  }

  private void addStated(Clause clause) {
    boolean unknown =
        switch (clause.key()) {
          case DEFAULT -> clause.words().stream().anyMatch(word -> word.endsWith("private"));
          case DEFAULTMAP -> !clause.words().equals(List.of("tofrom", "scalar"));
          case LASTPRIVATE -> !clause.words().isEmpty();
          case ORDERED -> !clause.arguments().isEmpty();
          default -> false;
        };
    if (unknown) {
      refuse("Heddle doesn't model `" + clause.text() + "`");
    }
    for (Item item : COPYING.contains(clause.key()) ? clause.items() : List.<Item>of()) {
      Optional<Variable> variable =
          item.variable()
              .filter(named -> isCopyable(named.type()))
              .filter(named -> item.extents().isEmpty() || clause.key() == Clause.Key.REDUCTION);
      Optional<Home> home = variable.flatMap(at::homeOf);
      if (variable.isEmpty() || (home.isEmpty() && !mayBeUnused(variable.get()))) {
        refuse("Heddle doesn't model a copy of `" + item.text() + "`");
      }
      home.ifPresent(found -> addStated(found, clause));
    }
  }

  /** A local that its routine has no home for is captured, or passed in memory. */
  private static boolean mayBeUnused(Variable variable) {
    return variable.storage() != Variable.Storage.AUTOMATIC
        && !(variable.type() instanceof CType.Struct);
  }

  /** A class's copies are made by its constructors. */
  private boolean isCopyable(CType type) {
    if (type instanceof CType.Array array) {
      return isCopyable(array.element());
    }
    return !(type instanceof CType.Reference)
        && !(type instanceof CType.Vector)
        && !(type instanceof CType.Struct && at.unit().unit().syntax().cpp());
  }

  private void addStated(Home home, Clause clause) {
    Clause.Key key = clause.key();
    Optional<Copy> old = Optional.ofNullable(copies.get(home));
    List<Clause> clauses = new ArrayList<>(old.map(Copy::clauses).orElse(List.of()));
    clauses.add(clause);
    copies.put(
        home,
        new Copy(
            home,
            key == Clause.Key.REDUCTION
                ? Copy.Kind.REDUCTION
                : key == Clause.Key.LINEAR ? Copy.Kind.LINEAR : Copy.Kind.PLAIN,
            clauses,
            key == Clause.Key.FIRSTPRIVATE
                || key == Clause.Key.LINEAR
                || old.filter(Copy::in).isPresent(),
            key == Clause.Key.LASTPRIVATE
                || key == Clause.Key.LINEAR
                || old.filter(Copy::out).isPresent(),
            key == Clause.Key.REDUCTION
                ? Optional.of(clause.words().get(clause.words().size() - 1).replace('-', '+'))
                : Optional.empty()));
  }

  private void addCounter(Home home) {
    Optional<Copy> stated = Optional.ofNullable(copies.get(home));
    boolean last =
        stated
            .map(Copy::out)
            .orElse(scope.isOpenMp() && (scope.is(Kind.SIMD) || scope.is(Kind.LOOP)));
    copies.put(
        home,
        new Copy(
            home,
            Copy.Kind.COUNTER,
            stated.map(Copy::clauses).orElse(List.of()),
            false,
            last,
            Optional.empty()));
  }

  private void addImplied(Home home) {
    boolean lanes = !scope.isOpenMp() && scope.spreads() && at.assigns(home);
    Optional<String> total =
        lanes && scope.infers() && !at.loops().isEmpty()
            ? at.foldsInto(home, at.loops().get(0))
            : Optional.empty();
    boolean mapped = isMapped(home.variable());
    if (total.isPresent()) {
      copies.put(home, new Copy(home, Copy.Kind.REDUCTION, List.of(), false, false, total));
    } else if (lanes && !mapped && !at.carries(home)) {
      // Every compiler gives the lanes their own temporaries, though only gangs are promised them.
      imply(home, Copy.Kind.PLAIN, false);
    } else if (scope.is(Kind.GANGS) && !mapped && !isTotalOfGangs(home)) {
      imply(home, Copy.Kind.PLAIN, true);
    } else if (scope.is(Kind.TARGET) && !mapped && !scope.has(Clause.Key.DEFAULTMAP)) {
      imply(home, Copy.Kind.DEVICE, true);
    }
  }

  private void imply(Home home, Copy.Kind kind, boolean in) {
    copies.put(home, new Copy(home, kind, List.of(), in, false, Optional.empty()));
  }

  /** OpenACC also heeds the data regions around a construct, and OpenMP doesn't. */
  private boolean isMapped(Variable variable) {
    Stream<Scope> stating = scope.isOpenMp() ? Stream.of(scope) : scope.andAncestors();
    return at.unit().text().isResident(variable)
        || stating
            .flatMap(each -> each.construct().clauses().stream())
            .filter(clause -> clause.key().isData())
            .flatMap(clause -> clause.items().stream())
            .anyMatch(item -> item.extents().isEmpty() && names(item, variable));
  }

  private boolean isTotalOfGangs(Home home) {
    return at.andInner()
        .map(Occurrence::scope)
        .filter(Scope::sharesOut)
        .flatMap(inner -> inner.construct().items(Clause.Key.REDUCTION).stream())
        .anyMatch(item -> names(item, home.variable()));
  }

  private boolean names(Item item, Variable variable) {
    return item.variable().filter(named -> at.unit().text().isSame(variable, named)).isPresent();
  }
}
