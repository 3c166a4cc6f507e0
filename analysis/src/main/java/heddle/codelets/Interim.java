package heddle.codelets;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import heddle.directives.Hmpp;
import heddle.syntax.CType;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a caller does with one array while the copies of it may differ.
 *
 * <p>It follows every way through the caller's text, and sees the array by the names in its
 * argument, and a global one also in the file's other functions. For any other name it takes the
 * directives' word.
 */
final class Interim {
  private static final ImmutableSet<String> CHANGES =
      ImmutableSet.of(
          "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--");

  private final List<SourceFunction> functions;
  private final SourceFunction caller;
  private final CodeletText text;
  private final Call call;
  private final Set<Variable> holders;
  private final Set<Word> passed;

  /** {@code passed} are the words by which callsites hand arrays to the run time. */
  Interim(
      List<SourceFunction> functions, CodeletText text, Call call, int index, Set<Word> passed) {
    this.functions = functions;
    this.caller =
        functions.stream()
            .filter(each -> each.range().contains(call.directive().start()))
            .findFirst()
            .orElseThrow();
    this.text = text;
    this.call = call;
    this.passed = passed;
    List<Word> argument = call.arguments().get(index);
    boolean addresses = argument.stream().anyMatch(word -> word.is("&"));
    Set<Variable> named =
        Stream.concat(caller.locals().stream(), caller.globals().stream())
            .filter(each -> argument.stream().anyMatch(word -> word.is(each.name())))
            .collect(toSet());
    Set<Variable> arrays = named.stream().filter(each -> !isNumber(each.type())).collect(toSet());
    this.holders = addresses && arrays.isEmpty() ? named : arrays;
  }

  /**
   * Whether the call's results may be needed or lost before one of some directives brings them
   * back. {@code drops} are those that make a device forget them.
   */
  boolean needsResults(List<Hmpp> stores, List<Hmpp> drops) {
    Range rest = new Range(call.range().end(), caller.range().end());
    boolean elsewhere =
        stores.stream().noneMatch(each -> rest.contains(each.start()))
            && stores.stream().anyMatch(each -> !caller.range().contains(each.start()))
            && holders.stream().allMatch(Interim::outlivesCaller);
    int last = text.indexAt(rest.end()) - 1;
    IntPredicate leaves = at -> !elsewhere && (at == last || wordAt(at).is("return"));
    // The semicolon is in every loop that the call is in.
    return new Ways(stores, drops, leaves.or(orInCallees(this::names, stores)))
        .meetFrom(rest.start() - 1);
  }

  /** Whether the host may change the array after one of some loads, and then get to the call. */
  boolean changesUnannounced(List<Hmpp> loads) {
    int target = text.indexAt(call.range().start());
    Ways ways = new Ways(loads, List.of(), at -> at == target);
    return wordsOf(caller)
        .filter(orInCallees(at -> names(at) && mayChange(at), loads))
        .map(at -> wordAt(at).range().start())
        .anyMatch(
            offset ->
                loads.stream().anyMatch(load -> mayPrecede(load, offset)) && ways.meetFrom(offset));
  }

  private IntStream wordsOf(SourceFunction function) {
    return IntStream.range(
        text.indexAt(function.range().start()), text.indexAt(function.range().end()));
  }

  /** Adds the names of the functions that get to such a word, and have none of some directives. */
  private IntPredicate orInCallees(IntPredicate test, List<Hmpp> directives) {
    Set<String> found = new HashSet<>();
    IntPredicate wider = test.or(at -> found.contains(wordAt(at).text()));
    boolean grows = holders.stream().anyMatch(each -> each.storage() == Variable.Storage.GLOBAL);
    while (grows) {
      grows =
          found.addAll(
              functions.stream()
                  .filter(each -> !each.name().equals(caller.name()))
                  .filter(
                      each ->
                          directives.stream().map(Hmpp::start).noneMatch(each.range()::contains))
                  .filter(each -> wordsOf(each).anyMatch(wider))
                  .map(SourceFunction::name)
                  .toList());
    }
    return wider;
  }

  private boolean mayPrecede(Hmpp load, int offset) {
    return !caller.name().equals("main")
        || !caller.range().contains(load.start())
        || load.start() < offset
        || loopsAround(offset).anyMatch(loop -> loop.contains(load.start()));
  }

  private static boolean isNumber(CType type) {
    return type instanceof CType.Integral || type instanceof CType.Floating;
  }

  private static boolean outlivesCaller(Variable variable) {
    return variable.storage() != Variable.Storage.AUTOMATIC
        || variable.type() instanceof CType.Pointer;
  }

