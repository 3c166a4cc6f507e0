package heddle.plan;

import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the arrays that nothing but a region's device code ever touches: a local array, or a block
 * from {@code malloc} that the rest of the function only tests and frees.
 */
final class Temporaries {
  private final Study study;
  private final Body body;
  private final List<Range> deviceCode;

  Temporaries(Study study, List<Range> deviceCode) {
    this.study = study;
    this.body = study.subject().body();
    this.deviceCode = deviceCode;
  }

  /** Whether the region may start again while such an array still holds what it left. */
  boolean outliveTheRegion() {
    return body.flow().parentOf(study.sites().get(0).blocks()).isPresent()
        || body.instructions().stream().anyMatch(call -> call.callee().contains("setjmp"));
  }

  boolean include(Base base) {
    Variable variable =
        StandIns.rootOf(base)
            .filter(
                root -> Interludes.hasOwnName(base) && root.storage() == Variable.Storage.AUTOMATIC)
            .orElse(null);
    Optional<Instruction> slot =
        body.instructions().stream()
            .filter(
                each ->
                    each.detail() instanceof Detail.Slot own
                        && own.variable().equals(Optional.ofNullable(variable)))
            .findFirst();
    if (variable == null || slot.isEmpty() || keepsAPointer()) {
      return false;
    }
    List<Instruction> outside =
        body.users(slot.get()).stream()
            .filter(use -> deviceCode.stream().noneMatch(text -> text.contains(use.offset())))
            .toList();
    boolean unused =
        base instanceof Base.Storage
            ? outside.isEmpty() && base.shape().array()
            : body.isRegister(slot.get().id())
                && outside.stream().allMatch(use -> allocates(use) || onlyTestsOrFrees(use));
    // The declaration names it too, and its initializer has the same place.
    long uses = outside.stream().filter(use -> use.offset() != variable.offset()).count();
    return unused && !isNamedElsewhere(variable, 1 + uses);
  }

  /** Whether an address may leave the region in a variable. */
  private boolean keepsAPointer() {
    return new Changes(study, study.range())
        .assigned().stream()
            .filter(study.subject().function().locals()::contains)
            .anyMatch(
                each ->
                    each.type() instanceof CType.Pointer && !study.range().contains(each.offset()));
  }

  private boolean allocates(Instruction store) {
    return store.opcode() == Opcode.STORE
        && body.definition(store.operand(0))
            .filter(call -> call.callee().equals("malloc") && body.users(call).size() == 1)
            .isPresent()
        && !study.subject().unit().routines().containsKey("malloc");
  }

  private boolean onlyTestsOrFrees(Instruction load) {
    return load.opcode() == Opcode.LOAD
        && body.users(load).stream()
            .allMatch(use -> use.opcode() == Opcode.ICMP || use.callee().equals("free"));
  }

  /**
   * Another build may read it in a branch that this one skips, or through a macro that is empty.
   */
  private boolean isNamedElsewhere(Variable variable, long known) {
    Range function = study.subject().function().range();
    List<String> words =
        new ArrayList<>(study.wordsIn(new Range(function.start(), study.range().start())));
    words.addAll(study.wordsIn(new Range(study.range().end(), function.end())));
    long named =
        IntStream.range(1, words.size())
            .filter(i -> words.get(i).equals(variable.name()) && !words.get(i - 1).equals("sizeof"))
            .count();
    return named != known
        || study.subject().unit().syntax().directives().stream()
            .anyMatch(line -> study.wordsIn(line.range()).contains(variable.name()))
        || study.subject().unit().syntax().skipped().stream()
            .anyMatch(text -> study.wordsIn(text).contains(variable.name()));
  }
}
