package heddle.directives;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.graph.Traverser;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Groups.Group;
import heddle.ir.Unit;
import heddle.syntax.Directive;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The {@code #if} groups of a file. The analysis sees one branch of each, so what it concludes
 * holds only in builds that take the same branches.
 */
public final class Conditionals {
  private final Unit unit;
  private final List<Directive> directives;
  private final List<Group> groups;

  public Conditionals(Unit unit) {
    this.unit = unit;
    this.directives = unit.syntax().directives();
    this.groups = Groups.of(unit.syntax()).all();
  }

  /**
   * The preprocessor's test for "the same code is compiled", to put around text that is inserted
   * before a region. It covers the groups in the region's function, those in and around its
   * callees, and those that define a macro which any of that text uses.
   */
  public Optional<Expression> sameBranches(Range region, Range function, List<Range> callees)
      throws Refusal {
    Set<String> used = wordsUsedBy(Stream.concat(Stream.of(function), callees.stream()).toList());
    List<Expression> tests =
        groups.stream()
            .filter(group -> !group.range().contains(region.start()))
            .filter(
                group ->
                    group.range().overlaps(function)
                        || (!group.givesDefault()
                            && (callees.stream().anyMatch(group.range()::overlaps)
                                || (group.range().end() <= region.start()
                                    && !Collections.disjoint(used, group.defined())))))
            .flatMap(group -> testsOf(group).stream())
            .distinct()
            .toList();
    if (tests.isEmpty()) {
      return Optional.empty();
    }
    if (definesIn(function)) {
      throw new Refusal(Cause.PREPROCESSOR.at(-1));
    }
    return Optional.of(Expression.join("&&", tests));
  }

  /** The tests of the groups in and around some text, but not of those around an offset. */
  public List<Expression> branchesOf(List<Range> text, int offset) {
    return groups.stream()
        .filter(group -> !group.givesDefault() && !group.range().contains(offset))
        .filter(group -> text.stream().anyMatch(group.range()::overlaps))
        .flatMap(group -> testsOf(group).stream())
        .toList();
  }

  /** The words of some text, and of the macros that it uses, but not those that are symbols. */
  private Set<String> wordsUsedBy(List<Range> code) {
    if (groups.isEmpty()) {
      return Set.of();
    }
    Set<String> words = new HashSet<>();
    code.forEach(range -> words.addAll(wordsOf(unit.source().text(range))));
    unit.symbols().values().forEach(symbol -> words.remove(symbol.spelling()));
    Traverser.<String>forGraph(Groups.of(unit.syntax()).macroWords()::get)
        .breadthFirst(List.copyOf(words))
        .forEach(words::add);
    unit.symbols().values().forEach(symbol -> words.remove(symbol.spelling()));
    return words;
  }

  /** The identifiers and numbers of some text, also those in its comments and strings. */
  public static List<String> wordsOf(String text) {
    return Splitter.on(CharMatcher.forPredicate(Character::isJavaIdentifierPart).negate())
        .omitEmptyStrings()
        .splitToList(text);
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

  /** Whether every build that compiles a later offset compiles this one, which is compiled now. */
  public boolean isCompiledWith(int offset, int later) {
    return groups.stream()
        .filter(group -> group.range().contains(offset))
        .allMatch(group -> group.range().contains(later));
  }

  /** Whether a line is the {@code #define X} right after the file's opening test of X. */
  public boolean completesIncludeGuard(Directive line) {
    return line.name().equals("define")
        && !groups.isEmpty()
        && directives.indexOf(line) == directives.indexOf(groups.get(0).branches().get(0)) + 1
        && groups.get(0).givesDefault();
  }

  /** Whether this reading took a branch that a test from {@link #sameBranches} rules out. */
  public boolean fails(Expression test) {
    if (test instanceof Expression.Binary both) {
      return fails(both.left()) || fails(both.right());
    }
    Expression opposite =
        test instanceof Expression.Prefix not ? not.operand() : new Expression.Prefix("!", test);
    return groups.stream()
        .filter(group -> !group.givesDefault())
        .anyMatch(group -> testsOf(group).contains(opposite));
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
