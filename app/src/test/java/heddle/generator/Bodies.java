package heddle.generator;

import static heddle.generator.Markup.either;
import static heddle.generator.Markup.optional;
import static heddle.generator.Markup.read;
import static heddle.generator.Markup.span;
import static heddle.generator.Markup.updated;
import static heddle.generator.Markup.within;
import static heddle.generator.Markup.written;
import static heddle.generator.Statement.line;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Chooses the nests of a function and the statements in them. */
final class Bodies {
  private final Dice dice;
  private final Loops loops;
  private final Expressions expressions;

  /** The locals whose values after the loops are part of the result. */
  private final Set<String> live = new LinkedHashSet<>();

  Bodies(Dice dice, Specimen.Types types) {
    this.dice = dice;
    loops = new Loops(dice, types);
    expressions = new Expressions(dice);
  }

  List<Statement> function(boolean pipeline) {
    List<Statement> body =
        new ArrayList<>(
            pipeline ? new Pipelines(dice, () -> nest(Place.TOP, 1)).function() : nests());
    for (String local : live) {
      body.add(line("result = result * 31 + (long)" + read(local) + ";"));
    }
    return body;
  }

  private List<Statement> nests() {
    int depth = dice.oneOf(List.of(1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3));
    if (depth == 1) {
      dice.note(Shape.SINGLE_LOOP);
    }
    List<Statement> body = new ArrayList<>(List.of(nest(Place.TOP, depth)));
    if (dice.percent(12)) {
      if (dice.percent(30)) {
        // A device that keeps data between the loops must see this.
        body.add(line(updated(dice.oneOf("factor$", "b[1]", "line$[2]")) + " += 1;"));
      }
      body.add(dice.as(Shape.SIBLING_LOOPS, nest(Place.TOP, 1)));
      if (dice.percent(40)) {
        dice.note(Shape.TIME_LOOP);
        return List.of(Statement.loop("for (int step = 0; step < 2; step++) {", body, "}"));
      }
    }
    return body;
  }

  private Statement nest(Place place, int depth) {
    return loops.around(
        place, inside -> depth == 1 ? statements(inside) : levels(inside, depth - 1));
  }

  private List<Statement> levels(Place place, int depth) {
    List<Statement> body = new ArrayList<>();
    int roll = dice.below(100);
    if (roll < 12) {
      dice.note(Shape.REDUCTION);
      body.add(line(written("t") + " = 0;"));
      body.add(
          loops.around(
              place,
              inside -> List.of(line(updated("t") + " += " + expressions.value(inside) + ";"))));
      body.add(store(place, read("t")));
      return body;
    }
    if (roll < 25) {
      body.addAll(statement(place));
    }
    Statement inner = nest(place, depth);
    body.add(
        dice.percent(8) ? Statement.branch(expressions.condition(place), List.of(inner)) : inner);
    if (roll > 92) {
      body.add(dice.as(Shape.SIBLING_LOOPS, nest(place, 1)));
    }
    return body;
  }

  private List<Statement> statements(Place place) {
    List<Statement> body = new ArrayList<>(statement(place));
    while (body.size() < 4 && dice.percent(25)) {
      body.addAll(statement(place));
    }
    return body;
  }

  private List<Statement> statement(Place place) {
    return switch (dice.below(38)) {
      case 0, 1, 2, 3 -> List.of(Statement.branch(expressions.condition(place), statement(place)));
      case 4 ->
          List.of(
              line(
                  "if (%s) %s else %s"
                      .formatted(
                          expressions.condition(place),
                          assignment(place, "1"),
                          assignment(place, expressions.value(place)))));
      case 5 ->
          List.of(
              dice.as(
                  Shape.JUMP,
                  line(
                      "if (%s) %s;"
                          .formatted(
                              expressions.condition(place),
                              place.mayContinue() && dice.percent(75) ? "continue" : "break"))),
              store(place, expressions.value(place)));
      case 6, 7 -> temporary(place);
      case 8, 9, 10 -> List.of(dice.as(Shape.REDUCTION, reduction(place)));
      case 11, 12 -> List.of(dice.as(Shape.MEMORY_REDUCTION, memoryReduction(place)));
      case 13 -> List.of(flag(place));
      case 19, 20 -> dice.as(Shape.ARG_MAX, argMax(place));
      case 21, 22 -> List.of(dice.as(Shape.OCCASIONAL_VALUE, occasionalValue(place)));
      case 23 -> List.of(dice.as(Shape.BLOCK_COPY, blockCopy(place)));
      case 14 -> secondCounter(place);
      case 15 ->
          dice.as(
              Shape.CARRIED_SCALAR,
              List.of(
                  store(place, read("s")),
                  line(
                      dice.oneOf(written("s") + " = ", updated("s") + " += ")
                          + expressions.operand(place)
                          + ";")));
      case 16, 17 -> dice.as(Shape.SCRATCH_ARRAY, scratch(place));
      case 18 ->
          List.of(
              dice.as(
                  Shape.CALLEE,
                  line(
                      "put$(a, %s, %s);"
                          .formatted(
                              expressions.subscript(place, true), expressions.value(place)))));
      default -> List.of(store(place, expressions.value(place)));
    };
  }

