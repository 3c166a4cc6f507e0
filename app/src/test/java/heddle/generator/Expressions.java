package heddle.generator;

import static heddle.generator.Markup.optional;
import static heddle.generator.Markup.read;
import static heddle.generator.Markup.whole;
import static heddle.generator.Markup.within;

/** Chooses subscripts, elements, values and conditions. */
final class Expressions {
  private final Dice dice;

  /**
   * The chance of anything but the plainest choice. Tame functions are the ones that get guards.
   */
  private final int wildness;

  /** Whether even its plainest elements often lie behind a struct or a row pointer. */
  private final boolean deep;

  Expressions(Dice dice) {
    this.dice = dice;
    wildness = dice.between(10, 60);
    deep = dice.percent(10);
  }

  /** An lvalue, mostly in {@code a} if it is to be written and mostly elsewhere if not. */
  String element(Place place, boolean written) {
    if (place.walker().isPresent() && dice.percent(50)) {
      return dice.oneOf("*p", "*p", "*p", "p[1]");
    }
    boolean behind = deep && dice.percent(60);
    if (!behind && !dice.percent(wildness / 2)) {
      String array =
          written ? dice.oneOf("a", "a", "a", "a", "c") : dice.oneOf("b", "b", "b", "c", "a");
      return array + "[" + subscript(place, written) + "]";
    }
    String row = shifted(place.outer());
    String column = place.depth() > 1 ? shifted(place.innermost()) : dice.oneOf("0", "3", row);
    return switch (behind ? dice.between(6, 7) : dice.below(9)) {
      case 0, 1 ->
          dice.as(
              Shape.GLOBAL,
              dice.as(
                  Shape.TWO_DIMENSIONAL,
                  "grid$"
                      + (dice.percent(75)
                          ? within("N", row) + within("N", column)
                          : within("N", column) + within("N", row))));
      case 2 -> dice.as(Shape.TWO_DIMENSIONAL, whole("mat", row) + within("N", column));
      case 3 -> dice.as(Shape.GLOBAL, "line$" + within("4 * N", subscript(place, written)));
      case 4, 5 ->
          dice.as(
              Shape.STRUCT, whole("ps", subscript(place, written)) + "." + dice.oneOf("x", "y"));
      case 6 -> dice.as(Shape.STRUCT, "v->data[" + subscript(place, written) + "]");
      case 7 -> dice.as(Shape.ROW_POINTERS, "rows" + within("32", row) + "[" + column + "]");
      default -> dice.as(Shape.BYTES, "bytes[" + subscript(place, written) + "]");
    };
  }

  String subscript(Place place, boolean written) {
    String i = dice.oneOf(place.counters());
    if (!dice.percent(wildness)) {
      return place.depth() > 1 && dice.percent(written ? 80 : 50)
          ? linearized(place)
          : dice.as(Shape.AFFINE, shifted(i));
    }
    String small = dice.oneOf("2", "3", "4", "k");
    return switch (dice.below(14)) {
      case 0, 1 ->
          dice.as(
              written ? Shape.SCATTER : Shape.GATHER,
              read("idx[" + i + "]")
                  + optional(dice.oneOf("", "", " + 1", " + " + place.innermost())));
      case 2 ->
          dice.as(
              Shape.DIVISION, dice.percent(70) ? "(" + shifted(i) + ") / " + small : i + " >> 1");
      case 3 -> dice.as(Shape.REMAINDER, "(" + shifted(i) + ") % " + dice.oneOf(small, "n", "m"));
      case 4 ->
          dice.as(
              Shape.MASK,
              i + dice.oneOf(" & 3", " & 15", " ^ 1", " | 1", " & ~1", " << 1", " & k"));
      case 5 ->
          dice.as(
              Shape.NARROWED_SUBSCRIPT,
              "("
                  + dice.oneOf("unsigned char", "signed char", "unsigned short", "unsigned")
                  + ")("
                  + dice.oneOf(i + " + k", "64 * " + i, i + " - 1")
                  + ")");
      case 6 ->
          dice.as(
              Shape.AFFINE,
              dice.oneOf("n - 1 - " + i, "n - " + i, "-" + i, i + " + n", i + " - k", i + " + k"));
      case 7 -> dice.as(Shape.LINEARIZED, shifted(dice.oneOf("k", "m", i) + " * " + i));
      case 8 ->
          dice.as(
              Shape.AFFINE,
              place.outer() + dice.oneOf(" + ", " - ", " + 2 * ") + place.innermost());
      case 9 ->
          dice.as(
              Shape.CALLEE,
              "cell$(%s, m, %s)"
                  .formatted(place.outer(), place.depth() > 1 ? place.innermost() : "k"));
      case 10 -> dice.oneOf("0", "k", "n", "MAX(" + i + " - 1, 0)", "MIN(" + i + " + 1, n - 1)");
      default -> dice.as(Shape.AFFINE, dice.between(1, 3) + " * " + i + optional(offset()));
    };
  }

