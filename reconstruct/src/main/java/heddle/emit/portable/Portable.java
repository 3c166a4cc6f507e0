package heddle.emit.portable;

import com.google.common.primitives.Longs;
import heddle.emit.Dialect;
import heddle.emit.Pragma;
import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.plan.Stretch;
import heddle.plan.Transfer;
import heddle.plan.Update;
import heddle.syntax.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The dialects with inclusive sections, whose readers find reductions and callees themselves.
 *
 * @param pgi whether to write PGI's and not {@code api}
 */
public record Portable(boolean pgi) implements Dialect {
  /** They have no atomics and no run-time library, and data doesn't stay put across a call. */
  @Override
  public boolean canSpell(Region region) {
    return region.residence().updates().stream()
            .allMatch(update -> pgi || update.condition().isEmpty())
        && region.kernels().stream()
            .allMatch(kernel -> kernel.atomics().isEmpty() && kernel.device().pointers().isEmpty());
  }

  @Override
  public List<Pragma> kernel(Kernel kernel, Region region) {
    return List.of(
        compute(region.holdsData() ? List.of() : copies(region.transfers())),
        loop(
            kernel.lanes().isEmpty() ? List.of("parallel", "vector") : List.of("parallel"),
            kernel));
  }

  @Override
  public Pragma lane(Kernel lane, Kernel around) {
    return loop(List.of("vector"), lane);
  }

  private Pragma loop(List<String> levels, Kernel kernel) {
    List<String> clauses = new ArrayList<>(levels);
    if (pgi) {
      clauses.add("independent");
    }
    clauses.addAll(Pragma.clause("private", kernel.privates()));
    return new Pragma(pgi ? "acc for" : "api", clauses);
  }

  @Override
  public Pragma stretch(Stretch stretch) {
    return compute(Pragma.clause("copy", stretch.results()));
  }

  private Pragma compute(List<String> clauses) {
    return new Pragma(pgi ? "acc region" : "api compute", clauses);
  }

  @Override
  public Pragma update(Update update) {
    String way = update.data().direction() == Transfer.Direction.IN ? "device" : "host";
    return new Pragma(
        pgi ? "acc update" : "api update",
        Pragma.clause(way, "", List.of(print(update.data()))),
        update.condition());
  }

  @Override
  public Pragma atomic() {
    throw new IllegalArgumentException("the dialect has no atomics");
  }

  @Override
  public Optional<Pragma> data(Region region) {
    return region.holdsData()
        ? Optional.of(new Pragma(pgi ? "acc data region" : "api data", copies(region.transfers())))
        : Optional.empty();
  }

  private static List<String> copies(List<Transfer> transfers) {
    List<String> clauses = new ArrayList<>();
    for (Transfer.Direction direction : Transfer.Direction.values()) {
      String name =
          switch (direction) {
            case IN -> "copyin";
            case OUT -> "copyout";
            case BOTH -> "copy";
            case NEITHER -> "local";
          };
      clauses.addAll(
          Pragma.clause(
              name,
              "",
              transfers.stream()
                  .filter(each -> each.direction() == direction)
                  .map(Portable::print)
                  .toList()));
    }
    return clauses;
  }

  private static String print(Transfer transfer) {
    return transfer.name()
        + transfer
            .section()
            .map(part -> "[" + part.start().printBound() + ":" + lastOf(part).printBound() + "]")
            .orElse("");
  }

  /** {@code start + length - 1}, with its literals added up. */
  private static Expression lastOf(Transfer.Section section) {
    List<Expression> terms = new ArrayList<>();
    long constant = -1;
    for (Expression part : List.of(section.start(), section.length())) {
      Long whole = Longs.tryParse(part.print());
      if (whole != null) {
        constant += whole;
      } else if (part instanceof Expression.Binary sum
          && List.of("+", "-").contains(sum.operator())
          && Longs.tryParse(sum.right().print()) != null) {
        constant += (sum.operator().equals("+") ? 1 : -1) * Long.parseLong(sum.right().print());
        terms.add(sum.left());
      } else {
        terms.add(part);
      }
    }
    if (terms.isEmpty() || constant == 0) {
      return terms.isEmpty() ? Expression.of(constant) : Expression.join("+", terms);
    }
    return new Expression.Binary(
        Expression.join("+", terms), constant > 0 ? "+" : "-", Expression.of(Math.abs(constant)));
  }
}
