package heddle.restructuring;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The body of a function with a random nest, for the parameters that {@code nests.c} passes.
 *
 * <p>All data is positive, so unless the nest subtracts, reordered sums differ only by rounding.
 */
final class RandomNest {
  private static final List<String> COUNTERS = List.of("i", "j", "k", "l");
  private static final int MAX_STATEMENTS = 6;

  private final SplittableRandom random;
  private final boolean subtracts;
  private final boolean flat;
  private final boolean countersOutside;
  private final boolean rowPointers;
  private final List<String> around = new ArrayList<>();
  private int statements;

  RandomNest(long seed, int number, boolean subtracts) {
    this.random = new SplittableRandom(new SplittableRandom(seed).nextLong() + number);
    this.subtracts = subtracts;
    this.flat = percent(35);
    this.countersOutside = percent(30);
    this.rowPointers = !flat && percent(40);
  }

  String body() {
    String pointers =
        flat
            ? "real *a = pa, *b = pb, *c = pc;"
            : rowPointers
                ? "real **a = rows, **b = rows + W, **c = rows + 2 * W;"
                : "real (*a)[W] = (real (*)[W])pa, (*b)[W] = (real (*)[W])pb, (*c)[W] = (real (*)[W])pc;";
    String nests = percent(25) ? product() : loop(2);
    return String.join(
        "\n",
        pointers,
        "real s = 0.5, t = 0.25;" + (countersOutside ? " int i, j, k, l;" : ""),
        nests + (percent(25) ? loop(1) : ""),
        percent(15) ? "return s + t;" : "return s;");
  }

  private boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String counter() {
    return around.get(percent(50) ? around.size() - 1 : random.nextInt(around.size()));
  }

  /** Opens a loop whose counter stays from 0 to the larger size. */
  private String header() {
    String name = COUNTERS.get(around.size());
    String outer = around.isEmpty() || percent(65) ? "" : counter();
    boolean below = !outer.isEmpty() && percent(50);
    String low = outer.isEmpty() || below ? oneOf("0", "0", "1") : outer + oneOf("", " + 1");
    String high = below ? outer + oneOf("", " + 1") : oneOf("n", "n", "m", "m - 1", "SIZE");
    around.add(name);
    String type = countersOutside ? "" : percent(85) ? "int " : "long ";
    if (percent(12)) {
      return "for (%s%s = %s - 1; %2$s >= %s; %2$s--)".formatted(type, name, high, low);
    }
    String next = percent(6) ? " += 2" : "++";
    return "for (%s%s = %s; %2$s < %s; %2$s%s)".formatted(type, name, low, high, next);
  }

  private String close(String header, String body) {
    around.remove(around.size() - 1);
    return header + " {\n" + body.indent(2) + "}\n";
  }

  private String loop(int leastDepth) {
    String header = header();
    StringBuilder body = new StringBuilder();
    int parts = 1 + (percent(45) ? 1 : 0) + (percent(15) ? 1 : 0);
    int forced = leastDepth > 1 ? random.nextInt(parts) : -1;
    for (int part = 0; part < parts; part++) {
      boolean deeper = around.size() < 3 ? percent(35) : around.size() == 3 && percent(5);
      if (part == forced || (deeper && statements < MAX_STATEMENTS)) {
        body.append(percent(25) ? acrossALoop() : loop(1));
      } else {
        body.append(statement());
      }
    }
    return close(header, body.toString());
  }

  /** A value, a pointer or a row that an iteration passes into a loop or out of one. */
  private String acrossALoop() {
    String outer = counter();
    String own = "v" + statements++;
    switch (random.nextInt(4)) {
      case 0 -> {
        String total = percent(50) ? "t" : own;
        String start = (total.equals("t") ? "" : "real ") + total + " = " + value() + ";\n";
        String header = header();
        String sum = close(header, total + " += " + term() + ";\n");
        return start + sum + cell() + " = " + total + " * 0.125;\n";
      }
      case 1 -> {
        String start = "real " + own + " = " + oneOf(value(), "y[" + outer + "]") + ";\n";
        String header = header();
        return start + close(header, cell() + " = " + own + " * " + value() + ";\n");
      }
      case 2 -> {
        String row = flat ? "b + " + outer + " * ld" : "b[" + outer + "]";
        String header = header();
        String use = own + "[" + index() + "] = " + value() + ";\n";
        return "real *" + own + " = " + row + ";\n" + close(header, use);
      }
      default -> {
        String name = COUNTERS.get(around.size());
        String header =
            "for (%s%s = 0; %2$s < m; %2$s++)".formatted(countersOutside ? "" : "int ", name);
        around.add(name);
        String fill = close(header, "scratch[" + name + "] = " + value() + ";\n");
        around.add(name);
        return fill + close(header, cell() + " = scratch[m - 1 - " + name + "] * 0.5;\n");
      }
    }
  }

