package heddle.generator;

import heddle.api.Target;
import java.util.List;
import java.util.function.Predicate;

/** What a run saw, counted in functions. */
record Tally(List<Observation> observations) {
  private static final String ROW = "%-20s %9s %8s %8s %7s%n";

  List<Fault> faults() {
    return observations.stream().flatMap(seen -> seen.faults().stream()).toList();
  }

  long count(Predicate<Observation> test) {
    return observations.stream().filter(test).count();
  }

  Tally of(Shape shape) {
    return new Tally(
        observations.stream().filter(seen -> seen.specimen().shapes().contains(shape)).toList());
  }

  Tally of(Form form) {
    return new Tally(observations.stream().filter(seen -> seen.has(form)).toList());
  }

  String table() {
    StringBuilder text =
        new StringBuilder(ROW.formatted("shape", "functions", "threads", "device", "faulty"));
    for (Shape shape : Shape.values()) {
      text.append(of(shape).row(shape.label()));
    }
    for (Form form : Form.values()) {
      text.append(of(form).row(form.label()));
    }
    text.append(row("all"));
    text.append(
        "%n%d calls were free of undefined behaviour; %d functions had none.%n"
            .formatted(
                observations.stream().mapToLong(Observation::calls).sum(),
                count(seen -> seen.calls() == 0)));
    return text
        + "Functions whose trace tested a verdict: %d, a guard: %d, bounds: %d, a witness: %d.%n"
            .formatted(
                Observation.CLAIMS.stream()
                    .map(claim -> count(seen -> seen.tested(claim)))
                    .toArray());
  }

  private String row(String label) {
    return ROW.formatted(
        label,
        observations.size(),
        count(seen -> seen.wasParallel(Target.OPENMP)),
        count(seen -> seen.wasParallel(Target.OPENMP_GPU)),
        count(seen -> !seen.faults().isEmpty()));
  }
}
