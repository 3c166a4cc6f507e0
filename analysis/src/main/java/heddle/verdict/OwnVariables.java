package heddle.verdict;

import com.google.common.collect.ImmutableSet;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.syntax.Variable;
import java.util.stream.Stream;

/** The variables of which each iteration of a loop has its own. */
public record OwnVariables(Study study, Site site) {
  /** Threads get smaller stacks than the one that a program starts on. */
  private static final long MAX_BYTES = 1 << 20;

  ImmutableSet<Variable> all() {
    Body body = study.subject().body();
    return body.instructions().stream()
        .filter(
            alloca ->
                alloca.opcode() == Opcode.ALLOCA && body.isUsedOnlyIn(alloca.id(), site.blocks()))
        .flatMap(OwnVariables::variableOf)
        .filter(variable -> site.source().range().contains(variable.offset()))
        .collect(ImmutableSet.toImmutableSet());
  }

  /** Refuses a loop if they, with those of its callees, might not fit a thread's stack. */
  public void checkStack() throws Refusal {
    long bytes =
        Stream.concat(
                all().stream(),
                study.nest().callees().stream()
                    .flatMap(callee -> callee.blocks().get(0).instructions().stream())
                    .flatMap(OwnVariables::variableOf))
            .mapToLong(variable -> variable.type().bytes())
            .sum();
    if (bytes > MAX_BYTES) {
      throw new Refusal(Cause.UNSUPPORTED.at(-1, "more than 1 MiB of stack in each iteration"));
    }
  }

  private static Stream<Variable> variableOf(Instruction instruction) {
    return instruction.detail() instanceof Detail.Slot slot
        ? slot.variable().stream()
        : Stream.of();
  }
}
