package heddle.directives;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import heddle.syntax.Directive;
import heddle.syntax.Range;
import heddle.syntax.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * An index of a file's {@code #if} groups and macro definitions, built once a file.
 *
 * @param all the groups that this build reaches, in the order of their starts
 * @param macroWords for each macro that this build defines, the words of its definitions
 */
record Groups(List<Group> all, ImmutableListMultimap<String, String> macroWords) {
  private static final LoadingCache<Syntax, Groups> KNOWN =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(Groups::index));

  /**
   * From an {@code #if} to its {@code #endif}.
   *
   * @param defined the macros that any of its branches defines
   * @param givesDefault as in {@code #ifndef X, #define X}: its test means something else once it
   *     has run
   */
  record Group(List<Directive> branches, Range range, Set<String> defined, boolean givesDefault) {}

  private record Open(List<Directive> branches, Set<String> defined) {
    Group closedBy(Directive endif) {
      return new Group(
          branches,
          new Range(branches.get(0).range().start(), endif.range().end()),
          defined,
          branches.stream()
              .anyMatch(
                  branch ->
                      !Collections.disjoint(defined, Conditionals.wordsOf(branch.argument()))));
    }
  }

  static Groups of(Syntax syntax) {
    return KNOWN.getUnchecked(syntax);
  }

  private static Groups index(Syntax syntax) {
    List<Group> groups = new ArrayList<>();
    ImmutableListMultimap.Builder<String, String> macroWords = ImmutableListMultimap.builder();
    Deque<Open> open = new ArrayDeque<>();
    for (Directive line : syntax.directives()) {
      switch (line.name()) {
        case "if", "ifdef", "ifndef" ->
            open.push(new Open(new ArrayList<>(List.of(line)), new HashSet<>()));
        case "elif", "elifdef", "elifndef", "else" -> open.element().branches().add(line);
        case "endif" -> {
          Open closed = open.pop();
          if (open.stream().allMatch(outer -> Iterables.getLast(outer.branches()).active())) {
            groups.add(closed.closedBy(line));
          }
        }
        case "define" -> {
          List<String> words = Conditionals.wordsOf(line.argument());
          if (!words.isEmpty()) {
            open.forEach(outer -> outer.defined().add(words.get(0)));
            macroWords.putAll(words.get(0), line.active() ? words : List.of());
          }
        }
        default -> {}
      }
    }
    groups.sort(Comparator.comparingInt(group -> group.range().start()));
    return new Groups(List.copyOf(groups), macroWords.build());
  }
}
