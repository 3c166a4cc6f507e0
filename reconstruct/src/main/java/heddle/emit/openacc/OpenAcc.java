package heddle.emit.openacc;

import com.google.common.collect.Lists;
import heddle.emit.Dialect;
import heddle.emit.Pragma;
import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.plan.Stretch;
import heddle.plan.Transfer;
import heddle.plan.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code parallel loop} with data clauses.
 *
 * @param kernels whether to spell the same plan as {@code data}, {@code kernels} and {@code loop
 *     independent}
 */
public record OpenAcc(boolean kernels) implements Dialect {
  @Override
  public List<Pragma> kernel(Kernel kernel, Region region) {
    List<String> data =
        new ArrayList<>(
            data(region).isPresent()
                ? Pragma.clause(
                    "present", "", Lists.transform(kernel.device().data(), Transfer::print))
                : copies(region.transfers()));
    data.addAll(Pragma.clause("deviceptr", "", kernel.device().pointers()));
    List<String> loop =
        new ArrayList<>(
            kernels
                ? levelsOf(kernel).stream().limit(kernel.lanes().isEmpty() ? 0 : 1).toList()
                : levelsOf(kernel));
    loop.addAll(Pragma.loopClauses(kernel));
    return kernels
        ? List.of(new Pragma("acc kernels", data), new Pragma("acc loop independent", loop))
        : List.of(
            new Pragma("acc parallel loop", Stream.concat(loop.stream(), data.stream()).toList()));
  }

  /**
   * GCC's gangs are one warp unless told otherwise, which leaves half of a GPU idle. But it totals
   * quickly only within a warp.
   */
  private static List<String> levelsOf(Kernel kernel) {
    if (kernel.lanes().stream().anyMatch(lane -> !lane.reductions().isEmpty())) {
      return List.of("gang", "worker", "num_workers(8)");
    }
    if (!kernel.lanes().isEmpty()) {
      return List.of("gang", "vector_length(128)");
    }
    return kernel.collapse() > 1 && kernel.reductions().isEmpty()
        ? List.of("gang", "vector", "vector_length(256)")
        : List.of();
  }

  @Override
  public Pragma stretch(Stretch stretch) {
    List<String> clauses = new ArrayList<>(List.of("num_gangs(1)"));
    clauses.addAll(Pragma.clause("present", "", Lists.transform(stretch.data(), Transfer::print)));
    clauses.addAll(Pragma.clause("copy", stretch.results()));
    return new Pragma("acc parallel", clauses);
  }

  @Override
  public Pragma lane(Kernel lane, Kernel around) {
    return new Pragma(
        kernels ? "acc loop independent vector" : "acc loop vector", Pragma.loopClauses(lane));
  }

  /**
   * GCC allocates each launch's arguments on the device. While no other small block lives there,
   * the driver maps a page for them each time, which triples the cost of a launch.
   */
  @Override
  public Optional<Pragma> anchor(String variable) {
    return Optional.of(new Pragma("acc data", Pragma.clause("create", "", List.of(variable))));
  }

  @Override
  public Pragma update(Update update) {
    String way = update.data().direction() == Transfer.Direction.IN ? "device" : "self";
    return new Pragma(
        "acc update", Pragma.clause(way, "", List.of(update.data().print())), update.condition());
  }

  @Override
  public Pragma atomic() {
    return new Pragma("acc atomic update", List.of());
  }

  @Override
  public Optional<Pragma> callee() {
    return Optional.of(new Pragma("acc routine seq", List.of()));
  }

  @Override
  public Optional<Pragma> data(Region region) {
    return region.holdsData() || (kernels && !region.transfers().isEmpty())
        ? Optional.of(new Pragma("acc data", copies(region.transfers())))
        : Optional.empty();
  }

  @Override
  public List<Map.Entry<Integer, Pragma>> declarations(Region region) {
    return Pragma.declarations(region, "acc declare", "copyin");
  }

  private static List<String> copies(List<Transfer> transfers) {
    List<String> clauses = new ArrayList<>();
    for (Transfer.Direction direction : Transfer.Direction.values()) {
      String name =
          switch (direction) {
            case IN -> "copyin";
            case OUT -> "copyout";
            case BOTH -> "copy";
            case NEITHER -> "create";
          };
      clauses.addAll(Pragma.clause(name, "", Pragma.sections(transfers, direction)));
    }
    return clauses;
  }
}
