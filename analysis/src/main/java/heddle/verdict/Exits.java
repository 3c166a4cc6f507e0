package heddle.verdict;

import com.google.common.collect.ImmutableSet;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Assumptions;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.syntax.Directive;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides which of a loop's exits a scan before it can rule out. */
final class Exits {
  private static final ImmutableSet<String> DECLARING =
      ImmutableSet.of(
          "enum", "typedef", "using", "namespace", "struct", "class", "union", "extern");

  private Exits() {}

  /** Whether each test runs in every iteration, and reads no variable that the loop sets. */
  static boolean canBeTestedFirst(Subject subject, Site site) {
    SourceLoop source = site.source();
    Body body = subject.body();
    if (source.exits().isEmpty()
        || source.header().isEmpty()
        || source.is(SourceLoop.Trait.HAS_OTHER_EXIT)
        || !site.anchored()) {
      return false;
    }
    SourceLoop.Header header = source.header().get();
    Set<Variable> assigned =
        body.assignedIn(site.blocks()).stream()
            .flatMap(register -> body.slot(register).variable().stream())
            .collect(Collectors.toSet());
    String headerText = subject.unit().source().text(header.range());
    for (SourceLoop.ExitTest exit : source.exits()) {
      List<Instruction> code =
          body.instructions(site.blocks())
              .filter(step -> exit.statement().contains(step.offset()))
              .toList();
      boolean fixedInputs =
          exit.mentions().stream()
              .filter(variable -> !variable.equals(header.counter()))
              .noneMatch(
                  variable ->
                      assigned.contains(variable) || source.range().contains(variable.offset()));
      boolean alwaysTested =
          !code.isEmpty()
              && site.blocks().latches().stream()
                  .allMatch(latch -> body.flow().dominates(body.blockOf(code.get(0)), latch));
      boolean onlyTheTest =
          code.stream()
              .allMatch(
                  step -> step.offset() < exit.condition().end() || step.opcode() == Opcode.BRANCH);
      boolean plainText =
          new Conditionals(subject.unit()).isBalanced(exit.statement())
              && subject.unit().syntax().directives().stream()
                  .map(Directive::range)
                  .noneMatch(
                      line -> line.overlaps(exit.condition()) || line.overlaps(header.range()));
      // The test is copied to before the loop, where what the body declares is unknown.
      String above =
          subject.unit().source().text(new Range(header.range().end(), exit.statement().start()));
      boolean sameScope = Collections.disjoint(Conditionals.wordsOf(above), DECLARING);
      if (!sameScope
          || !fixedInputs
          || !alwaysTested
          || !onlyTheTest
          || !plainText
          || headerText.contains("\\")) {
        return false;
      }
    }
    return true;
  }

  /** Refuses a loop that may leave early in a way that its study doesn't rule out. */
  static void check(Study study, Site site) throws Refusal {
    Body body = study.subject().body();
    int test = body.flow().testOf(site.blocks());
    Assumptions assumed = study.assumptions();
    List<Integer> others =
        body.flow().exitsOf(site.blocks()).stream()
            .filter(block -> block != test && !assumed.rulesOutExit(body, site.blocks(), block))
            .toList();
    if (!others.isEmpty()
        || (site.source().is(SourceLoop.Trait.HAS_EXIT) && assumed.untakenExits().isEmpty())) {
      int place = others.isEmpty() ? -1 : body.block(others.get(0)).terminator().offset();
      throw new Refusal(Cause.EARLY_EXIT.at(place));
    }
    List<Access> accesses = study.nest().accesses();
    for (Access read : accesses) {
      if (isInTest(read, assumed)
          && accesses.stream()
              .anyMatch(
                  write ->
                      write.write()
                          && write.base().equals(read.base())
                          && write.mayAlias(read.aliasType()))) {
        throw new Refusal(Cause.EARLY_EXIT.at(read.offset()));
      }
    }
  }

  static boolean isInTest(Access access, Assumptions assumed) {
    return assumed.untakenExits().stream()
        .anyMatch(exit -> exit.statement().contains(access.offset()));
  }
}
