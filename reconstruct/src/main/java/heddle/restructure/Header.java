package heddle.restructure;

import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import java.util.List;

/** The header of a new loop, whose counter goes from {@code first} to {@code last}, up or down. */
record Header(String name, Poly first, Poly last, int step, Vocabulary words) {
  private static final int ONE_LINE = 88;

  /** Declares the counter, with room for jamming. */
  static Header of(String name, Poly first, Poly last, int step, Vocabulary words) {
    Header header = new Header(name, inward(first), inward(last), step, words);
    words.declare(
        name,
        step > 0 ? header.first : header.last,
        step > 0 ? header.last : header.first,
        Level.JAM * Math.abs(step));
    return header;
  }

  /** Turns {@code min(a, b) - c} into {@code min(a - c, b - c)}, in which much may cancel. */
  private static Poly inward(Poly value) {
    for (Atom atom : value.factors()) {
      Poly sign = value.coefficientOf(atom).orElse(Poly.ZERO);
      if (atom instanceof Atom.Operation extreme
          && List.of(Atom.Operator.MIN, Atom.Operator.MAX).contains(extreme.operator())
          && sign.times(sign).equals(Poly.ONE)) {
        Poly a = inward(value.replace(atom, extreme.left()));
        Poly b = inward(value.replace(atom, extreme.right()));
        return (extreme.operator() == Atom.Operator.MIN) == sign.equals(Poly.ONE)
            ? Arithmetic.min(a, b)
            : Arithmetic.max(a, b);
      }
    }
    return value;
  }

  Poly counter() {
    return Poly.of(new Atom.Local(name));
  }

  Statement.Declaration declaration() {
    return new Statement.Declaration("int", name, words.spell(first));
  }

  /** That a value has not passed the last. */
  Expression reaches(Poly value) {
    boolean strict = step > 0 && !last.isConstant() && last.constant().signum() < 0;
    return new Expression.Binary(
        words.spell(value),
        step < 0 ? ">=" : strict ? "<" : "<=",
        words.spell(last.plus(strict ? 1 : 0)));
  }

  Statement around(List<Statement> body) {
    return loop("int " + name + " = " + words.spell(first).print(), 1, body);
  }

  /** A loop that goes on from where the counter is, while some more iterations are left. */
  Statement resuming(int together, List<Statement> body) {
    return loop("", together, body);
  }

  private Statement loop(String start, int together, List<Statement> body) {
    int stride = step * together;
    String test = reaches(counter().plus(stride - step)).print();
    String next =
        Math.abs(stride) == 1
            ? name + (stride > 0 ? "++" : "--")
            : name + (stride > 0 ? " += " : " -= ") + Math.abs(stride);
    String gap = start.length() + test.length() > ONE_LINE ? ";\n     " : "; ";
    return new Statement.Control("for (" + start + gap + test + "; " + next + ")", body);
  }
}
