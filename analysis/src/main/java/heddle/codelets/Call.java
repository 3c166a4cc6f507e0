package heddle.codelets;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import heddle.directives.Hmpp;
import heddle.ir.Unit;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Syntax;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The statement after a {@code callsite}.
 *
 * @param words from the function's name to the semicolon
 */
record Call(Hmpp directive, List<Word> words, List<List<Word>> arguments) {
  private static final ImmutableSet<String> PLAIN_OPERATORS =
      ImmutableSet.of("+", "-", "*", "&", "(", ")", ".");

  /** Absent if the statement is no call that is written out. */
  static Optional<Call> after(Hmpp directive, CodeletText text) {
    List<Word> rest = text.words().subList(text.indexAt(directive.end()), text.words().size());
    int close = rest.size() > 1 && rest.get(1).is("(") ? CodeletText.closing(rest, 1) : -1;
    if (close < 0
        || close + 1 >= rest.size()
        || !rest.get(close + 1).is(";")
        || rest.get(0).expanded()
        || rest.get(1).expanded()) {
      return Optional.empty();
    }
    return Optional.of(new Call(directive, rest.subList(0, close + 2), argumentsAfter(rest, 1)));
  }

  static List<List<Word>> argumentsAfter(List<Word> words, int open) {
    int close = CodeletText.closing(words, open);
    List<List<Word>> arguments = new ArrayList<>();
    for (int start = open + 1, at = start; at <= close; at++) {
      if (at > start && (at == close || words.get(at).is(","))) {
        arguments.add(words.subList(start, at));
        start = at + 1;
      } else if ("([{".contains(words.get(at).text())) {
        at = CodeletText.closing(words, at);
      }
    }
    return List.copyOf(arguments);
  }

  String callee() {
    return words.get(0).text();
  }

  Range opening() {
    return rangeOf(words.subList(0, 2));
  }

  Range range() {
    return rangeOf(words);
  }

  private static Range rangeOf(List<Word> words) {
    return new Range(words.get(0).range().start(), Iterables.getLast(words).range().end());
  }

  /** The variable that an argument is, or that it takes the address or the target of. */
  Optional<String> variableAt(int index) {
    List<Word> rest =
        arguments.get(index).stream().filter(word -> !"*&()".contains(word.text())).toList();
    return rest.size() == 1 && rest.get(0).isName()
        ? Optional.of(rest.get(0).text())
        : Optional.empty();
  }

  /**
   * The text of an argument, if it has no effect and means the same at an earlier directive: no
   * code between names its variables, but for other callsites.
   */
  Optional<Range> argumentAt(
      int index, Hmpp earlier, Unit unit, CodeletText text, Set<Call> calls) {
    Syntax syntax = unit.syntax();
    List<Word> argument = arguments.get(index);
    Range between = new Range(earlier.end(), directive.start());
    Range all = new Range(earlier.end(), range().end());
    SourceFunction caller =
        syntax.functions().stream()
            .filter(each -> each.range().contains(all))
            .findFirst()
            .orElse(null);
    if (caller == null
        || words.stream().anyMatch(word -> word.is(",") && word.expanded())
        || syntax.directives().stream()
            .anyMatch(line -> all.contains(line.range()) && !line.name().equals("pragma"))) {
      return Optional.empty();
    }
    List<String> mentioned =
        text.in(between).stream()
            .filter(word -> calls.stream().noneMatch(call -> call.range().contains(word.range())))
            .map(Word::text)
            .toList();
    for (int at = 0; at < argument.size(); at++) {
      Word word = argument.get(at);
      boolean calling = word.is("(") && at > 0 && !"+-*&(".contains(argument.get(at - 1).text());
      long meanings =
          Stream.concat(caller.locals().stream(), caller.globals().stream())
              .map(Variable::name)
              .filter(word::is)
              .count();
      boolean steady =
          word.isName()
              ? meanings <= 1 && !mentioned.contains(word.text())
              : Character.isDigit(word.text().charAt(0)) || PLAIN_OPERATORS.contains(word.text());
      boolean inOneLine =
          unit.source().line(word.range().start()) == unit.source().line(word.range().end());
      if (calling || !steady || !inOneLine) {
        return Optional.empty();
      }
    }
    return Optional.of(rangeOf(argument));
  }
}
