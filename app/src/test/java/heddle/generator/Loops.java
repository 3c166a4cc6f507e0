package heddle.generator;

import static heddle.generator.Markup.optional;
import static heddle.generator.Markup.read;

import java.util.List;
import java.util.function.Function;

/** Chooses how a loop counts. */
final class Loops {
  private static final List<String> COUNTERS = List.of("i", "j", "l");

  private final Dice dice;
  private final Specimen.Types types;

  Loops(Dice dice, Specimen.Types types) {
    this.dice = dice;
    this.types = types;
  }

  /** A loop around the statements that a function makes for the place inside it. */
  Statement around(Place place, Function<Place, List<Statement>> body) {
    String i = COUNTERS.get(place.depth());
    int roll = dice.below(100);
    if (roll < 5 && place.walker().isEmpty()) {
      return pointerWalk(place, i, body);
    }
    String type = counterType();
    String low = low(place);
    String high = high(place);
    if (roll >= 5 && roll < 12) {
      List<Statement> inside = body.apply(place.inside(i, false));
      String test = "while (%s < %s)".formatted(i, high);
      Statement loop =
          dice.percent(70)
              ? dice.as(
                  Shape.WHILE_LOOP, Statement.loop(test + " {", inside, "  " + i + "++;", "}"))
              : dice.as(
                  Shape.DO_LOOP,
                  Statement.loop("do {", inside, "  " + i + "++;", "} " + test + ";"));
      return Statement.scope("%s %s = %s;".formatted(type, i, low), List.of(loop));
    }
    String control = control(i, low, high);
    List<Statement> inside = body.apply(place.inside(i, true));
    if (dice.percent(88)) {
      return Statement.loop("for (%s %s) {".formatted(type, control), inside, "}");
    }
    Statement loop = Statement.loop("for (%s) {".formatted(control), inside, "}");
    return Statement.scope(
        "%s %s = 0;".formatted(type, i),
        place.depth() == 0 && dice.percent(50)
            ? List.of(loop, dice.as(Shape.LAST_VALUE, Statement.line("result += " + i + ";")))
            : List.of(loop));
  }

  private String control(String i, String low, String high) {
    return switch (dice.below(20)) {
      case 0, 1 ->
          dice.as(
              Shape.STRIDED,
              "%s = %s; %1$s < %s; %1$s += %d".formatted(i, low, high, dice.between(2, 4)));
      case 2 -> dice.as(Shape.STRIDED, "%s = %s; %1$s < %s; %1$s += k".formatted(i, low, high));
      case 3 ->
          dice.as(Shape.DESCENDING, "%s = %s - 1; %1$s >= %s; %1$s--".formatted(i, high, low));
      case 4 ->
          dice.as(
              Shape.DESCENDING,
              "%s = %s; %1$s > %s; %1$s -= %d".formatted(i, high, low, dice.between(1, 3)));
      case 5, 6 -> "%s = %s; %1$s <= %s; ++%1$s".formatted(i, low, high);
      case 7 ->
          dice.oneOf("%s = %s; %1$s != %s; %1$s++", "%s = %s; %1$s + 1 < %s; %1$s++")
              .formatted(i, low, high);
      default -> "%s = %s; %1$s < %s; %1$s++".formatted(i, low, high);
    };
  }

  private String counterType() {
    return switch (dice.below(16)) {
      case 0 ->
          dice.as(
              Shape.NARROW_COUNTER,
              dice.oneOf("unsigned char", "signed char", "short", "unsigned short"));
      case 1 -> dice.as(Shape.UNSIGNED_COUNTER, dice.oneOf("unsigned", "unsigned long"));
      case 2 -> dice.as(Shape.WIDE_COUNTER, "long");
      default ->
          types.size().endsWith("long") ? dice.as(Shape.WIDE_COUNTER, types.size()) : types.size();
    };
  }

  private String low(Place place) {
    int roll = dice.below(100);
    if (place.depth() > 0 && roll < 12) {
      return dice.as(Shape.TRIANGULAR, place.innermost() + optional(dice.oneOf("", " + 1")));
    }
    if (place.depth() > 0 && roll < 16) {
      return dice.as(Shape.MIN_MAX_BOUND, "MAX(0, " + place.innermost() + " - 2)");
    }
    return roll < 78 ? "0" : dice.oneOf("1", "1", "2", "k", "-1");
  }

  private String high(Place place) {
    String size = place.depth() == 1 ? "m" : "n";
    int roll = dice.below(100);
    if (place.depth() > 0 && roll < 12) {
      return dice.as(Shape.TRIANGULAR, dice.oneOf("", "n - ", "2 * ") + place.innermost());
    }
    if (roll >= 12 && roll < 19) {
      String other = place.depth() > 0 ? place.innermost() + " + 3" : dice.oneOf("m", "N", "k");
      return dice.as(
          Shape.MIN_MAX_BOUND, dice.oneOf("MIN", "MIN", "MAX") + "(" + size + ", " + other + ")");
    }
    if (roll >= 19 && roll < 23) {
      String offset = place.depth() > 0 ? place.innermost() + " + 1" : "3";
      return dice.as(Shape.LOADED_BOUND, read(dice.percent(50) ? "v->len" : "idx[" + offset + "]"));
    }
    if (place.depth() > 0) {
      dice.note(Shape.RECTANGULAR);
    }
    return roll < 78
        ? size
        : roll < 84
            ? dice.oneOf("N", "4", "7")
            : size + optional(dice.oneOf(" - 1", " - 2", " + 1", " / 2", " + k"));
  }

  private Statement pointerWalk(Place place, String i, Function<Place, List<Statement>> body) {
    dice.note(Shape.POINTER_WALK);
    String array = dice.oneOf("a", "b");
    String size = place.depth() == 1 ? "m" : "n";
    List<Statement> inside = body.apply(place.inside(i, true).walking("p"));
    String end = "@p{" + array + " + " + size + "}";
    String head =
        switch (dice.below(3)) {
          case 0 -> "for (; p < %s; p++, %s++) {".formatted(end, i);
          case 1 -> "for (; p != %s; p++, %s++) {".formatted(end, i);
          default -> "for (; %s < %s; %1$s++, p = @p{p + 1}) {".formatted(i, size);
        };
    return Statement.scope(
        "T *p = @p{%s + 0}; int %s = 0;".formatted(array, i),
        List.of(Statement.loop(head, inside, "}")));
  }
}
