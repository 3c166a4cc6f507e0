package heddle.races;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Item;
import heddle.probes.Home;
import heddle.probes.Occurrence;
import heddle.probes.Scope;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.List;
import java.util.Optional;

/** Spells changes to clauses in a directive's own dialect, where its text can be edited. */
final class Fixes {
  private static final List<Clause.Key> SHARING =
      List.of(
          Clause.Key.SHARED,
          Clause.Key.PRIVATE,
          Clause.Key.FIRSTPRIVATE,
          Clause.Key.LASTPRIVATE,
          Clause.Key.LINEAR,
          Clause.Key.REDUCTION);

  private Fixes() {}

  /** Puts a variable in another data-sharing clause, if the directive takes that. */
  static Optional<Fix> sharing(Occurrence at, Home home, String clause) {
    Scope scope = at.scope();
    boolean team = scope.is(Kind.THREADS) || scope.is(Kind.TEAMS) || scope.is(Kind.GANGS);
    boolean loop = scope.is(Kind.FOR) || scope.is(Kind.SIMD);
    boolean allowed =
        switch (clause.substring(0, clause.indexOf('('))) {
          case "private" -> true;
          case "firstprivate" ->
              team || scope.is(Kind.FOR) || scope.is(Kind.TARGET) || scope.is(Kind.SINGLE);
          case "lastprivate" -> loop && !scope.is(Kind.TARGET);
          case "linear" ->
              loop
                  && !scope.is(Kind.DISTRIBUTE)
                  && !scope.is(Kind.TARGET)
                  && scope.construct().depth() == 1;
          default -> !scope.infers() && (team || loop || scope.is(Kind.LOOP));
        };
    Construct construct = scope.construct();
    List<Item> old =
        SHARING.stream()
            .flatMap(key -> construct.items(key).stream())
            .filter(item -> item.variable().flatMap(at::homeOf).equals(Optional.of(home)))
            .toList();
    return allowed
        ? editable(at, new Fix(construct, old, Optional.empty(), clause))
        : Optional.empty();
  }

  static Optional<Fix> without(Occurrence at, Clause.Key key) {
    Construct construct = at.scope().construct();
    return construct
        .clause(key)
        .flatMap(clause -> editable(at, new Fix(construct, List.of(), Optional.of(clause), "")));
  }

  /** Copies an item both ways. */
  static Optional<Fix> bothWays(Occurrence at, Scope.Datum datum) {
    Scope scope = at.scope();
    String item = datum.item().text();
    String clause = scope.isOpenMp() ? "map(tofrom: " + item + ")" : "copy(" + item + ")";
    return scope.is(Kind.ENTER_DATA) || datum.clause().key() == Clause.Key.COPY
        ? Optional.empty()
        : editable(at, new Fix(scope.construct(), List.of(datum.item()), Optional.empty(), clause));
  }

  /** Moves the ends of a section's first dimension outwards by so many elements. */
  static Optional<Fix> widened(Occurrence at, Scope.Datum datum, int below, int above) {
    Item item = datum.item();
    Clause clause = datum.clause();
    if (item.extents().isEmpty() || item.extents().get(0).length().isEmpty()) {
      return Optional.empty();
    }
    Item.Extent first = item.extents().get(0);
    var start = first.start().plus(-below);
    var length = first.length().orElseThrow().plus(below + above);
    String end = at.scope().infers() ? start.plus(length).plus(-1).text() : length.text();
    String rest =
        item.extents().size() == 1 ? "" : item.text().substring(item.text().indexOf("][") + 1);
    if (item.extents().size() > 1
        && (item.text().indexOf("][") != item.text().indexOf(']') || item.variable().isEmpty())) {
      return Optional.empty();
    }
    // Whatever stands before the first item, such as `map(to: `, stays as it is written.
    String opening =
        at.unit()
            .text()
            .source()
            .text(new Range(clause.range().start(), clause.items().get(0).range().start()));
    String text = opening + item.base().text() + "[" + start.text() + ":" + end + "]" + rest + ")";
    return editable(at, new Fix(at.scope().construct(), List.of(item), Optional.empty(), text));
  }

  /** A directive in a {@code _Pragma} or a macro has no clauses of its own to edit. */
  private static Optional<Fix> editable(Occurrence at, Fix fix) {
    SourceText source = at.unit().text().source();
    Construct construct = fix.construct();
    boolean written =
        source.at(construct.directive().start()) == '#'
            && construct.clauses().stream()
                .allMatch(clause -> source.text(clause.range()).startsWith(clause.name()))
            && fix.items().stream()
                .allMatch(item -> source.text(item.range()).startsWith(item.base().text()));
    return written ? Optional.of(fix) : Optional.empty();
  }
}
