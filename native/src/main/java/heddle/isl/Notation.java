package heddle.isl;

import static java.util.stream.Collectors.joining;

import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes values in isl's notation. The variables are {@code v0}, {@code v1} and so on. */
final class Notation {
  private final List<Atom> variables = new ArrayList<>();
  private final List<Atom> parameters;

  Notation(List<Atom> parameters) {
    this.parameters = parameters;
  }

  /** The atom that a variable's name stands for. */
  Atom named(String name) {
    return variables.get(Integer.parseInt(name.substring(1)));
  }

  /** A set or a relation that is made of some pieces. */
  String union(List<String> pieces) {
    return tuple("", parameters) + " -> { " + String.join("; ", pieces) + " }";
  }

  String tuple(String name, List<Atom> atoms) {
    return name + "[" + names(atoms) + "]";
  }

  /** What follows a tuple: that a condition holds for some values of the hidden atoms. */
  String suchThat(List<Atom> hidden, Condition condition) {
    return hidden.isEmpty()
        ? " : " + of(condition)
        : " : exists (" + names(hidden) + " : " + of(condition) + ")";
  }

  private String names(List<Atom> atoms) {
    return atoms.stream().map(this::of).collect(joining(", "));
  }

  private String of(Condition condition) {
    if (condition.isTrue() || condition.isFalse()) {
      return Boolean.toString(condition.isTrue());
    }
    if (condition instanceof Condition.Comparison comparison) {
      return of(comparison.value())
          + switch (comparison.relation()) {
            case AT_LEAST -> " >= 0";
            case EQUAL -> " = 0";
            case UNEQUAL -> " != 0";
          };
    }
    return condition instanceof Condition.Any any
        ? any.parts().stream().map(this::of).collect(joining(" or ", "(", ")"))
        : condition.conjuncts().stream().map(this::of).collect(joining(" and ", "(", ")"));
  }

  String of(Poly value) {
    StringJoiner sum = new StringJoiner(" + ").setEmptyValue("0");
    value.terms().forEach((term, factor) -> sum.add(of(factor, term)));
    return sum.toString();
  }

  private String of(BigInteger factor, Monomial term) {
    return factor + term.factors().stream().map(atom -> " * " + of(atom)).collect(joining());
  }

  private String of(Atom atom) {
    if (atom instanceof Atom.Operation operation) {
      String left = of(operation.left());
      String right = of(operation.right());
      return switch (operation.operator()) {
        case MIN -> "min(" + left + ", " + right + ")";
        case MAX -> "max(" + left + ", " + right + ")";
        case FLOOR -> "floor((" + left + ") / " + right + ")";
        case DIVIDE, REMAINDER, SHIFT -> throw new IllegalArgumentException("not affine: " + atom);
      };
    }
    if (!variables.contains(atom)) {
      variables.add(atom);
    }
    return "v" + variables.indexOf(atom);
  }
}
