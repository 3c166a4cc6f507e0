package heddle.generator;

import java.util.List;
import java.util.Set;

/** One generated function, and the calls to try on it. */
record Specimen(
    int origin, Types types, List<Statement> body, Set<Shape> shapes, List<Call> calls) {
  /** The C types of the function's elements and sizes, and whether two pointers are restricted. */
  record Types(String element, String size, boolean restricted) {
    int width() {
      return switch (element) {
        case "short" -> 2;
        case "int", "unsigned" -> 4;
        default -> 8;
      };
    }

    boolean isFloating() {
      return element.equals("double");
    }

    /** Replaces the placeholders of the {@link Vocabulary}. */
    String spell(String text, int number) {
      return text.replaceAll("\\bT\\b", element)
          .replaceAll("\\bS\\b", size)
          .replaceAll("\\bR ", restricted ? "restrict " : "")
          .replace("$", Integer.toString(number));
    }
  }

  static Specimen generate(long seed, int number) {
    Dice dice = new Dice(seed, number);
    Types types =
        new Types(
            dice.oneOf("int", "int", "int", "double", "double", "long", "unsigned", "short"),
            dice.percent(75) ? "int" : dice.oneOf("long", "unsigned", "unsigned long"),
            dice.percent(12) && dice.as(Shape.RESTRICT, true));
    if (types.size().startsWith("unsigned")) {
      dice.note(Shape.UNSIGNED_COUNTER);
    }
    List<Statement> body = new Bodies(dice, types).function();
    return new Specimen(number, types, body, dice.shapes(), Call.assorted(dice, types));
  }

  Specimen withBody(List<Statement> other) {
    return new Specimen(origin, types, other, shapes, calls);
  }
}
