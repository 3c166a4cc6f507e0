package heddle.codelets;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.primitives.Longs;
import heddle.directives.Hmpp.Value;
import heddle.memory.Bounds;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Parameter;
import heddle.syntax.CodeletText.Word;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sizes that parameters state by themselves, and the test of any stated size. */
final class Sizes {
  private static final int MOST_DIMENSIONS = 8;

  private Sizes() {}

  /** The places of the parameters that hold extents, if every other array is followed by one. */
  static List<Integer> holdersIn(CodeletText.Function function, CodeletText text) {
    List<Parameter> parameters = function.parameters();
    List<Word> body = function.fullest().body().map(text::in).orElse(List.of());
    List<Integer> arrays =
        IntStream.range(0, parameters.size())
            .filter(at -> parameters.get(at).isArray())
            .boxed()
            .toList();
    List<Integer> holders =
        IntStream.range(0, arrays.size() / 2)
            .map(pair -> arrays.get(2 * pair) + 1)
            .filter(at -> holdsExtents(parameters.get(at)) && !isTable(parameters.get(at), body))
            .boxed()
            .toList();
    return 2 * holders.size() == arrays.size() ? holders : List.of();
  }

  private static boolean holdsExtents(Parameter parameter) {
    return parameter.element().equals("unsigned int")
        && parameter.extents().size() == 1
        && parameter.extents().get(0) > 0
        && parameter.extents().get(0) <= MOST_DIMENSIONS;
  }

  /** Whether the code computes a subscript of it, as it does of a key or of counters. */
  private static boolean isTable(Parameter parameter, List<Word> body) {
    return IntStream.range(2, body.size())
        .anyMatch(
            at ->
                body.get(at - 2).is(parameter.name())
                    && body.get(at - 1).is("[")
                    && (body.get(at).isName() || !body.get(at + 1).is("]")));
  }

  static List<Value> heldBy(Parameter holder) {
    return IntStream.range(0, holder.extents().get(0).intValue())
        .mapToObj(at -> holder.name() + "[" + at + "]")
        .map(text -> new Value(text, List.of(text)))
        .toList();
  }

  /** The first extent in an array's declaration, with a stand-in for each other one. */
  static List<Value> declaredBy(Parameter parameter, CodeletText text) {
    List<Word> words = text.in(parameter.range());
    List<String> tokens =
        IntStream.range(1, words.size())
            .filter(at -> words.get(at).is("[") && words.get(at - 1).is(parameter.name()))
            .limit(1)
            .boxed()
            .flatMap(at -> words.subList(at + 1, CodeletText.closing(words, at)).stream())
            .map(Word::text)
            .filter(token -> !token.matches("static|const|_*restrict_*"))
            .toList();
    if (tokens.isEmpty() && parameter.extents().get(0) > 0) {
      tokens = List.of(parameter.extents().get(0).toString());
    }
    Value first = new Value(String.join(" ", tokens), tokens);
    return tokens.isEmpty() || tokens.equals(List.of("*"))
        ? List.of()
        : parameter.extents().stream().map(any -> first).toList();
  }

  /** Bounds that leave the extents in every call that touches the array at all. */
  static Optional<Bounds> beyond(
      Parameter parameter, List<Value> extents, Usage usage, Prover prover) {
    int rank = parameter.extents().size();
    if (extents.isEmpty() || (rank > 1 && extents.size() != rank)) {
      return Optional.empty();
    }
    List<String> product =
        extents.stream()
            .limit(rank > 1 ? 1 : extents.size())
            .flatMap(each -> Stream.of(List.of("*", "("), each.tokens(), List.of(")")))
            .flatMap(List::stream)
            .skip(1)
            .toList();
    return usage.reach().stream()
        .flatMap(List::stream)
        .filter(bounds -> bounds.exact() && !prover.refutes(bounds.when()))
        .filter(
            bounds ->
                new Reader(product, bounds)
                    .all()
                    .filter(
                        size ->
                            prover
                                .assuming(bounds.when())
                                .proves(Condition.atMost(size, bounds.high())))
                    .isPresent())
        .findFirst();
  }

  /** Reads sums and products of numbers and of the parameters that some bounds have. */
  private static final class Reader {
    private final PeekingIterator<String> in;
    private final Bounds bounds;
    private boolean understood = true;

    Reader(List<String> tokens, Bounds bounds) {
      this.in = Iterators.peekingIterator(tokens.iterator());
      this.bounds = bounds;
    }

    Optional<Poly> all() {
      Poly value = sum();
      return understood && !in.hasNext() ? Optional.of(value) : Optional.empty();
    }

    private boolean accept(String token) {
      return in.hasNext() && in.peek().equals(token) && in.next().equals(token);
    }

    private Poly sum() {
      Poly value = product();
      for (boolean minus; (minus = accept("-")) || accept("+"); ) {
        value = value.plus(product().times(minus ? -1 : 1));
      }
      return value;
    }

    private Poly product() {
      Poly value = factor();
      while (accept("*")) {
        value = value.times(factor());
      }
      return value;
    }

    private Poly factor() {
      if (accept("(")) {
        Poly value = sum();
        understood &= accept(")");
        return value;
      }
      String token = Iterators.getNext(in, "");
      Optional<Poly> value =
          Optional.ofNullable(token.matches("0\\d+") ? null : Longs.tryParse(token))
              .map(Poly::of)
              .or(
                  () ->
                      bounds.high().atoms().stream()
                          .filter(
                              atom ->
                                  atom instanceof Atom.Entry entry
                                      && entry.variable().name().equals(token))
                          .findFirst()
                          .map(Poly::of));
      understood &= value.isPresent();
      return value.orElse(Poly.ZERO);
    }
  }
}
