package heddle.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import heddle.edit.Layout;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.memory.Access;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Base;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds what only the leader of a team may run. Outside its inner loops every lane runs the same
 * code on the same values, which is right as long as just one of them writes what they share.
 */
record Solos(Study study, Stack stack) {
  /** Absent if some write has no statement that can be left to the leader. */
  Optional<List<Grid.Solo>> find() {
    List<Range> lanes = Lists.transform(stack.lanes(), lane -> lane.site().source().range());
    SourceLoop around = Iterables.getLast(stack.loops()).site().source();
    Anchors anchors = new Anchors(study);
    List<Range> statements = new ArrayList<>();
    for (Access write : lanes.isEmpty() ? List.<Access>of() : study.nest().accesses()) {
      if (write.write()
          && around.range().contains(write.offset())
          && lanes.stream().noneMatch(lane -> lane.contains(write.offset()))
          && !isOwn(write.base(), around)) {
        Optional<Range> statement =
            anchors.statementAt(write.offset(), lanes).filter(this::sparesLocals);
        if (statement.isEmpty()) {
          return Optional.empty();
        }
        statements.add(statement.get());
      }
    }
    return Optional.of(
        joined(statements).stream()
            .map(text -> new Grid.Solo(text, SerialCode.resultsOf(study, text)))
            .toList());
  }

  private static boolean isOwn(Base base, SourceLoop around) {
    return base.is(Base.Origin.TEMPORARY)
        || (base instanceof Base.Storage own && around.range().contains(own.variable().offset()));
  }

  /** The other lanes would miss what it wrote to an array or a struct of which each has its own. */
  private boolean sparesLocals(Range statement) {
    Body body = study.subject().body();
    return Stacks.localMemoryOf(study, stack.outer())
        .filter(
            slot ->
                body.slot(slot.id()).variable().stream()
                    .anyMatch(local -> !statement.contains(local.offset())))
        .allMatch(slot -> isUnwritten(slot, statement));
  }

  private boolean isUnwritten(Instruction address, Range statement) {
    Body body = study.subject().body();
    return body.users(address).stream()
        .allMatch(
            use ->
                switch (use.opcode()) {
                  case LOAD -> true;
                  case ADDRESS -> isUnwritten(use, statement);
                  default ->
                      !statement.contains(use.offset())
                          && !(use.opcode() == Opcode.STORE
                              && use.operand(0).equals(new Operand.Result(address.id())));
                });
  }

  private List<Range> joined(List<Range> statements) {
    Layout layout = Layout.of(study.subject().unit().source());
    List<Range> all = new ArrayList<>();
    for (Range next :
        statements.stream().distinct().sorted(Comparator.comparingInt(Range::start)).toList()) {
      boolean adjacent =
          !all.isEmpty()
              && layout.holdsNoCode(new Range(Iterables.getLast(all).end(), next.start()));
      all.add(adjacent ? new Range(all.remove(all.size() - 1).start(), next.end()) : next);
    }
    return all;
  }
}