  private Statement store(Place place, String value) {
    return line(assignment(place, value));
  }

  private String assignment(Place place, String value) {
    String element = expressions.element(place, true);
    return (dice.percent(75) ? written(element) + " = " : updated(element) + " += ") + value + ";";
  }

  private List<Statement> temporary(Place place) {
    dice.note(Shape.TEMPORARY);
    if (dice.percent(45)) {
      live.add(dice.as(Shape.LAST_VALUE, "t"));
    }
    Statement set = line(written("t") + " = " + expressions.value(place) + ";");
    return List.of(
        dice.percent(15) ? Statement.branch(expressions.condition(place), List.of(set)) : set,
        store(place, read("t") + " + 1"));
  }

  private Statement reduction(Place place) {
    String x = expressions.operand(place);
    return switch (dice.below(9)) {
      case 0 -> line("%s *= %s > 6 ? -2 : 1;".formatted(updated(alive("s")), x));
      case 1 ->
          line(
              "%s %s= (int)%s;"
                  .formatted(updated(alive("bits")), dice.oneOf("&", "|", "^", "+"), x));
      case 2 ->
          line(
              "%s = %s %s %s > 7;"
                  .formatted(written(alive("flag")), read("flag"), dice.oneOf("&", "|", "^"), x));
      case 3 -> line(extremum(alive("best"), x));
      case 4 ->
          line(
              "%s = %s(%s, %s);"
                  .formatted(written(alive("best")), dice.oneOf("MIN", "MAX"), read("best"), x));
      case 5 ->
          line(
              "%s = %s %s %s;"
                  .formatted(written(alive("s")), x, dice.oneOf("+", "+", "-"), read("s")));
      case 6 ->
          dice.as(
              Shape.DATA_CONDITION,
              line(
                  "%s = %s %s %s > 7;"
                      .formatted(written(alive("flag")), read("flag"), dice.oneOf("&&", "||"), x)));
      default ->
          line(
              "%s %s= %s;"
                  .formatted(
                      updated(alive("s")), dice.oneOf("+", "+", "-"), expressions.value(place)));
    };
  }

  private Statement memoryReduction(Place place) {
    String x = expressions.operand(place);
    String i = place.innermost();
    String target =
        switch (dice.below(7)) {
          case 0 -> dice.as(Shape.GLOBAL, "total$");
          case 1 -> dice.as(Shape.STRUCT, "v->sum");
          case 2 -> dice.as(Shape.SCATTER, "a[" + read("idx[" + i + "]") + "]");
          case 3 ->
              dice.as(
                  Shape.SCATTER,
                  "line$" + within("4 * N", "(int)" + read("b[" + i + "]") + " & 7"));
          default -> dice.oneOf("*a", "a[k]", "c[1]", "a[" + i + " % 3]");
        };
    return switch (dice.below(8)) {
      case 0 -> line(extremum(target, x));
      case 1 -> line("(" + updated(target) + ")++;");
      case 2 -> line("%s *= %s > 6 ? -2 : 1;".formatted(updated(target), x));
      case 3 ->
          dice.as(Shape.CALLEE, line("add$(@p{a + %s}, %s);".formatted(dice.oneOf("0", i), x)));
      default -> line("%s %s= %s;".formatted(updated(target), dice.oneOf("+", "+", "-"), x));
    };
  }

  private String extremum(String target, String x) {
    dice.note(Shape.DATA_CONDITION);
    return "if (%s %s %s) %s = %1$s;"
        .formatted(x, dice.oneOf("<", ">", ">="), read(target), written(target));
  }

  private Statement flag(Place place) {
    return dice.as(
        Shape.FLAG,
        line("if (%s) %s = 1;".formatted(expressions.condition(place), written(alive("flag")))));
  }

