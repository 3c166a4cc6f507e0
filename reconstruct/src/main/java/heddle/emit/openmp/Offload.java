package heddle.emit.openmp;

import com.google.common.collect.Lists;
import heddle.emit.Dialect;
import heddle.emit.Pragma;
import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.plan.Stretch;
import heddle.plan.Transfer;
import heddle.plan.Update;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code target teams distribute parallel for}, with {@code map} clauses. */
public final class Offload implements Dialect {
  @Override
  public List<Pragma> kernel(Kernel kernel, Region region) {
    if (kernel.level() != Kernel.Level.DEVICE) {
      return new HostThreads().kernel(kernel, region);
    }
    List<String> clauses = new ArrayList<>(List.of("thread_limit(256)"));
    clauses.addAll(Pragma.loopClauses(kernel));
    // A section that doesn't start at its pointer is found on the device only if it is named again.
    clauses.addAll(
        region.holdsData()
            ? Pragma.clause(
                "map", "alloc: ", Lists.transform(kernel.device().data(), Transfer::print))
            : maps(region.transfers()));
    clauses.addAll(Pragma.clause("is_device_ptr", "", kernel.device().pointers()));
    String threads = kernel.lanes().isEmpty() ? " parallel for" : "";
    return List.of(new Pragma("omp target teams distribute" + threads, clauses));
  }

  @Override
  public Pragma lane(Kernel lane, Kernel around) {
    if (around.level() != Kernel.Level.DEVICE) {
      return new HostThreads().lane(lane, around);
    }
    return new Pragma("omp parallel for", Pragma.loopClauses(lane));
  }

  @Override
  public Pragma stretch(Stretch stretch) {
    List<String> clauses =
        new ArrayList<>(
            Pragma.clause("map", "alloc: ", Lists.transform(stretch.data(), Transfer::print)));
    clauses.addAll(
        Pragma.clause("map", "tofrom: ", Lists.transform(stretch.results(), Variable::name)));
    return new Pragma("omp target", clauses);
  }

  @Override
  public Pragma update(Update update) {
    String way = update.data().direction() == Transfer.Direction.IN ? "to" : "from";
    return new Pragma(
        "omp target update",
        Pragma.clause(way, "", List.of(update.data().print())),
        update.condition());
  }

  @Override
  public Pragma atomic() {
    return new Pragma("omp atomic", List.of());
  }

  @Override
  public Optional<Pragma> data(Region region) {
    return region.holdsData()
        ? Optional.of(new Pragma("omp target data", maps(region.transfers())))
        : Optional.empty();
  }

  @Override
  public List<Map.Entry<Integer, Pragma>> declarations(Region region) {
    return Pragma.declarations(region, "omp declare target", "to");
  }

  private static List<String> maps(List<Transfer> transfers) {
    List<String> clauses = new ArrayList<>();
    for (Transfer.Direction direction : Transfer.Direction.values()) {
      String type =
          switch (direction) {
            case IN -> "to: ";
            case OUT -> "from: ";
            case BOTH -> "tofrom: ";
            case NEITHER -> "alloc: ";
          };
      clauses.addAll(Pragma.clause("map", type, Pragma.sections(transfers, direction)));
    }
    return clauses;
  }
}
