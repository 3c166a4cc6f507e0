package heddle.codelets;

import static java.util.stream.Collectors.toSet;

import heddle.directives.Hmpp;
import heddle.syntax.CType;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a file does with one array of a call while the copies of it may differ.
 *
 * <p>It follows every way through the caller's text, and on through the functions that call it or
 * that it calls. One that leads to no directive is taken to change whatever it is handed. For code
 * in other files, and for calls through pointers, it takes the directives' word.
 */
final class Interim {
  private final CodeletText text;
  private final Callers callers;
  private final Handovers handovers;
  private final SourceFunction caller;
  private final Call call;
  private final Aliases aliases;

  Interim(CodeletText text, Callers callers, Handovers handovers, Call call, int index) {
    this.text = text;
    this.callers = callers;
    this.handovers = handovers;
    this.caller = callers.around(call.directive());
    this.call = call;
    this.aliases = new Aliases(text, caller, call.arguments().get(index));
  }

  /**
   * Whether the call's results may be needed or lost before one of some directives brings them
   * back. {@code drops} are those that make a device forget them.
   */
  boolean needsResults(List<Hmpp> stores, List<Hmpp> drops) {
    return aliases.areHidden() || new Results(stores, drops).areNeeded(caller, semicolon());
  }

  /**
   * Whether the host may change the array after one of {@code loads}, and then get to the call past
   * none of {@code ends}. Of those, {@code releases} leave nothing loaded.
   */
  boolean changesUnannounced(List<Hmpp> loads, List<Hmpp> ends, List<Hmpp> releases) {
    if (aliases.areHidden()) {
      return true;
    }
    int target = semicolon();
    IntPredicate own = at -> at == target;
    IntPredicate arrives =
        own.or(callers.callsWhere((function, calls) -> ways(function, ends, own.or(calls)).meet()));
    IntPredicate changing =
        callers.callsWhere(
            (function, calls) ->
                changesIn(function, calls)
                    .anyMatch(ways(function, ends, exitsOf(function))::meetAfter));
    Loads earlier = new Loads(loads, releases);
    return callers
        .all()
        .filter(function -> callers.wordsOf(function).anyMatch(arrives))
        .anyMatch(
            function -> {
              Ways ways = ways(function, ends, arrives);
              return changesIn(function, changing)
                  .filter(at -> ways.meetAfter(at) || isArgumentOf(function, arrives, at))
                  .anyMatch(at -> earlier.mayPrecede(function, at, new HashSet<>()));
            });
  }

  /** It is in every loop that the call is in, and after the effects of its arguments. */
  private int semicolon() {
    return text.indexAt(call.range().end()) - 1;
  }

  private Word wordAt(int at) {
    return text.words().get(at);
  }

  private Ways ways(SourceFunction function, List<Hmpp> ends, IntPredicate sought) {
    return new Ways(text, function, ends, any -> false, List.of(), sought);
  }

  private IntPredicate exitsOf(SourceFunction function) {
    int last = text.indexAt(function.range().end()) - 1;
    return at -> at == last || wordAt(at).is("return");
  }

  /** The place of the last word of the call that starts at another. */
  private int endOfCall(int name) {
    return wordAt(name + 1).is("(") ? CodeletText.closing(text.words(), name + 1) : name;
  }

  private boolean isArgumentOf(SourceFunction function, IntPredicate calls, int word) {
    return callers
        .wordsOf(function)
        .filter(calls)
        .anyMatch(at -> at < word && word < endOfCall(at));
  }

  /** What a function that isn't followed does with its parameters shows at its calls. */
  private Stream<Variable> usedAt(SourceFunction function, int at) {
    return aliases
        .at(function, at)
        .filter(each -> !handovers.words().contains(wordAt(at)) || aliases.isCopied(each, at))
        .filter(
            each ->
                each.storage() != Variable.Storage.AUTOMATIC
                    || handovers.followed().contains(function.name()));
  }

  private IntStream changesIn(SourceFunction function, IntPredicate calls) {
    return callers
        .wordsOf(function)
        .filter(calls.or(at -> usedAt(function, at).anyMatch(own -> aliases.mayChange(own, at))));
  }

