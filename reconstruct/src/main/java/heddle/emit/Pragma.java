package heddle.emit;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import heddle.directives.Conditionals;
import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.plan.Transfer;
import heddle.scalars.Reduction;
import heddle.syntax.Expression;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A directive.
 *
 * @param name such as {@code omp parallel for}
 * @param condition the tests of its {@code if} clause; none if it has none
 */
public record Pragma(String name, List<String> clauses, List<Expression> condition) {
  public Pragma(String name, List<String> clauses) {
    this(name, clauses, List.of());
  }

  /** {@code name(prefix a, b)}, or nothing if there are no items. */
  public static List<String> clause(String name, String prefix, List<String> items) {
    return items.isEmpty()
        ? List.of()
        : List.of(name + "(" + prefix + String.join(", ", items) + ")");
  }

  public static List<String> clause(String name, List<Variable> variables) {
    return clause(name, "", Lists.transform(variables, Variable::name));
  }

  /** The clauses that OpenMP and OpenACC spell alike. */
  public static List<String> loopClauses(Kernel kernel) {
    List<String> clauses = new ArrayList<>();
    if (kernel.collapse() > 1) {
      clauses.add("collapse(" + kernel.collapse() + ")");
    }
    clauses.addAll(clause("private", kernel.privates()));
    clauses.addAll(clause("firstprivate", kernel.firstValues()));
    if (kernel.inBlocks()) {
      clauses.add("schedule(static)");
    }
    for (Reduction.Operator operator : Reduction.Operator.values()) {
      List<String> names =
          kernel.reductions().stream()
              .filter(reduction -> reduction.operator() == operator)
              .map(reduction -> reduction.variable().name())
              .toList();
      clauses.addAll(clause("reduction", operator.spelling() + " : ", names));
    }
    return clauses;
  }

  /** The sections of the transfers that go one way. */
  public static List<String> sections(List<Transfer> transfers, Transfer.Direction direction) {
    return transfers.stream()
        .filter(each -> each.direction() == direction)
        .map(Transfer::print)
        .toList();
  }

  /** A directive for each global constant that a region's callees name, by where it goes. */
  public static List<Map.Entry<Integer, Pragma>> declarations(
      Region region, String name, String clause) {
    return region.kernels().stream()
        .flatMap(kernel -> kernel.device().constants().stream())
        .map(
            each ->
                Map.entry(
                    each.offset(), new Pragma(name, clause(clause, "", List.of(each.name())))))
        .toList();
  }

  /** Its own words, as against the user's names in it. */
  Stream<String> words() {
    Stream<String> keywords =
        clauses.stream()
            .flatMap(
                clause -> {
                  List<String> words = Conditionals.wordsOf(clause);
                  boolean modified = clause.startsWith("map(") || clause.startsWith("reduction(m");
                  return words.stream().limit(modified ? 2 : 1);
                });
    return Stream.concat(Conditionals.wordsOf(name).stream().skip(1), keywords);
  }

  /** The text, continued over as many lines as a width needs. */
  public String print(int width) {
    List<String> words = new ArrayList<>(List.of("#pragma " + name));
    for (String clause : clauses) {
      // A long list of sections may break after any of them.
      words.addAll(
          clause.length() > width - Wrapping.CONTINUATION.length()
              ? Splitter.on('\n').splitToList(clause.replace("], ", "],\n"))
              : List.of(clause));
    }
    words.addAll(Wrapping.conjunction("if (", condition, ")"));
    return String.join(" \\\n" + Wrapping.CONTINUATION, Wrapping.fill(words, width));
  }
}
