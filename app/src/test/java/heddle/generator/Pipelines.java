package heddle.generator;

import static heddle.generator.Markup.optional;
import static heddle.generator.Markup.read;
import static heddle.generator.Markup.updated;
import static heddle.generator.Markup.within;
import static heddle.generator.Markup.written;
import static heddle.generator.Statement.line;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Chooses neighbouring loops, and perhaps a time loop around them. Most are parallel, so that they
 * share a team of threads or a device's data, and what one writes the next often reads.
 */
final class Pipelines {
  private final Dice dice;
  private final Supplier<Statement> anyNest;
  private final List<String> arrays;
  private final boolean timed;

  Pipelines(Dice dice, Supplier<Statement> anyNest) {
    this.dice = dice;
    this.anyNest = anyNest;
    arrays =
        dice.oneOf(
            List.of(
                List.of("a", "b"),
                List.of("a", "b"),
                List.of("a", "b", "c"),
                List.of("a", "line$", "pool$"),
                List.of("line$", "pool$")));
    timed = dice.percent(60);
  }

  List<Statement> function() {
    dice.note(Shape.SIBLING_LOOPS);
    List<Statement> body = new ArrayList<>();
    for (int left = dice.between(2, 3); left > 0; left--) {
      body.add(dice.percent(10) ? anyNest.get() : stage());
      if (dice.percent(timed ? 25 : 10)) {
        body.add(dice.below(body.size() + 1), between());
      }
    }
    return List.of(
        timed ? dice.as(Shape.TIME_LOOP, around(body)) : Statement.scope("", body),
        line("result = result * 31 + (long)%s + (long)%s;".formatted(read("s"), read("t"))));
  }

  private Statement around(List<Statement> body) {
    String steps =
        dice.percent(15)
            ? dice.as(Shape.LOADED_BOUND, read("idx[3]"))
            : dice.oneOf("2", "3", "k", "MIN(m, 3)");
    String control = "step = 0; step < %s; step++) {".formatted(steps);
    if (dice.percent(70)) {
      return Statement.loop("for (int " + control, body, "}");
    }
    Statement loop = Statement.loop("for (" + control, body, "}");
    return Statement.scope(
        "int step = 0;", dice.percent(25) ? List.of(loop, line("result += step;")) : List.of(loop));
  }

  private Statement between() {
    return line(
        switch (dice.below(7)) {
          case 0 -> written("s") + " = 0;";
          case 1 -> written("t") + " = " + read(element("1")) + ";";
          case 2 -> written(element("0")) + " = " + read(element("n - 1")) + ";";
          case 3 -> updated("t") + " += " + read("s") + ";";
          case 4 -> dice.oneOf("n--;", "k--;", written("idx[3]") + " = 2;");
          default -> updated(element("2")) + " += 1;";
        });
  }

  private Statement stage() {
    String high =
        dice.percent(6)
            ? dice.as(Shape.LOADED_BOUND, read("idx[3]"))
            : dice.percent(80) ? "n" : dice.oneOf("m", "n - 1", "N");
    String control =
        dice.percent(85)
            ? "int i = 0; i < %s; i++"
            : dice.oneOf(
                "int i = 1; i < %s; i++",
                "long i = 1; i <= %s; i++", "int i = %s - 1; i >= 0; i--");
    return Statement.loop("for (" + control.formatted(high) + ") {", work(), "}");
  }

  private List<Statement> work() {
    String to = dice.oneOf(arrays);
    String from = dice.oneOf(arrays.stream().filter(other -> !other.equals(to)).toList());
    String value =
        read(element(from, subscript()))
            + optional(
                dice.oneOf("", "", " + " + read("t"), " - " + read("s"), timed ? " + step" : ""));
    return switch (dice.below(10)) {
      case 0 -> List.of(dice.as(Shape.REDUCTION, line(updated("s") + " += " + value + ";")));
      case 1 -> List.of(inner(updated(element(to, "i")) + " += " + read(element(from, "j")) + ";"));
      case 2 ->
          List.of(
              inner(written(element(to, "i * m + j")) + " = " + read(element(from, "j")) + ";"));
      default ->
          List.of(
              line(
                  written(element(to, dice.percent(85) ? "i" : subscript()))
                      + " = "
                      + value
                      + ";"));
    };
  }

  private Statement inner(String text) {
    return Statement.loop(
        "for (int j = 0; j < %s; j++) {".formatted(dice.oneOf("m", "m", "i")),
        List.of(line(text)),
        "}");
  }

  private String subscript() {
    if (dice.percent(5)) {
      return dice.as(Shape.GATHER, read("idx[i]"));
    }
    return dice.percent(60) ? "i" : dice.oneOf("i + 1", "n - 1 - i", "i + n", "2 * i", "i + k");
  }

  private String element(String subscript) {
    return element(dice.oneOf(arrays), subscript);
  }

  private static String element(String array, String subscript) {
    return array + (array.endsWith("$") ? within("4 * N", subscript) : "[" + subscript + "]");
  }
}