  String value(Place place) {
    String value = operand(place);
    for (int more = dice.below(3); more > 0; more--) {
      value +=
          optional(
              dice.oneOf(" + ", " + ", " - ", " * ")
                  + (dice.percent(65)
                      ? operand(place)
                      : dice.oneOf(dice.oneOf(place.counters()), "2", "3")));
    }
    return value;
  }

  String operand(Place place) {
    return switch (dice.percent(wildness / 3 + 3) ? dice.below(6) : -1) {
      case 4, 5 -> dice.as(Shape.GLOBAL_IN_CALLEE, callWithGlobal(place));
      case 0 -> dice.as(Shape.CALLEE, "twice$(" + read(element(place, false)) + ")");
      case 1 ->
          dice.as(
              Shape.CALLEE,
              "get$(%s, %s)".formatted(dice.oneOf("a", "b"), subscript(place, false)));
      case 2 ->
          dice.as(
              Shape.CALLEE,
              "sum$(@p{b + (%s)}, %s)".formatted(subscript(place, false), dice.oneOf("3", "m")));
      case 3 -> "(%s ? %s : 1)".formatted(condition(place), read(element(place, false)));
      default -> read(element(place, false));
    };
  }

  private String callWithGlobal(Place place) {
    return switch (dice.below(5)) {
      case 0 -> "level$()";
      case 1, 2 -> "peek$(" + subscript(place, false) + ")";
      default -> "scaled$(" + read(element(place, false)) + ")";
    };
  }

  String condition(Place place) {
    String i = dice.oneOf(place.counters());
    return switch (dice.below(7)) {
      case 0, 1, 2 ->
          dice.as(
              Shape.COUNTER_CONDITION,
              i
                  + dice.oneOf(
                      " > 0",
                      " < n - 1",
                      " != k",
                      " == k",
                      " < m",
                      " % 2 == 0",
                      " >= 2",
                      " < k",
                      " != " + place.outer() + " + 1")
                  + optional(dice.percent(20) ? dice.oneOf(" && ", " || ") + i + " < 5" : ""));
      case 3 -> dice.as(Shape.INVARIANT_CONDITION, dice.oneOf("k > 0", "k", "m > n", "k == 2"));
      default ->
          dice.as(
              Shape.DATA_CONDITION,
              read(element(place, false)) + dice.oneOf(" > 2", " < 1", " != 0", " == 4"));
    };
  }

  private String linearized(Place place) {
    String row =
        place.depth() == 3
            ? "(i * m + j)"
            : dice.percent(85) ? "i" : "(i" + optional(offset()) + ")";
    String width = place.depth() == 3 ? "n" : dice.oneOf("m", "m", "m", "k", "N", "n", "(m + 1)");
    return dice.as(
        Shape.LINEARIZED,
        dice.percent(90)
            ? row + " * " + width + " + " + shifted(place.innermost())
            : place.innermost() + " * n + " + place.outer());
  }

  private String shifted(String subscript) {
    return dice.percent(wildness) ? subscript + optional(offset()) : subscript;
  }

  private String offset() {
    return dice.oneOf(" + 1", " - 1", " + 1", " - 1", " + 2", " - 3", " + 5");
  }
}
