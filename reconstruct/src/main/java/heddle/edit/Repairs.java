package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Multimaps;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Item;
import heddle.races.Fix;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Changes the clauses of the user's directives. Their comments and line ends stay. */
public final class Repairs {
  private final SourceText source;

  private final BitSet removed = new BitSet();
  private final Map<Integer, String> added = new HashMap<>();

  private Repairs(SourceText source) {
    this.source = source;
  }

  public static byte[] apply(SourceText source, List<Fix> fixes) {
    Repairs repairs = new Repairs(source);
    Multimaps.index(fixes, Fix::construct).asMap().forEach(repairs::change);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int at = 0; at < source.length(); at++) {
      out.writeBytes(repairs.added.getOrDefault(at, "").getBytes(UTF_8));
      if (!repairs.removed.get(at)) {
        out.write(source.at(at));
      }
    }
    return out.toByteArray();
  }

  private void change(Construct construct, Collection<Fix> fixes) {
    List<Item> items = fixes.stream().flatMap(fix -> fix.items().stream()).toList();
    for (Clause clause : construct.clauses()) {
      boolean emptied = !clause.items().isEmpty() && items.containsAll(clause.items());
      if (emptied
          || fixes.stream().flatMap(fix -> fix.clause().stream()).anyMatch(clause::equals)) {
        removed.set(startOfGapBefore(clause.range().start()), clause.range().end());
      } else {
        removeItems(clause.items(), items);
      }
    }
    fixes.stream()
        .map(Fix::added)
        .filter(clause -> !clause.isEmpty())
        .distinct()
        .forEach(clause -> added.merge(endOf(construct), " " + clause, String::concat));
  }

  /** An item takes the comma before it along, or the one after it if no item is left before it. */
  private void removeItems(List<Item> all, List<Item> unwanted) {
    boolean first = true;
    for (int i = 0; i < all.size(); i++) {
      Range item = all.get(i).range();
      if (!unwanted.contains(all.get(i))) {
        first = false;
      } else if (first) {
        removed.set(item.start(), all.get(i + 1).range().start());
      } else {
        removed.set(all.get(i - 1).range().end(), item.end());
      }
    }
  }

  private int startOfGapBefore(int offset) {
    int start = offset;
    while (" \t,".indexOf(source.at(start - 1)) >= 0) {
      start--;
    }
    return start;
  }

  /** After its last token, and so before a comment. */
  private int endOf(Construct construct) {
    char[] line = new String(source.bytes(construct.directive()), ISO_8859_1).toCharArray();
    Comments.of(new String(line))
        .forEach(comment -> Arrays.fill(line, comment.start(), comment.end(), ' '));
    return construct.directive().start()
        + CharMatcher.whitespace()
            .or(CharMatcher.is('\\'))
            .trimTrailingFrom(new String(line))
            .length();
  }
}