  private String product() {
    String first = header();
    String second = header();
    String third = header();
    int shift = random.nextInt(3);
    String i = around.get(shift);
    String j = around.get((shift + 1) % 3);
    String k = around.get((shift + 2) % 3);
    String total = at("c", i, j);
    String sign = subtracts && percent(30) ? "-" : "+";
    String terms = factors(i, j, k) + (percent(20) ? " + " + factors(i, j, k) : "");
    String statement =
        percent(25)
            ? total + " = " + total + " " + sign + " " + terms
            : total + " " + sign + "= " + terms;
    String inner = close(third, statement + ";\n");
    String middle =
        close(second, (percent(40) ? statement() : "") + inner + (percent(20) ? statement() : ""));
    return close(first, middle);
  }

  private String factors(String i, String j, String k) {
    String x = oneOf("", "", "0.5f * ") + at(oneOf("a", "a", "a", "b", "c"), i, k);
    String y = at(oneOf("b", "b", "b", "a", "c"), k, j);
    return percent(70) ? x + " * " + y : y + " * (" + x + ")";
  }

  private String at(String array, String row, String column) {
    return percent(70) || array.equals("c")
        ? element(array, row, column)
        : element(array, column, row);
  }

  private String element(String array, String row, String column) {
    return flat
        ? array + "[(" + row + ") * ld + " + column + "]"
        : array + "[" + row + "][" + column + "]";
  }

  private String statement() {
    statements++;
    String target = cell();
    return switch (random.nextInt(16)) {
      case 0, 1, 2, 3 -> target + (subtracts && percent(30) ? " -= " : " += ") + term() + ";\n";
      case 4 -> "t = " + value() + ";\n" + target + " = t * t + " + value() + ";\n";
      case 5 ->
          "if ("
              + counter()
              + oneOf(" < ", " == ", " != ")
              + index()
              + ") "
              + target
              + " = "
              + value()
              + ";\n";
      case 6 -> "if (" + cell() + " > 1e30) " + target + " = " + value() + ";\n";
      case 7 ->
          percent(40)
              ? "s = s * 0.5 + " + value() + ";\n"
              : "damp(&" + target + ", " + value() + ");\n";
      case 8 ->
          "for (int w = 0; w < at[" + counter() + "] % 3; w++) " + target + " += x[w] * 0.25;\n";
      default -> target + " = " + value() + " + " + value() + ";\n";
    };
  }

  private String term() {
    return percent(50) ? cell() + " * " + cell() : value();
  }

  private String value() {
    return percent(10) ? "0.001f * " + counter() : oneOf("0.25f", "0.125f") + " * " + cell();
  }

  private String cell() {
    if (around.size() == 1 ? percent(50) : percent(15)) {
      return oneOf("x", "y") + "[" + index() + "]";
    }
    String array = oneOf("a", "a", "b", "c");
    if (around.size() > 1 && percent(55)) {
      List<String> last = around.subList(around.size() - 2, around.size());
      return at(array, last.get(0) + offset(), last.get(1) + offset());
    }
    return element(array, index(), index());
  }

  private String offset() {
    return oneOf("", " + 1", " + 1", " + 2");
  }

  private String index() {
    return switch (random.nextInt(24)) {
      case 0 -> "3";
      case 1 -> counter() + " + " + counter();
      case 2 -> "40 - " + counter();
      case 3 -> "at[" + counter() + "]";
      case 4 -> counter() + " / 2";
      default -> counter() + offset();
    };
  }
}
