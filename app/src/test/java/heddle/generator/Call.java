package heddle.generator;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The arguments of one call, as {@code call.h} reads them.
 *
 * @param seed chooses the contents of memory
 * @param pattern chooses the contents of {@code idx}, as an index into {@link #PATTERNS}
 * @param nullable whether a pointer is NULL if the original never uses it
 * @param pointers where each of {@link #POINTERS} points
 */
record Call(
    long n, long m, long k, int seed, int pattern, boolean nullable, List<Pointer> pointers) {
  /** A place some bytes into a block of memory. */
  record Pointer(int block, long offset) {}

  static final List<String> POINTERS = List.of("a", "b", "c", "idx", "ps", "bytes");
  private static final List<String> PATTERNS =
      List.of("e", "e ^ 5", "rising from 2 * e", "random in 0 .. 5", "random in -2 .. 11");
  private static final int INDEX_BLOCK = POINTERS.indexOf("idx");
  private static final int CALLS = 24;
  private static final List<Long> EDGES =
      List.of(
          126L,
          130L,
          250L,
          255L,
          260L,
          32766L,
          65534L,
          2147483640L,
          2147483647L,
          -2147483648L,
          -2147483640L);

  /** A third have disjoint pointers. Most sizes are small, and some are empty, negative or huge. */
  static List<Call> assorted(Dice dice, Specimen.Types types) {
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i < CALLS; i++) {
      long n = size(dice);
      long m = size(dice);
      long k =
          dice.percent(10)
              ? dice.oneOf(EDGES)
              : dice.percent(35) ? m + dice.between(-1, 2) : dice.between(-3, 6);
      List<Pointer> pointers = i % 3 == 0 ? apart() : overlapping(dice, types, n, m);
      calls.add(
          new Call(
              n,
              m,
              (int) k,
              dice.below(1000),
              dice.below(PATTERNS.size()),
              dice.percent(50),
              pointers));
    }
    return calls;
  }

  /** A call with disjoint pointers and with those of n, m and k that a witness names. */
  static Call with(Map<String, Long> values) {
    return new Call(
        values.getOrDefault("n", 4L),
        values.getOrDefault("m", 4L),
        values.getOrDefault("k", 1L),
        3,
        0,
        false,
        apart());
  }

  String encode(int function, int id, Specimen.Types types) {
    return "%d %d %d %d %d %d %d %d %d %d %s"
        .formatted(
            function,
            id,
            n,
            m,
            k,
            seed,
            types.width(),
            types.isFloating() ? 1 : 0,
            pattern,
            nullable ? 1 : 0,
            pointers.stream()
                .map(pointer -> pointer.block + " " + pointer.offset)
                .collect(joining(" ")));
  }

  String describe() {
    StringBuilder text = new StringBuilder("n = %d, m = %d, k = %d".formatted(n, m, k));
    for (int i = 0; i < pointers.size(); i++) {
      Pointer pointer = pointers.get(i);
      if (pointer.block != i) {
        text.append(
            ", %s = (char *)%s + %d"
                .formatted(POINTERS.get(i), POINTERS.get(pointer.block), pointer.offset));
      }
    }
    return text
        + "; idx[e] is "
        + PATTERNS.get(pattern)
        + ((seed & 4) == 0 ? "" : "; through the last wrapper, if any")
        + (nullable ? "; unused pointers are NULL" : "");
  }

  private static long size(Dice dice) {
    int roll = dice.below(100);
    return roll < 6
        ? dice.oneOf(EDGES)
        : roll < 20 ? dice.between(-2, 1) : roll < 90 ? dice.between(2, 8) : dice.between(9, 20);
  }

  private static List<Pointer> apart() {
    List<Pointer> pointers = new ArrayList<>();
    for (int i = 0; i < POINTERS.size(); i++) {
      pointers.add(new Pointer(i, 0));
    }
    return pointers;
  }

  /** Only what C allows: the types agree, and restricted pointers keep to themselves. */
  private static List<Pointer> overlapping(Dice dice, Specimen.Types types, long n, long m) {
    List<Pointer> pointers = apart();
    int first = types.restricted() ? 2 : 0;
    for (int i = first + 1; i < pointers.size(); i++) {
      int block = pointers.get(dice.between(first, Math.min(i - 1, 2))).block;
      boolean allowed = i != INDEX_BLOCK || (types.element().equals("int") && dice.percent(30));
      if (allowed && dice.percent(60)) {
        // Ranges that share only their last element find a guard that is off by one.
        long near = dice.oneOf(List.of(0L, n, n, m, 2 * n, n * m)) % 200 + dice.between(-2, 2);
        long elements = dice.percent(25) ? 0 : dice.percent(50) ? near : -near;
        pointers.set(i, new Pointer(block, elements * types.width()));
      }
    }
    if (types.isFloating()) {
      pointers.set(POINTERS.indexOf("bytes"), new Pointer(POINTERS.indexOf("bytes"), 0));
    }
    return pointers;
  }
}
