package heddle.directives;

import com.google.common.collect.Iterables;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.syntax.Directive;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The {@code #if} groups of a file. The analysis sees one branch of each, so what it concludes
 * holds only in builds that take the same branches.
 */
public final class Conditionals {
  private record Group(List<Directive> branches, Range range) {}

  private final List<Directive> directives;
  private final List<Group> groups = new ArrayList<>();

  public Conditionals(Syntax syntax) {
    this.directives = syntax.directives();
    Deque<List<Directive>> open = new ArrayDeque<>();
    for (Directive line : directives) {
      switch (line.name()) {
        case "if", "ifdef", "ifndef" -> open.push(new ArrayList<>(List.of(line)));
        case "elif", "elifdef", "elifndef", "else" -> open.element().add(line);
        case "endif" -> {
          List<Directive> branches = open.pop();
          if (open.stream().allMatch(outer -> Iterables.getLast(outer).active())) {
            Range range = new Range(branches.get(0).range().start(), line.range().end());
            groups.add(new Group(branches, range));
          }
        }
        default -> {}
      }
    }
    groups.sort(Comparator.comparingInt(group -> group.range().start()));
  }

  /**
   * The preprocessor's test for "the same code is compiled", to put around text that is inserted.
   *
   * @param code the function that holds the offset, and the functions that its loop calls
   */
  public Optional<Expression> sameBranches(int offset, List<Range> code) throws Refusal {
    List<Expression> tests =
        groups.stream()
            .filter(group -> !group.range().contains(offset))
            .filter(
                group ->
                    code.stream()
                        .anyMatch(
                            range ->
                                range.contains(group.range().start())
                                    || range.contains(group.range().end() - 1)))
            .flatMap(group -> testsOf(group).stream())
            .distinct()
            .toList();
    if (tests.isEmpty()) {
      return Optional.empty();
    }
    if (definesIn(code.get(0))) {
      throw new Refusal(Cause.PREPROCESSOR.at(-1));
    }
    return Optional.of(Expression.join("&&", tests));
  }

  /** Whether a range changes a macro, or includes a file that might. */
  public boolean definesIn(Range range) {
    return directives.stream()
        .filter(line -> range.contains(line.range().start()))
        .anyMatch(
            line ->
                List.of("define", "undef", "include").contains(line.name())
                    || line.argument().startsWith("pop_macro"));
  }

  /** Whether every group that starts in a range ends in it, and the other way round. */
  public boolean isBalanced(Range range) {
    return groups.stream()
        .filter(group -> group.range().overlaps(range) && !range.contains(group.range()))
        .allMatch(
            group ->
                group.range().contains(range)
                    && !range.contains(group.range().end() - 1)
                    && group.branches().stream().noneMatch(b -> range.contains(b.range().start())));
  }

  /** Whether an offset is compiled in every build. */
  public boolean isUnconditional(int offset) {
    return groups.stream().noneMatch(group -> group.range().contains(offset));
  }

  /** Whether some conditional line tests a macro. */
  public boolean tests(String macro) {
    return groups.stream()
        .flatMap(group -> group.branches().stream())
        .anyMatch(branch -> branch.argument().contains(macro));
  }

  private static List<Expression> testsOf(Group group) {
    List<Expression> tests = new ArrayList<>();
    for (Directive branch : group.branches()) {
      boolean fixed = List.of("", "0", "1").contains(branch.argument());
      if (!fixed && !branch.name().equals("else")) {
        boolean byName = branch.name().endsWith("def");
        Expression test = Expression.of((byName ? "defined(" : "(") + branch.argument() + ")");
        boolean holds = branch.active() != branch.name().endsWith("ndef");
        tests.add(holds ? test : new Expression.Prefix("!", test));
      }
      if (branch.active()) {
        break;
      }
    }
    return tests;
  }
}