  private Word wordAt(int at) {
    return text.words().get(at);
  }

  private Stream<Variable> holdersAt(int at) {
    return holders.stream().filter(each -> wordAt(at).is(each.name()));
  }

  private boolean names(int at) {
    return !passed.contains(wordAt(at)) && holdersAt(at).findAny().isPresent();
  }

  /** All but a declaration, a new value for a pointer, and a read of one number. */
  private boolean mayChange(int at) {
    return holdersAt(at)
        .anyMatch(
            variable -> {
              CType type = variable.type();
              if (variable.offset() == wordAt(at).range().start()
                  || (type instanceof CType.Pointer
                      && wordAt(at + 1).is("=")
                      && ";{}".contains(wordAt(at - 1).text()))) {
                return false;
              }
              int next = at + 1;
              for (; wordAt(next).is("["); next = CodeletText.closing(text.words(), next) + 1) {
                type =
                    type instanceof CType.Pointer pointer
                        ? pointer.target()
                        : type instanceof CType.Array array ? array.element() : type;
              }
              int before = at - 1;
              while (wordAt(before).is("(")) {
                before--;
              }
              while (wordAt(next).is(")")) {
                next++;
              }
              return !isNumber(type)
                  || CHANGES.contains(wordAt(next).text())
                  || List.of("&", "++", "--").contains(wordAt(before).text());
            });
  }

  private Stream<Range> loopsAround(int offset) {
    return caller.loops().stream()
        .flatMap(SourceLoop::andDescendants)
        .map(SourceLoop::range)
        .filter(loop -> loop.contains(offset));
  }

  /** The ways that no directive of {@code ends} has ended yet. */
  private final class Ways {
    private final List<Hmpp> ends;
    private final List<Hmpp> drops;
    private final IntPredicate sought;

    /** Where all ways end, if they do, and the jumps before that. */
    private record Walk(boolean meets, Optional<Integer> end, List<Integer> jumps) {}

    Ways(List<Hmpp> ends, List<Hmpp> drops, IntPredicate sought) {
      this.ends = ends;
      this.drops = drops;
      this.sought = sought;
    }

    /** Whether one from an offset may meet a word that is sought, or a directive that drops. */
    boolean meetFrom(int offset) {
      Walk ahead = walk(new Range(offset, caller.range().end()));
      int end = ahead.end().orElse(Integer.MAX_VALUE);
      boolean skipsTheEnd =
          ahead.end().isPresent()
              && ahead.jumps().stream()
                  .anyMatch(jump -> loopsAround(jump).allMatch(loop -> loop.contains(end)));
      return ahead.meets()
          || skipsTheEnd
          || loopsAround(offset)
              .filter(loop -> !loop.contains(end))
              .anyMatch(loop -> walk(new Range(loop.start(), offset)).meets());
    }

    /** An end in an inner block is one only for the rest of that block. */
    private Walk walk(Range range) {
      Stream.Builder<Integer> jumps = Stream.builder();
      int depth = 0;
      int endedAt = Integer.MAX_VALUE;
      for (int at = text.indexAt(range.start()); at < text.indexAt(range.end()); at++) {
        Word word = wordAt(at);
        int after = Math.max(range.start(), at == 0 ? 0 : wordAt(at - 1).range().end());
        Range gap = new Range(Math.min(after, word.range().start()), word.range().start());
        int end = at > 0 && ";{}".contains(wordAt(at - 1).text()) ? firstIn(gap, ends) : gap.end();
        if (depth < endedAt && firstIn(gap, drops) < end) {
          return new Walk(true, Optional.empty(), List.of());
        }
        if (end < gap.end()) {
          if (depth == 0) {
            return new Walk(false, Optional.of(end), jumps.build().toList());
          }
          endedAt = Math.min(endedAt, depth);
        }
        depth = Math.max(0, depth + (word.is("{") ? 1 : word.is("}") ? -1 : 0));
        if (depth < endedAt || word.is("case") || word.is("default")) {
          endedAt = Integer.MAX_VALUE;
          if (sought.test(at) || word.is("goto")) {
            return new Walk(true, Optional.empty(), List.of());
          }
          if (word.is("break") || word.is("continue")) {
            jumps.add(word.range().start());
          }
        }
      }
      return new Walk(false, Optional.empty(), List.of());
    }

    private int firstIn(Range gap, List<Hmpp> directives) {
      return directives.stream()
          .mapToInt(Hmpp::start)
          .filter(gap::contains)
          .min()
          .orElse(gap.end());
    }
  }
}
