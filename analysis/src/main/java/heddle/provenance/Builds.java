package heddle.provenance;

import com.google.common.collect.Iterables;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.ir.Program;
import heddle.ir.Unit;
import heddle.syntax.Directive;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Syntax;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which of a program's functions mean the same in a build with other macros, or can be made
 * to by tests before a loop.
 */
final class Builds {
  static final Range NO_TEXT = new Range(0, 0);

  private final Program program;

  Builds(Program program) {
    this.program = program;
  }

  /** Whether no {@code #if} of its file and no folded macro enters a function. */
  boolean isSameInEveryBuild(Program.Definition function) {
    return program.routine(function).source().stream()
        .allMatch(
            source ->
                source.folded().isEmpty()
                    && branchesOf(function.file(), source.range(), Integer.MAX_VALUE).isEmpty());
  }

  /** Whether tests anywhere in one function can tell that another is as it was analysed. */
  boolean isTestableFrom(Program.Definition host, Program.Definition function) {
    Optional<SourceFunction> source = program.routine(function).source();
    if (source.isEmpty() || source.get().generic() || source.get().instance()) {
      return false;
    }
    if (function.file() != host.file()) {
      return isSameInEveryBuild(function);
    }
    Range here = program.routine(host).source().orElseThrow().range();
    Range there = source.get().range();
    Optional<Expression> branches = branchesOf(host.file(), there, here.start());
    return source.get().folded().stream()
            .allMatch(use -> !use.spelling().isEmpty() && use.scope().contains(here))
        && branches.equals(branchesOf(host.file(), there, Integer.MAX_VALUE))
        && branches.stream().allMatch(test -> meansTheSame(test, host.file(), here, there));
  }

  /** The test at an offset for "this text is compiled as it is now", if that takes one. */
  private Optional<Expression> branchesOf(int file, Range text, int offset) {
    try {
      return new Conditionals(program.units().get(file))
          .sameBranches(new Range(offset, offset), NO_TEXT, List.of(text));
    } catch (Refusal impossible) {
      throw new IllegalStateException("no text defines nothing", impossible);
    }
  }

  /** Whether no line in or between two functions changes a macro that a test depends on. */
  private boolean meansTheSame(Expression test, int file, Range here, Range there) {
    List<Directive> lines = program.units().get(file).syntax().directives();
    Set<String> words = new HashSet<>(Conditionals.wordsOf(test.print()));
    for (int known = -1; known < words.size(); ) {
      known = words.size();
      lines.stream()
          .filter(line -> changes(line, words))
          .forEach(line -> words.addAll(Conditionals.wordsOf(line.argument())));
    }
    int start = Math.min(here.start(), there.start());
    return lines.stream()
        .filter(line -> line.range().start() >= start)
        .filter(line -> line.range().start() < Math.max(here.end(), there.end()))
        .noneMatch(
            line ->
                changes(line, words)
                    || line.name().equals("include")
                    || line.argument().startsWith("pop_macro"));
  }

  private static boolean changes(Directive line, Set<String> macros) {
    return (line.name().equals("define") || line.name().equals("undef"))
        && Conditionals.wordsOf(line.argument()).stream().limit(1).anyMatch(macros::contains);
  }

  /**
   * Whether each place where a function's name is written declares it or is a call in this build.
   * Any other, as in a skipped branch, a macro or a discarded operand, may be a call in another.
   */
  boolean showsEveryCall(Program.Definition function, List<Program.Definition> callers) {
    String spelled = program.routine(function).source().orElseThrow().name();
    if (Conditionals.wordsOf(spelled).contains("operator")) {
      return false;
    }
    String name = Iterables.getLast(Conditionals.wordsOf(spelled), "");
    for (int file : program.scopeOf(function).orElseThrow()) {
      long calls =
          callers.stream()
              .filter(caller -> caller.file() == file)
              .flatMap(caller -> program.routine(caller).blocks().stream())
              .flatMap(block -> block.instructions().stream())
              .filter(step -> Program.calleeOf(step).equals(function.name()))
              .count();
      if (!isWrittenOnly(file, name, calls + (file == function.file() ? 1 : 0))) {
        return false;
      }
    }
    return true;
  }

  private boolean isWrittenOnly(int file, String name, long timesInFunctions) {
    Unit unit = program.units().get(file);
    Syntax syntax = unit.syntax();
    Mentions words = Mentions.in(unit.source());
    long inFunctions = 0;
    for (int place : words.of(name)) {
      if (isSkipped(syntax, place)
          || syntax.directives().stream().anyMatch(line -> line.range().contains(place))) {
        return false;
      }
      if (syntax.functions().stream().anyMatch(each -> each.range().contains(place))) {
        inFunctions++;
      } else if (words.following(place) != '(') {
        return false;
      }
    }
    int first = Iterables.getFirst(words.of(name), Integer.MAX_VALUE);
    return inFunctions == timesInFunctions
        && syntax.directives().stream().noneMatch(line -> mayHideACall(line, first, syntax, words));
  }

  /** A skipped {@code #include} after the declaration, or a macro that pastes in skipped text. */
  private static boolean mayHideACall(Directive line, int declared, Syntax syntax, Mentions words) {
    if (line.name().equals("include")) {
      return !line.active() && line.range().start() > declared;
    }
    return line.name().equals("define")
        && line.argument().contains("##")
        && Conditionals.wordsOf(line.argument()).stream()
            .limit(1)
            .flatMap(macro -> words.of(macro).stream())
            .anyMatch(place -> isSkipped(syntax, place));
  }

  private static boolean isSkipped(Syntax syntax, int offset) {
    return syntax.skipped().stream().anyMatch(range -> range.contains(offset));
  }
}
