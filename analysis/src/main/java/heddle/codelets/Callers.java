package heddle.codelets;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import heddle.directives.Hmpp;
import heddle.syntax.CodeletText;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceText;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where a file's functions name each other. Each such word counts as a call. */
final class Callers {
  private final List<SourceFunction> functions;
  private final CodeletText text;
  private final Map<Integer, String> callees = new HashMap<>();
  private final ListMultimap<String, Place> places = ArrayListMultimap.create();

  /** A word in a function. */
  record Place(SourceFunction function, int word) {}

  /** The run time knows what the calls at some callsites do, so those don't count. */
  Callers(List<SourceFunction> functions, CodeletText text, Collection<Call> known) {
    this.functions = functions;
    this.text = text;
    Map<String, String> names = new HashMap<>();
    functions.forEach(each -> names.put(SourceText.encode(each.name()), each.name()));
    for (SourceFunction function : functions) {
      wordsOf(function)
          .dropWhile(at -> !text.words().get(at).is("{"))
          .forEach(
              at -> callees.computeIfAbsent(at, any -> names.get(text.words().get(at).text())));
    }
    known.forEach(call -> callees.remove(text.indexAt(call.range().start())));
    for (SourceFunction function : functions) {
      for (int at : wordsOf(function).toArray()) {
        String callee = callees.get(at);
        if (callee != null) {
          places.put(callee, new Place(function, at));
        }
      }
    }
  }

  Stream<SourceFunction> all() {
    return functions.stream();
  }

  SourceFunction around(Hmpp directive) {
    return all().filter(each -> each.range().contains(directive.start())).findFirst().orElseThrow();
  }

  IntStream wordsOf(SourceFunction function) {
    return IntStream.range(
        text.indexAt(function.range().start()), text.indexAt(function.range().end()));
  }

  List<Place> of(SourceFunction callee) {
    return places.get(callee.name());
  }

  IntPredicate callsOf(Set<String> names) {
    return at -> callees.containsKey(at) && names.contains(callees.get(at));
  }

  /** The calls of the fewest functions that pass a test, which is told the calls found so far. */
  IntPredicate callsWhere(BiPredicate<SourceFunction, IntPredicate> test) {
    Set<String> found = new HashSet<>();
    IntPredicate calls = callsOf(found);
    for (Deque<SourceFunction> open = new ArrayDeque<>(functions); !open.isEmpty(); ) {
      SourceFunction next = open.remove();
      if (!found.contains(next.name()) && test.test(next, calls)) {
        found.add(next.name());
        of(next).forEach(place -> open.add(place.function()));
      }
    }
    return calls;
  }

  /** The calls that may lead to one of some directives. */
  IntPredicate leadingTo(Collection<Hmpp> directives) {
    return callsWhere((function, calls) -> leadsTo(function, directives, calls));
  }

  boolean leadsTo(SourceFunction function, Collection<Hmpp> directives, IntPredicate calls) {
    return directives.stream().map(Hmpp::start).anyMatch(function.range()::contains)
        || wordsOf(function).anyMatch(calls);
  }
}
