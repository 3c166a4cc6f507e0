package heddle.codelets;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import heddle.directives.Hmpp.Value;
import heddle.syntax.CType;
import heddle.syntax.CodeletText.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Reads the C in a condition or a size. */
final class Clauses {
  private static final ImmutableSet<String> COMPARISONS = ImmutableSet.of("==", "!=", "<=", ">=");

  private Clauses() {}

  /** Whether it assigns or calls, which a plain build never would. */
  static boolean mayHaveEffect(Value value) {
    String before = "(";
    for (String token : value.tokens()) {
      boolean calls =
          token.equals("(")
              && Character.isJavaIdentifierStart(before.charAt(0))
              && !before.equals("sizeof");
      if (calls
          || token.equals("++")
          || token.equals("--")
          || (token.endsWith("=") && !COMPARISONS.contains(token))) {
        return true;
      }
      before = token;
    }
    return false;
  }

  /** The integer parameters that a condition holds to one value. */
  static ImmutableMap<String, Integer> fixedBy(Value condition, List<Parameter> parameters) {
    Map<String, Integer> values = new TreeMap<>();
    addFixed(condition.tokens(), values);
    values
        .keySet()
        .retainAll(
            parameters.stream()
                .filter(each -> !each.isArray())
                .filter(each -> each.number().filter(CType.Integral.class::isInstance).isPresent())
                .map(Parameter::name)
                .toList());
    return ImmutableMap.copyOf(values);
  }

  private static void addFixed(List<String> test, Map<String, Integer> values) {
    List<String> bare = bare(test);
    if (List.of("||", "?", ",").stream().anyMatch(looser -> split(bare, looser).size() > 1)) {
      return;
    }
    List<List<String>> conjuncts = split(bare, "&&");
    if (conjuncts.size() > 1) {
      conjuncts.forEach(each -> addFixed(each, values));
      return;
    }
    List<List<String>> sides = split(bare, "==").stream().map(Clauses::bare).toList();
    if (sides.size() == 2 && sides.stream().allMatch(side -> side.size() == 1)) {
      for (int side = 0; side < 2; side++) {
        String digits = sides.get(side).get(0);
        Integer number = Ints.tryParse(digits);
        if (number != null && number.toString().equals(digits)) {
          values.put(sides.get(1 - side).get(0), number);
        }
      }
    }
  }

  /** Without the parentheses around all of it. */
  private static List<String> bare(List<String> tokens) {
    return tokens.size() > 2 && outermost(tokens).findAny().isEmpty() && tokens.get(0).equals("(")
        ? bare(tokens.subList(1, tokens.size() - 1))
        : tokens;
  }

  /** The places, after the first, of the tokens that no bracket encloses. */
  private static IntStream outermost(List<String> tokens) {
    IntStream.Builder places = IntStream.builder();
    for (int at = 1, depth = 0; at < tokens.size(); at++) {
      String before = tokens.get(at - 1);
      depth += "([".contains(before) ? 1 : ")]".contains(before) ? -1 : 0;
      if (depth == 0) {
        places.add(at);
      }
    }
    return places.build();
  }

  private static List<List<String>> split(List<String> tokens, String operator) {
    List<List<String>> parts = new ArrayList<>();
    int start = 0;
    for (int at : outermost(tokens).filter(own -> tokens.get(own).equals(operator)).toArray()) {
      parts.add(tokens.subList(start, at));
      start = at + 1;
    }
    parts.add(tokens.subList(start, tokens.size()));
    return parts;
  }
}
