package heddle.emit.openmp;

import heddle.emit.Dialect;
import heddle.emit.Pragma;
import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.plan.Stretch;
import heddle.syntax.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code parallel for}, or {@code parallel} around several {@code for}. */
public final class HostThreads implements Dialect {
  @Override
  public List<Pragma> kernel(Kernel kernel, Region region) {
    List<String> clauses = new ArrayList<>(Pragma.loopClauses(kernel));
    clauses.addAll(Pragma.clause("lastprivate", kernel.lastValues()));
    kernel
        .linears()
        .forEach((each, step) -> clauses.add("linear(" + each.name() + " : " + step + ")"));
    if (kernel.uneven()) {
      // Dealing out short runs evens a triangle, and unlike `dynamic` keeps the order of one
      // thread.
      clauses.add("schedule(static, 8)");
    }
    if (region.team().isPresent()) {
      // Only a stated schedule gives a thread the same iterations of each loop.
      if (!kernel.uneven()) {
        clauses.add("schedule(static)");
      }
      if (region.team().get().unawaited().contains(kernel.range())) {
        clauses.add("nowait");
      }
      return List.of(new Pragma("omp for", clauses));
    }
    String name =
        switch (kernel.level()) {
          case THREADS -> "omp parallel for";
          case LANES -> "omp simd";
          case DEVICE -> throw new IllegalArgumentException("threads have no device");
        };
    return List.of(new Pragma(name, clauses, conditionOf(region)));
  }

  private static List<Expression> conditionOf(Region region) {
    return region.copied() ? List.of() : region.guard();
  }

  @Override
  public Pragma lane(Kernel lane, Kernel around) {
    return new Pragma("omp simd", Pragma.loopClauses(lane));
  }

  @Override
  public Pragma stretch(Stretch stretch) {
    return new Pragma("omp single", List.of());
  }

  @Override
  public Pragma atomic() {
    return new Pragma("omp atomic", List.of());
  }

  @Override
  public Optional<Pragma> data(Region region) {
    return region
        .team()
        .map(
            team ->
                new Pragma(
                    "omp parallel",
                    Pragma.clause("private", team.privates()),
                    conditionOf(region)));
  }
}
