package heddle.generator;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** One generated function, the wrappers that hide it if any, and the calls to try on it. */
record Specimen(
    int origin,
    Types types,
    List<Statement> body,
    List<Wrapper> wrappers,
    Set<Shape> shapes,
    List<Call> calls) {
  /** How many functions in a row have the same options, and so can be annotated as one file. */
  static final int BATCH_SIZE = 100;

  /** The cost model is off, or has its thresholds among the sizes that calls have. */
  private static final List<Integer> MIN_WORK = List.of(0, 8, 400);

  /** The C types of the function's elements and sizes, and whether two pointers are restricted. */
  record Types(String element, String size, boolean restricted) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\b(?:[TS]\\b|R )");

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
      return PLACEHOLDER
          .matcher(text)
          .replaceAll(
              match ->
                  switch (match.group()) {
                    case "T" -> element;
                    case "S" -> size;
                    default -> restricted ? "restrict " : "";
                  })
          .replace("$", Integer.toString(number));
    }
  }

  static Specimen generate(long seed, int number) {
    Dice dice = new Dice(seed, number);
    boolean weighed = minWorkOf(number) > 0;
    Types types =
        new Types(
            weighed && dice.percent(30)
                ? "double"
                : dice.oneOf("int", "int", "int", "double", "double", "long", "unsigned", "short"),
            dice.percent(75) ? "int" : dice.oneOf("long", "unsigned", "unsigned long"),
            dice.percent(12) && dice.as(Shape.RESTRICT, true));
    if (types.size().startsWith("unsigned")) {
      dice.note(Shape.UNSIGNED_COUNTER);
    }
    // Only with the cost model on do loops share a team.
    List<Statement> body = new Bodies(dice, types).function(number % 10 < (weighed ? 4 : 1));
    List<Wrapper> wrappers = Wrapper.assorted(dice, types);
    return new Specimen(number, types, body, wrappers, dice.shapes(), Call.assorted(dice, types));
  }

  private static int minWorkOf(int number) {
    return MIN_WORK.get(number / BATCH_SIZE % MIN_WORK.size());
  }

  int minWork() {
    return minWorkOf(origin);
  }

  Specimen withBody(List<Statement> other) {
    return new Specimen(origin, types, other, wrappers, shapes, calls);
  }

  Specimen withWrappers(List<Wrapper> others) {
    return new Specimen(origin, types, body, others, shapes, calls);
  }
}