  /** Small values tie often, so the order of the iterations shows. */
  private List<Statement> argMax(Place place) {
    dice.note(Shape.DATA_CONDITION);
    String i = place.innermost();
    String beats = dice.oneOf(" < ", " > ", " >= ", " <= ");
    if (dice.percent(12)) {
      String leader = read("b[" + read("top") + "]");
      return List.of(
          line(
              "if (%s%s%s) %s = %s;"
                  .formatted(read("b[" + i + "]"), beats, leader, written(alive("top")), i)));
    }
    List<Statement> body = new ArrayList<>();
    String x = expressions.operand(place);
    if (dice.percent(30)) {
      body.add(line(written("t") + " = " + x + ";"));
      x = read("t");
    }
    List<Statement> updates = new ArrayList<>();
    updates.add(
        line(
            written(alive("where"))
                + " = "
                + dice.oneOf(i, i, i, place.outer() + " * m + " + i)
                + ";"));
    if (dice.percent(25)) {
      updates.add(
          line(
              written(alive("seen"))
                  + " = "
                  + dice.oneOf(place.outer(), expressions.operand(place))
                  + ";"));
    }
    String kept = dice.percent(92) ? x : x + " + 1";
    updates.add(dice.below(2), line(written(alive("best")) + " = " + kept + ";"));
    String test = dice.percent(75) ? x + beats + read("best") : read("best") + beats + x;
    String also = dice.percent(15) ? optional("(" + expressions.condition(place) + ") && ") : "";
    body.add(Statement.branch(also + test, updates));
    return body;
  }

  /** A value that only some iterations set, and that the loop never reads. */
  private Statement occasionalValue(Place place) {
    Statement set =
        line(
            dice.percent(50)
                ? written(alive("where")) + " = " + place.innermost() + ";"
                : written(alive("seen")) + " = " + expressions.value(place) + ";");
    return Statement.branch(
        expressions.condition(place),
        dice.percent(30) ? List.of(set, store(place, expressions.value(place))) : List.of(set));
  }

  private Statement blockCopy(Place place) {
    String width = dice.oneOf("m", "m", "m", "4", "k");
    String row =
        " + " + place.innermost() + " * " + (dice.percent(75) ? width : dice.oneOf("k", "3", "N"));
    String to = span(dice.oneOf("a", "a", "a", "c") + row);
    String from = span(dice.oneOf("b" + row, "b" + row, "b", "a" + row + " + " + width));
    String bytes = width + " * sizeof(T)";
    return line(
        switch (dice.below(5)) {
          case 0, 1 -> "%s(%s, 0, %s);".formatted(either("memset", "trace_set"), to, bytes);
          case 2 -> "%s(%s, %s, %s);".formatted(either("memmove", "trace_move"), to, from, bytes);
          default -> "%s(%s, %s, %s);".formatted(either("memcpy", "trace_copy"), to, from, bytes);
        });
  }

  /** The counter itself is untraced: the output may compute it, and needs no clause for that. */
  private List<Statement> secondCounter(Place place) {
    dice.note(Shape.SECOND_COUNTER);
    if (dice.percent(50)) {
      live.add("w");
    }
    Statement use = line(written("a[w]") + " = " + expressions.value(place) + ";");
    Statement step =
        line(dice.oneOf("w++;", "w += 2;", "w += k;", "w--;", "w += " + place.innermost() + ";"));
    return dice.percent(70) ? List.of(use, step) : List.of(step, use);
  }

  /** Some fill less of the array than they read, or fill it only at times. */
  private List<Statement> scratch(Place place) {
    boolean own = dice.percent(25);
    String array = own ? "own" : dice.oneOf("tmp", "tmp", "tmp", "line$", "c");
    String length = dice.oneOf("4", "4", "MIN(m, 8)");
    String cell = array + within("8", "e");
    Statement fill =
        Statement.loop(
            "for (int e = %s; e < %s; e++) {".formatted(dice.percent(85) ? "0" : "1", length),
            List.of(line(written(cell) + " = " + expressions.operand(place) + " + e;")),
            "}");
    Statement use =
        Statement.loop(
            "for (int e = 0; e < %s; e++) {".formatted(dice.percent(85) ? length : "5"),
            List.of(line(updated("t") + " += " + read(cell) + ";")),
            "}");
    List<Statement> body =
        List.of(
            dice.percent(12) ? Statement.branch(expressions.condition(place), List.of(fill)) : fill,
            line(written("t") + " = 0;"),
            use,
            store(place, read("t")));
    if (array.equals("tmp") && dice.percent(30)) {
      live.add("tmp[1]");
    }
    String clearing = either("", " trace_access(own, sizeof own, WRITES, \"own\");");
    return own ? List.of(Statement.scope("T own[8] = {0};" + clearing, body)) : body;
  }

  private String alive(String local) {
    live.add(local);
    return local;
  }
}
