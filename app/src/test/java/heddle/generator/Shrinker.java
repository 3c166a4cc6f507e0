package heddle.generator;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Drops statements, conditions, terms and wrappers from a function while it keeps its kind of
 * fault. A round tries every single step as one batch, and goes on from the shortest function that
 * still fails.
 */
final class Shrinker {
  private Shrinker() {}

  static Fault shrink(Workshop workshop, Fault fault) throws IOException {
    Specimen specimen = fault.specimen();
    List<Specimen> candidates = new ArrayList<>();
    variants(specimen.body()).forEach(body -> candidates.add(specimen.withBody(body)));
    for (int i = 0; i < specimen.wrappers().size(); i++) {
      List<Wrapper> others = new ArrayList<>(specimen.wrappers());
      others.remove(i);
      candidates.add(specimen.withWrappers(others));
    }
    boolean aboutOutput = !Observation.CLAIMS.contains(fault.kind());
    List<Runner> runners =
        Runner.OF_OUTPUT.stream()
            .filter(
                runner ->
                    aboutOutput
                        && (runner.kind() == fault.kind()
                            || (fault.kind() == Fault.Kind.INTERNAL && runner == Runner.DEVICE)))
            .toList();
    Optional<Fault> smaller =
        Trial.run(workshop, candidates, runners).stream()
            .flatMap(seen -> seen.faults().stream())
            .filter(found -> found.kind() == fault.kind())
            .min(
                Comparator.comparingInt(
                    found -> new Listing(List.of(found.specimen())).plain().length()));
    return smaller.isPresent() ? shrink(workshop, smaller.get()) : fault;
  }

  /** Every list of statements that is one step simpler. */
  static List<List<Statement>> variants(List<Statement> statements) {
    List<List<Statement>> variants = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      for (List<Statement> replacement : replacements(statements.get(i))) {
        List<Statement> variant = new ArrayList<>(statements.subList(0, i));
        variant.addAll(replacement);
        variant.addAll(statements.subList(i + 1, statements.size()));
        variants.add(variant);
      }
    }
    return variants;
  }

  private static List<List<Statement>> replacements(Statement statement) {
    List<List<Statement>> replacements = new ArrayList<>();
    replacements.add(List.of());
    if (statement.kind() == Statement.Kind.BRANCH) {
      replacements.add(statement.body());
    }
    variants(statement.body()).forEach(body -> replacements.add(List.of(statement.withBody(body))));
    for (String opening : Markup.shortenings(String.join("\n", statement.opening()))) {
      replacements.add(List.of(statement.withOpening(opening.lines().toList())));
    }
    return replacements;
  }
}
