package heddle.plan;

import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.ir.Routine;
import heddle.loops.Body;
import heddle.memory.Access;
import heddle.symbolic.Base;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Study;
import java.util.List;
import java.util.function.Predicate;

/** Decides whether one thread of a device can run a statement between kernels, and should. */
record SerialCode(Study study, Profile profile, Predicate<Base> keptOnHost) {

  /** Whether it means the same there, and takes less time than fetching its data would. */
  boolean suits(Range statement) {
    List<Access> accesses =
        study.nest().accesses().stream().filter(each -> statement.contains(each.offset())).toList();
    // A callee with a loop may have kernels of its own.
    boolean callsALoop =
        study.nest().calleeLoops().visits().stream()
            .anyMatch(
                visit ->
                    study
                        .nest()
                        .calleeLoops()
                        .steps()
                        .subList(visit.firstStep(), visit.endStep())
                        .stream()
                        .anyMatch(accesses::contains));
    if (callsALoop
        || !accesses.stream().allMatch(this::canName)
        || resultsOf(study, statement).stream()
            .anyMatch(result -> result.register() || result.opaque())) {
      return false;
    }
    try {
      check(statement, new DeviceCallees(study, profile));
    } catch (Refusal hostOnly) {
      return false;
    }
    return new DeviceCosts(study, profile, study.premises().loopsRun())
        .isShort(statement, accesses);
  }

  /** Refuses what a device can't run, and notes the functions that it calls. */
  void check(Range statement, DeviceCallees callees) throws Refusal {
    Body body = study.subject().body();
    for (Instruction step : body.instructions()) {
      if (statement.contains(step.offset())) {
        DeviceCode.check(step, body, study, profile);
        Routine callee = study.subject().unit().routines().get(step.callee());
        if (callee != null) {
          callees.check(callee);
        }
      }
    }
  }

  private boolean canName(Access access) {
    // Clang 19 mishandles these on a GPU in other forms than its combined directive.
    boolean variable =
        profile.runtime().equals("omp")
            && StandIns.rootOf(access.base())
                .filter(root -> DeviceStacks.hasVariableLength(root.type()))
                .isPresent();
    return !variable && Interludes.hasOwnName(access.base()) && !keptOnHost.test(access.base());
  }

  /** The variables from outside it that a statement assigns. */
  static List<Variable> resultsOf(Study study, Range statement) {
    return new Changes(study, statement)
        .assigned().stream()
            .filter(study.subject().function().locals()::contains)
            .filter(variable -> !statement.contains(variable.offset()))
            .toList();
  }
}