  /** The directives that put the array on a device. */
  private final class Loads {
    private final List<Hmpp> all;
    private final List<Hmpp> releases;
    private final IntPredicate calls;

    Loads(List<Hmpp> all, List<Hmpp> releases) {
      this.all = all;
      this.releases = releases;
      this.calls = callers.leadingTo(all);
    }

    boolean mayPrecede(SourceFunction function, int word, Set<String> seen) {
      int offset = wordAt(word).range().start();
      int limit = Ways.loopsAround(function, offset).mapToInt(Range::end).max().orElse(offset);
      Range before = new Range(function.range().start(), limit);
      if (all.stream().map(Hmpp::start).anyMatch(before::contains)
          || IntStream.range(text.indexAt(before.start()), text.indexAt(limit)).anyMatch(calls)
          || text.in(function.range()).stream().anyMatch(each -> each.is("goto"))) {
        return true;
      }
      if (!seen.add(function.name())) {
        return false;
      }
      if (function.name().equals("main")) {
        return all.stream()
            .map(callers::around)
            .anyMatch(other -> !other.equals(function) && callers.of(other).isEmpty());
      }
      List<Callers.Place> places = callers.of(function);
      return places.stream().anyMatch(each -> mayPrecede(each.function(), each.word(), seen))
          || ((places.isEmpty() || function.equals(caller)) && mayPrecedeEntry(function));
    }

    /** Where other files may call it at any time. */
    private boolean mayPrecedeEntry(SourceFunction function) {
      Ways ways = ways(function, releases, exitsOf(function));
      return all.stream()
          .anyMatch(
              load ->
                  !function.range().contains(load.start())
                      || ways.meetAfter(text.indexAt(load.start()) - 1));
    }
  }

  /** The ways on which the device has the only current copy. */
  private final class Results {
    private final List<Hmpp> stores;
    private final List<Hmpp> drops;
    private final IntPredicate needing;
    private final IntPredicate storing;
    private final Set<String> left = new HashSet<>();

    Results(List<Hmpp> stores, List<Hmpp> drops) {
      this.stores = stores;
      this.drops = drops;
      this.needing =
          callers.callsWhere((function, calls) -> to(function, any -> false, calls).meet());
      this.storing =
          callers.callsOf(
              callers
                  .all()
                  .filter(
                      function -> !to(function, any -> false, needing.or(exitsOf(function))).meet())
                  .map(SourceFunction::name)
                  .collect(toSet()));
    }

    private IntPredicate usesIn(SourceFunction function) {
      return at -> usedAt(function, at).anyMatch(each -> !aliases.isDeclaredAt(each, at));
    }

    private Ways to(SourceFunction function, IntPredicate stops, IntPredicate sought) {
      return new Ways(text, function, stores, stops, drops, sought.or(usesIn(function)));
    }

    boolean areNeeded(SourceFunction function, int after) {
      IntPredicate uses = needing.or(usesIn(function));
      IntPredicate stops = storing.and(at -> IntStream.range(at, endOfCall(at)).noneMatch(uses));
      if (!to(function, stops, needing.or(exitsOf(function))).meetAfter(after)) {
        return false;
      }
      return to(function, stops, needing).meetAfter(after)
          || !mayLeave(function, after)
          || (left.add(function.name())
              && callers.of(function).stream()
                  .anyMatch(each -> areNeeded(each.function(), endOfCall(each.word()))));
    }

    /** Whether storing is some other function's job, and the array is still there for it. */
    private boolean mayLeave(SourceFunction function, int after) {
      Range rest = new Range(wordAt(after).range().start(), function.range().end());
      return !function.name().equals("main")
          && stores.stream().noneMatch(each -> rest.contains(each.start()))
          && stores.stream().anyMatch(each -> !function.range().contains(each.start()))
          && aliases.holdersIn(function).stream()
              .allMatch(
                  each ->
                      each.storage() != Variable.Storage.AUTOMATIC
                          || each.type() instanceof CType.Pointer);
    }
  }
}
