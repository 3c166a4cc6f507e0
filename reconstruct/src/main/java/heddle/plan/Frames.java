package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.loops.Site;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Statement;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides how a region's guard and directives fit into the text around it. */
public final class Frames {
  private final Conditionals conditionals;

  public Frames(Conditionals conditionals) {
    this.conditionals = conditionals;
  }

  /** Why a study's text can't be written twice, if it can't. */
  Optional<Reason> objectionToCopy(Study study) {
    for (Site site : study.sites()) {
      if (site.source().is(SourceLoop.Trait.HAS_LABEL)) {
        return Optional.of(Cause.UNCOPYABLE.at(-1, "a label"));
      }
      if (site.source().is(SourceLoop.Trait.HAS_STATIC)) {
        return Optional.of(Cause.UNCOPYABLE.at(-1, "a static variable"));
      }
    }
    return conditionals.isBalanced(study.range())
        ? Optional.empty()
        : Optional.of(Cause.UNCOPYABLE.at(-1, "half of an #if"));
  }

  /** A region whose copy is all new text. Its callees need no directive. */
  public Region region(Study study, Guard guard, NewNest nest) throws Refusal {
    return region(
        study,
        guard,
        true,
        List.of(),
        Rewrite.to(nest, List.of(), List.of()),
        List.of(),
        List.of(),
        Residence.NONE,
        List.of());
  }

  /**
   * The same on a device.
   *
   * @param before declarations that its transfers may need
   * @param releases what frees the guard's allocations
   */
  public Region region(
      Study study,
      Guard guard,
      NewNest nest,
      List<Statement> before,
      List<Statement> releases,
      List<Transfer> transfers,
      Shipment shipment)
      throws Refusal {
    return region(
        study,
        guard,
        true,
        List.of(),
        Rewrite.to(nest, before, releases),
        transfers,
        List.of(),
        shipment.residence(),
        shipment.callees());
  }

  /** A region for the host. */
  Region region(
      Study study,
      Guard guard,
      boolean guardCopies,
      List<Kernel> kernels,
      Rewrite rewrite,
      List<Stretch> stretches)
      throws Refusal {
    return region(
        study,
        guard,
        guardCopies,
        kernels,
        rewrite,
        List.of(),
        stretches,
        Residence.NONE,
        calleesOf(study));
  }

  /** The same for a device, which runs only some of the {@code callees}. */
  Region region(
      Study study,
      Guard guard,
      boolean guardCopies,
      List<Kernel> kernels,
      Rewrite rewrite,
      List<Transfer> transfers,
      List<Stretch> stretches,
      Residence residence,
      List<Range> callees)
      throws Refusal {
    Range range = study.range();
    boolean several = study.sites().size() != 1;
    Optional<Reason> objection = objectionToCopy(study);
    boolean copied = guardCopies || !guard.setup().isEmpty() || !rewrite.equals(Rewrite.NONE);
    boolean oneDirective =
        kernels.stream()
            .anyMatch(
                only ->
                    only.range().equals(range)
                        && only.lanes().isEmpty()
                        && only.atomics().isEmpty());
    SourceFunction function = study.subject().function();
    List<Expression> instances = function.identity().test().stream().toList();
    if ((copied || !oneDirective || !instances.isEmpty()) && objection.isPresent()) {
      throw new Refusal(objection.get());
    }
    if (conditionals.definesIn(range)) {
      throw new Refusal(Cause.PREPROCESSOR.at(-1));
    }
    List<Range> relied = new ArrayList<>(calleesOf(study));
    relied.addAll(function.identity().declarations());
    study.identities().witnesses().forEach(caller -> relied.add(caller.range()));
    return new Region(
        range,
        guard.setup(),
        guard.tests(),
        copied,
        study.sites().isEmpty() || study.sites().get(0).source().is(SourceLoop.Trait.IN_BLOCK),
        several,
        kernels,
        rewrite,
        transfers,
        stretches,
        callees,
        conditionals.sameBranches(range, function.range(), relied),
        instances,
        Optional.empty(),
        residence,
        List.of());
  }

  private static List<Range> calleesOf(Study study) {
    return study.nest().callees().stream()
        .flatMap(callee -> callee.source().stream())
        .map(SourceFunction::range)
        .filter(text -> text.start() >= 0)
        .toList();
  }
}
