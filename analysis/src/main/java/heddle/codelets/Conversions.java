package heddle.codelets;

import com.google.common.collect.ImmutableMap;
import heddle.codelets.Codelet.Conversion;
import heddle.syntax.CType;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Parameter;
import heddle.syntax.CodeletText.Word;
import java.util.List;
import java.util.Optional;

/** Decides whether an array can have another type on a device. */
final class Conversions {
  private static final ImmutableMap<String, CType> TYPES =
      ImmutableMap.of(
          "float", new CType.Floating(4),
          "double", new CType.Floating(8),
          "signed char", new CType.Integral(1, 8, true),
          "unsigned char", new CType.Integral(1, 8, false),
          "short", new CType.Integral(2, 16, true),
          "unsigned short", new CType.Integral(2, 16, false),
          "int", new CType.Integral(4, 32, true),
          "unsigned", new CType.Integral(4, 32, false),
          "long long", new CType.Integral(8, 64, true),
          "unsigned long long", new CType.Integral(8, 64, false));

  private Conversions() {}

  /** Absent unless both types are floating, or both are integers. */
  static Optional<Conversion> of(Parameter parameter, String spelling) {
    CType from = parameter.number().filter(TYPES::containsValue).orElse(null);
    return Optional.ofNullable(TYPES.get(spelling))
        .filter(to -> from != null && !to.equals(from))
        .filter(to -> (to instanceof CType.Floating) == (from instanceof CType.Floating))
        .map(to -> new Conversion(spelling, to));
  }

  /** Whether the declaration spells out its subscripts, and the body names only whole elements. */
  static boolean isPossible(Parameter parameter, List<Word> declaration, List<Word> body) {
    int rank = parameter.extents().size();
    if (declaration.stream().filter(word -> word.is("[") || word.is("*")).count() != rank) {
      return false;
    }
    for (int at = 1; at < body.size(); at++) {
      if (!body.get(at).is(parameter.name())) {
        continue;
      }
      int before = at - 1;
      while (body.get(before).is("(")) {
        before--;
      }
      int subscripts = 0;
      for (int next = at + 1; body.get(next).is("["); next = CodeletText.closing(body, next) + 1) {
        subscripts++;
      }
      if (subscripts != rank || body.get(before).text().matches("&|sizeof|_*typeof_*")) {
        return false;
      }
    }
    return true;
  }
}
