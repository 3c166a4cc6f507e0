package heddle.races;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Item;
import java.util.List;
import java.util.Optional;

/**
 * A change to the clauses of one directive.
 *
 * @param items those to take out of their lists
 * @param clause one to take out as a whole
 * @param added the text of a clause to add, or the empty string
 */
public record Fix(Construct construct, List<Item> items, Optional<Clause> clause, String added) {
  public String describe() {
    if (clause.isPresent()) {
      return added.isEmpty()
          ? "remove `" + clause.get().text() + "`"
          : "put `" + added + "` in place of `" + clause.get().text() + "`";
    }
    return items.isEmpty()
        ? "add `" + added + "` to `" + construct.name() + "`"
        : "put `" + added + "` in place of `" + items.get(0).text() + "`";
  }
}
