package heddle.translate;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.directives.Clause;
import heddle.directives.Item;
import heddle.directives.Term;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One item of a data clause.
 *
 * @param name the text before its sections
 * @param root the variable that it starts with
 */
record Move(Clause.Key key, String name, Optional<Variable> root, List<Item.Extent> extents) {
  static Move whole(Clause.Key key, Variable variable) {
    return new Move(key, variable.name(), Optional.of(variable), List.of());
  }

  Move as(Clause.Key other) {
    return new Move(other, name, root, extents);
  }

  Move over(List<Item.Extent> others) {
    return new Move(key, name, root, others);
  }

  boolean startsWith(Variable variable) {
    return root.filter(
            own -> own.name().equals(variable.name()) && own.offset() == variable.offset())
        .isPresent();
  }

  /** Whether it is what a member of its variable points to. */
  boolean isMember() {
    return name.contains(".") || name.contains("->");
  }

  /** The variables in its bounds. */
  Stream<Variable> bounds() {
    return extents.stream()
        .flatMap(extent -> Stream.concat(Stream.of(extent.start()), extent.length().stream()))
        .flatMap(Term::andParts)
        .flatMap(part -> part.variable().stream());
  }

  /** A clause for each way in which some data moves, in the order of their first items. */
  static List<String> clauses(
      List<Move> moves, Function<Clause.Key, String> opening, boolean inclusive) {
    ListMultimap<String, String> items = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    moves.forEach(move -> items.put(opening.apply(move.key), move.print(inclusive)));
    return items.keySet().stream()
        .map(open -> open + String.join(", ", items.get(open)) + ")")
        .toList();
  }

  private String print(boolean inclusive) {
    StringBuilder text = new StringBuilder(name);
    for (Item.Extent extent : extents) {
      Optional<Term> end =
          extent.length().map(length -> inclusive ? extent.start().plus(length).plus(-1) : length);
      text.append('[')
          .append(bound(extent.start()))
          .append(':')
          .append(end.map(Move::bound).orElse(""))
          .append(']');
    }
    return text.toString();
  }

  /** A colon of its own would be misread. */
  private static String bound(Term term) {
    return term.text().contains(":") ? "(" + term.text() + ")" : term.text();
  }
}
