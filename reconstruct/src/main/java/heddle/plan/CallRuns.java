package heddle.plan;

import heddle.ir.Instruction;
import heddle.loops.Assumptions;
import heddle.syntax.SourceStatement;
import heddle.verdict.Study;
import heddle.verdict.Subject;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Groups calls that follow each other into regions, which keep their callees' data on a device. A
 * region starts and ends with a call that leads to kernels, and takes in as many as it can.
 */
final class CallRuns {
  /** Each further call plans all those before it again. */
  private static final int MAX_CALLS = 16;

  private final Planner planner;
  private final Subject subject;
  private final DeviceRegions device;
  private final Residency residency;

  CallRuns(Planner planner, Subject subject, DeviceRegions device, Residency residency) {
    this.planner = planner;
    this.subject = subject;
    this.device = device;
    this.residency = residency;
  }

  /** Plans the statements that no region holds yet. */
  void plan() {
    // Nothing shows which statements use a value that has no spelling.
    if (subject.function().folded().stream().noneMatch(use -> use.spelling().isEmpty())) {
      subject.function().callRuns().stream()
          .filter(run -> !planner.encloses(run.get(0).range()))
          .forEach(this::plan);
    }
  }

  private void plan(List<SourceStatement> run) {
    int[] calls = IntStream.range(0, run.size()).filter(i -> launches(run.get(i))).toArray();
    for (int first = 0, last; first < calls.length; first = last + 1) {
      last = first;
      while (last + 1 < Math.min(calls.length, first + MAX_CALLS)
          && offload(run.subList(calls[first], calls[last + 1] + 1), false).isPresent()) {
        last++;
      }
      if (last > first) {
        offload(run.subList(calls[first], calls[last] + 1), true).ifPresent(planner::take);
      }
    }
  }

  private boolean launches(SourceStatement statement) {
    return subject.body().instructions().stream()
        .filter(step -> statement.range().contains(step.offset()))
        .map(Instruction::callee)
        .anyMatch(residency::mayLaunch);
  }

  private Optional<Region> offload(List<SourceStatement> statements, boolean weighed) {
    if (statements.stream()
        .anyMatch(each -> subject.unit().syntax().hints().spares(each.range()))) {
      return Optional.empty();
    }
    return planner.tryQuietly(
        statements.get(0).range(),
        () ->
            device.plan(
                Study.ofStatements(subject, statements, Assumptions.NONE.withHostCode()),
                List.of(),
                weighed));
  }
}
