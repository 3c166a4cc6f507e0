package heddle.generator;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import heddle.generator.Vocabulary.Word;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An external function through which a {@code static} one is called, so that Heddle can see all its
 * callers. It passes on some arguments, and replaces others.
 *
 * @param before marked C for the lines before the call
 * @param arguments what it passes in the place of some parameters
 * @param after marked C for the lines after the call
 * @param indirect whether it calls through a pointer that other files can reach too
 */
record Wrapper(
    List<String> before, Map<String, String> arguments, List<String> after, boolean indirect) {
  /** A wrapper has these whether or not the function does. */
  static final Set<String> PARAMETERS = Set.of("n", "m", "k", "a", "b", "c");

  private static final List<String> POINTERS = List.of("a", "b", "c");

  /** None for most functions. The first is often too kind, and a second may undo what it shows. */
  static List<Wrapper> assorted(Dice dice, Specimen.Types types) {
    if (!dice.percent(25)) {
      return List.of();
    }
    dice.note(Shape.KNOWN_CALLERS);
    Wrapper first = generate(dice, types);
    return switch (dice.below(8)) {
      case 0, 1, 2 -> List.of(first, generate(dice, types));
      case 3 -> List.of(first, new Wrapper(List.of(), Map.of(), List.of(), true));
      default -> List.of(first);
    };
  }

  private static Wrapper generate(Dice dice, Specimen.Types types) {
    List<String> before = new ArrayList<>();
    List<String> after = new ArrayList<>();
    Map<String, String> arguments = new LinkedHashMap<>();
    if (dice.percent(20)) {
      before.add("if (%s) return 0;".formatted(dice.oneOf("n < 1", "m < 2", "k < m", "n > 8")));
    }
    if (dice.percent(20)) {
      arguments.put("n", dice.oneOf("6", "N", "n & 7", "m"));
    }
    if (dice.percent(30)) {
      arguments.put(dice.oneOf("m", "k"), dice.oneOf("0", "1", "4", "n", "m", "m + 1"));
    }
    for (String pointer : POINTERS) {
      int place = POINTERS.indexOf(pointer);
      int roll = dice.below(types.restricted() ? 6 : 11);
      if (roll < 4) {
        String block = pointer + "_block";
        declareBlock(block, Vocabulary.GLOBAL_OBJECTS + place, roll > 0, before, after);
        arguments.put(pointer, block + dice.oneOf("", "", " + 4"));
      } else if (roll == 6 || roll == 7) {
        arguments.put(pointer, dice.oneOf("line$", "pool$") + dice.oneOf("", "", " + 4", " + 24"));
      } else if (roll > 7 && place > 0) {
        String other = POINTERS.get(dice.below(place));
        String same = arguments.getOrDefault(other, other);
        arguments.put(
            pointer, roll < 10 ? same : "@p{" + same + dice.oneOf(" + 1", " + n", " + 8") + "}");
      }
    }
    return new Wrapper(before, arguments, after, false);
  }

  private static void declareBlock(
      String name, int object, boolean onHeap, List<String> before, List<String> after) {
    String size = "4 * N * sizeof(T)";
    before.add(
        Markup.either(
            onHeap ? "T *%s = malloc(%s);".formatted(name, size) : "T %s[4 * N];".formatted(name),
            "T *%s = trace_object(%d);".formatted(name, object)));
    before.add("fill_object(%s, %d, %s);".formatted(name, object, size));
    after.add("result = result * 31 + hash_object(%s, %s);".formatted(name, size));
    if (onHeap) {
      after.add(Markup.either("free(" + name + ");", ""));
    }
  }

  /** All its own text, in which to look for the names that it needs. */
  String text() {
    return String.join(" ", Iterables.concat(before, arguments.values(), after));
  }

  /** Its lines, as a function that has some parameters and calls one that has others. */
  List<String> definition(String name, List<Word> own, List<Word> callees) {
    List<String> lines = new ArrayList<>();
    if (indirect) {
      lines.add("unsigned long (*hook$)(%s) = f$;".formatted(Vocabulary.declare(callees)));
    }
    lines.add("unsigned long %s(%s) {".formatted(name, Vocabulary.declare(own)));
    before.forEach(line -> lines.add("  " + line));
    lines.add(
        callees.stream()
            .map(word -> arguments.getOrDefault(word.name(), word.name()))
            .collect(
                joining(", ", "  unsigned long result = " + (indirect ? "hook$(" : "f$("), ");")));
    after.forEach(line -> lines.add("  " + line));
    lines.addAll(List.of("  return result;", "}"));
    return lines;
  }
}
