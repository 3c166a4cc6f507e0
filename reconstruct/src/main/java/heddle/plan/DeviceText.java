package heddle.plan;

import static java.util.stream.Collectors.joining;

import heddle.diagnostic.Refusal;
import heddle.edit.Code;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.NaturalLoop;
import heddle.memory.Access;
import heddle.symbolic.Base;
import heddle.syntax.Range;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which of a loop's code is left in its kernel. The guard's assumptions take out exits and cold
 * branches, a total's place gives way to a variable, and a new header takes the place of the old.
 */
final class DeviceText {
  private final Study study;
  private final Candidate kernel;
  private final Body body;
  private final List<Range> cold;
  private final List<Range> removed = new ArrayList<>();
  private final boolean increments;

  DeviceText(Study study, Candidate kernel) throws Refusal {
    this.study = study;
    this.kernel = kernel;
    this.body = study.subject().body();
    List<Range> dead =
        study.assumptions().coldPathsUntaken().isTrue()
            ? List.of()
            : kernel.site().source().arms().stream().filter(this::isSwitchedOff).toList();
    study.assumptions().untakenExits().forEach(exit -> removed.add(exit.statement()));
    this.cold =
        dead.stream()
            .filter(arm -> dead.stream().filter(other -> other.contains(arm)).count() == 1)
            .filter(arm -> removed.stream().noneMatch(arm::overlaps))
            .toList();
    removed.addAll(cold);
    for (Remedies.Accumulator total : kernel.proof().remedies().accumulators()) {
      removed.addAll(new Spellings(study).targetsOf(total));
    }
    this.increments =
        kernel.normalization().filter(found -> found.element().isEmpty()).isPresent()
            && body.instructions(kernel.site().blocks())
                .filter(store -> store.opcode() == Opcode.STORE && !isInBody(store.offset()))
                .flatMap(store -> Changes.variableOf(store, body).stream())
                .anyMatch(variable -> !kernel.proof().sharing().counters().containsKey(variable));
  }

  /** One with no code at all is left alone, as another build may give it some. */
  private boolean isSwitchedOff(Range arm) {
    List<Instruction> code =
        body.instructions().stream().filter(step -> arm.contains(step.offset())).toList();
    return !code.isEmpty()
        && code.stream().noneMatch(step -> study.nest().reached().contains(body.blockOf(step)));
  }

  Candidate kernel() {
    return kernel;
  }

  /** Empties the branches that the guard has switched off, and leaves no local unused by that. */
  void dropColdBranches(Rewrite.Draft copy) {
    for (Range arm : cold) {
      String uses =
          body.instructions().stream()
              .filter(step -> arm.contains(step.offset()))
              .flatMap(step -> Changes.variablesNamedBy(step, study).stream())
              .filter(
                  local ->
                      kernel.proof().sharing().privates().contains(local)
                          || (kernel.site().source().range().contains(local.offset())
                              && isInBody(local.offset())))
              .filter(local -> !arm.contains(local.offset()))
              .map(local -> Statement.use(local.name()).lines("").get(0) + " ")
              .distinct()
              .collect(joining());
      copy.replace(arm, "{ " + uses + "/* the guard has switched this off */ }");
    }
  }

  /** Whether the old increment does more than count, and so stays. */
  boolean increments() {
    return increments;
  }

  private boolean isInBody(int offset) {
    return kernel.normalization().map(found -> found.body().contains(offset)).orElse(true);
  }

  private boolean keepsHeader() {
    return increments || kernel.normalization().orElseThrow().testHasEffects();
  }

  boolean keeps(int offset) {
    return kernel.site().source().range().contains(offset)
        && removed.stream().noneMatch(range -> range.contains(offset));
  }

  /** Whether the text at an offset stays where it is, so that other text can take its place. */
  boolean mayReplace(int offset) {
    return isInBody(offset);
  }

  /** The instructions that the device runs. */
  Stream<Instruction> instructions() {
    NaturalLoop loop = kernel.site().blocks();
    if (kernel.normalization().isEmpty()) {
      return body.instructions().stream()
          .filter(
              step -> step.offset() < 0 ? loop.contains(body.blockOf(step)) : keeps(step.offset()));
    }
    int test = body.flow().testOf(loop);
    return body.instructions(loop)
        .filter(step -> step.offset() < 0 || keeps(step.offset()))
        .filter(
            step ->
                isInBody(step.offset())
                    || (kernel.normalization().get().element().isPresent()
                        ? body.blockOf(step) != test && !loop.latches().contains(body.blockOf(step))
                        : keepsHeader()));
  }

  /** Whether the device makes an access. */
  boolean runs(Access access) {
    if (!keeps(access.offset()) || kernel.accumulates(access)) {
      return false;
    }
    return isInBody(access.offset())
        || (access.loops().contains(kernel.loop().id())
            && (kernel.normalization().orElseThrow().element().isPresent() || keepsHeader()));
  }

  /** Whether the kernel goes to a base, or so much as names its variable. */
  boolean touches(Base base) {
    return study.nest().accesses().stream().anyMatch(each -> each.base().equals(base) && runs(each))
        || (!(base instanceof Base.Loaded)
            && StandIns.rootOf(base)
                .filter(kernel.site().source().mentions()::contains)
                .isPresent());
  }

  /** How often the device's code loads, or stores, a variable. */
  long uses(Variable variable, Opcode how) {
    return instructions()
        .filter(use -> use.opcode() == how)
        .filter(use -> Changes.variableOf(use, body).equals(Optional.of(variable)))
        .count();
  }

  /** Whether the device's text may name a variable, if only in code that is never run. */
  boolean names(Variable variable) {
    return keepsHeader()
        || uses(variable, Opcode.STORE) > 0
        || wordsOfBody().contains(variable.name());
  }

  /** Whether an iterator is only dereferenced, so that a pointer of its name means the same. */
  boolean takesIteratorForPointer(Variable iterator) {
    Code code = new Code(study.subject().unit().source(), kernel.site().source().range());
    List<Integer> uses =
        instructions()
            .filter(use -> Changes.variableOf(use, body).equals(Optional.of(iterator)))
            .map(Instruction::offset)
            .distinct()
            .toList();
    return !keepsHeader()
        && uses.stream().allMatch(use -> isDereference(code, use, iterator.name()))
        && uses.size() == Collections.frequency(wordsOfBody(), iterator.name());
  }

  private List<String> wordsOfBody() {
    return new Code(study.subject().unit().source(), kernel.normalization().orElseThrow().body())
        .words();
  }

  /** An inlined operator is placed at its token, and a subscript at its operand. */
  private static boolean isDereference(Code code, int offset, String name) {
    if (code.at(offset) == '*') {
      return code.operandAt(code.next(offset + 1), name)
          .filter(operand -> "+-.".indexOf(code.at(operand.end())) < 0)
          .isPresent();
    }
    return code.operandAt(offset, name + "[").isPresent()
        || code.operandAt(offset, name + "->").isPresent();
  }
}
