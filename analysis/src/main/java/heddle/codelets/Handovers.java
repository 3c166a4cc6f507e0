package heddle.codelets;

import static java.util.stream.Collectors.toSet;

import heddle.directives.Hmpp;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.SourceFunction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a file hands arrays to code whose deeds are known.
 *
 * @param words the names that start the arguments of callsites, and of calls that are followed
 * @param followed the names of the functions that lead to a directive
 */
record Handovers(Set<Word> words, Set<String> followed) {
  static Handovers of(
      CodeletText text, Callers callers, Map<Call, Codelet> calls, List<Hmpp> directives) {
    IntPredicate leading = callers.leadingTo(directives);
    List<SourceFunction> followed =
        callers.all().filter(each -> callers.leadsTo(each, directives, leading)).toList();
    Stream<List<Word>> toCodelets =
        calls.entrySet().stream()
            .flatMap(call -> call.getValue().arrays().mapToObj(call.getKey().arguments()::get));
    Stream<List<Word>> toFunctions =
        followed.stream()
            .flatMapToInt(callers::wordsOf)
            .filter(leading)
            .filter(name -> text.words().get(name + 1).is("("))
            .boxed()
            .flatMap(name -> Call.argumentsAfter(text.words(), name + 1).stream())
            .filter(Handovers::isAddress);
    return new Handovers(
        Stream.concat(toCodelets, toFunctions)
            .flatMap(argument -> argument.stream().filter(Word::isName).limit(1))
            .collect(toSet()),
        followed.stream().map(SourceFunction::name).collect(toSet()));
  }

  /** Whether it reads nothing through its first name, but by subscripts. */
  private static boolean isAddress(List<Word> argument) {
    int name = argument.get(0).is("&") ? 1 : 0;
    return argument.get(name).isName()
        && IntStream.range(name, argument.size())
            .mapToObj(argument::get)
            .noneMatch(word -> word.is(".") || word.is("->"));
  }
}
