package heddle.driver;

import heddle.api.LoopResult;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.edit.Stripped;
import heddle.emit.Pragma;
import heddle.memory.Footprint;
import heddle.plan.Kernel;
import heddle.plan.NewNest;
import heddle.plan.Region;
import heddle.plan.Transfer;
import heddle.scalars.Pick;
import heddle.scalars.Reduction;
import heddle.scalars.Sharing;
import heddle.symbolic.Base;
import heddle.symbolic.Speller;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceText;
import heddle.syntax.Variable;
import heddle.verdict.Finding;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import heddle.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes outcomes in the API's terms, at their places in the input as it was given. */
final class LoopResults {
  private final SourceText input;
  private final Stripped stripped;
  private final List<Region> regions;
  private final boolean device;

  LoopResults(SourceText input, Stripped stripped, List<Region> regions, boolean device) {
    this.device = device;
    this.input = input;
    this.stripped = stripped;
    this.regions = regions;
  }

  LoopResult of(Outcome outcome) {
    Range range = outcome.loop().range();
    LoopResult.Action action = actionOn(outcome.loop());
    Optional<Reason> reason =
        outcome
            .finding()
            .flatMap(Finding::reason)
            .or(() -> outcome.left().filter(left -> action == LoopResult.Action.LEFT))
            .map(why -> reworded(why, outcome));
    List<String> notes = new ArrayList<>();
    List<String> conditions = new ArrayList<>();
    List<String> clauses = new ArrayList<>();
    LoopResult.Verdict verdict = LoopResult.Verdict.UNKNOWN;
    Verdict found = outcome.finding().map(Finding::verdict).orElse(null);
    if (found instanceof Verdict.Serial serial) {
      verdict = LoopResult.Verdict.SERIAL;
      serial.witness().ifPresent(notes::add);
    } else if (found instanceof Verdict.Parallel parallel) {
      verdict =
          parallel.guard().isEmpty() ? LoopResult.Verdict.PARALLEL : LoopResult.Verdict.GUARDED;
      parallel.guard().forEach(test -> conditions.add(test.print()));
      describeCallers(outcome.finding().orElseThrow().study().identities().callers(), notes);
      describe(parallel.proof().sharing(), outcome.loop(), clauses, notes);
      describe(
          parallel.proof().remedies(), outcome.finding().orElseThrow().study(), clauses, notes);
    }
    outcome
        .finding()
        .filter(finding -> finding.reason().isPresent())
        .ifPresent(finding -> describePremise(finding, notes));
    reason.map(why -> why.cause().hint()).filter(hint -> !hint.isEmpty()).ifPresent(notes::add);
    Optional<NewNest> nest = restructuredAround(range).flatMap(region -> region.rewrite().nest());
    if (action == LoopResult.Action.ANNOTATED && nest.filter(NewNest::reordersSums).isPresent()) {
      notes.add("the new nest reorders floating-point sums; --exact-float forbids that");
    }
    outcome
        .unmoved()
        .ifPresent(
            why -> notes.add("the nest keeps its order: " + reworded(why, outcome).message()));
    if (device && runsOnTheHost(range)) {
      notes.add("where the GPU wouldn't pay, it runs in parallel on the host");
    }
    regions.stream()
        .filter(region -> region.range().start() == range.start() && !region.isRunOfCalls())
        .forEach(region -> describeSpared(region.residence().spared(), notes));
    int start = stripped.inputOffset(range.start());
    return new LoopResult(
        input.line(start),
        input.column(start),
        outcome.function().name(),
        verdict,
        action,
        reason.map(
            why ->
                new LoopResult.Reason(why.cause().code(), why.message(), Advice.on(why.cause()))),
        reason.stream().flatMap(why -> why.places().stream()).map(this::placeAt).toList(),
        notes,
        conditions,
        clauses,
        outcome.footprints().stream()
            .map(footprint -> boundsOf(footprint, outcome))
            .distinct()
            .toList(),
        accessesSeen(outcome),
        accessesBounded(outcome),
        Stream.of(reason, outcome.left())
            .flatMap(Optional::stream)
            .anyMatch(why -> why.cause() == Cause.INTERNAL_FAULT),
        List.of(),
        regions.stream()
            .filter(region -> region.range().start() == range.start())
            .flatMap(region -> region.transfers().stream())
            .map(LoopResults::transferOf)
            .toList(),
        nest.map(NewNest::changes).orElse(List.of()));
  }

  private Optional<Region> restructuredAround(Range loop) {
    return regions.stream()
        .filter(region -> region.rewrite().nest().isPresent() && region.range().contains(loop))
        .findFirst();
  }

  private boolean runsOnTheHost(Range loop) {
    return regions.stream()
        .flatMap(Region::andFallbacks)
        .flatMap(region -> region.kernels().stream())
        .anyMatch(kernel -> kernel.range().equals(loop) && kernel.level() != Kernel.Level.DEVICE);
  }

  private static LoopResult.Transfer transferOf(Transfer transfer) {
    String name = transfer.name();
    Expression bytes =
        transfer
            .section()
            .map(
                part ->
                    Expression.join(
                        "*", List.of(part.length(), Expression.of("sizeof(" + name + "[0])"))))
            .orElse(Expression.of("sizeof(" + name + ")"));
    LoopResult.Direction direction =
        switch (transfer.direction()) {
          case IN -> LoopResult.Direction.IN;
          case OUT -> LoopResult.Direction.OUT;
          case BOTH -> LoopResult.Direction.BOTH;
          case NEITHER -> LoopResult.Direction.NEITHER;
        };
    return new LoopResult.Transfer(transfer.print(), direction, bytes.print());
  }

  private static Reason reworded(Reason reason, Outcome outcome) {
    return outcome
        .finding()
        .map(finding -> finding.study().subject())
        .map(subject -> new CallNames(subject.unit(), subject.body().routine()).reword(reason))
        .orElse(reason);
  }

  private static void describeCallers(List<String> callers, List<String> notes) {
    if (!callers.isEmpty()) {
      notes.add(
          "its arrays are distinct in every call, going by `"
              + String.join("` and `", callers)
              + "`; annotate again when a call is added or changed");
    }
  }

  static void describeSpared(List<String> arrays, List<String> notes) {
    if (!arrays.isEmpty()) {
      notes.add(
          "copies of `"
              + String.join("` and `", arrays)
              + "` that no caller needs are left out; annotate again when a caller changes");
    }
  }

  private static void describePremise(Finding finding, List<String> notes) {
    finding
        .premise()
        .filter(premise -> !premise.isTrue())
        .ifPresent(
            premise ->
                notes.add("the bounds hold if " + finding.study().prose().spell(premise).print()));
  }

  static int accessesSeen(Outcome outcome) {
    return outcome.footprints().stream().mapToInt(footprint -> footprint.accesses().size()).sum();
  }

  static int accessesBounded(Outcome outcome) {
    return accessesSeen(outcome)
        - outcome.footprints().stream().mapToInt(footprint -> footprint.unbounded().size()).sum();
  }

  private LoopResult.Action actionOn(SourceLoop loop) {
    Optional<Region> nest = restructuredAround(loop.range());
    if (nest.isPresent()) {
      return nest.get().range().start() == loop.range().start()
          ? LoopResult.Action.ANNOTATED
          : LoopResult.Action.ENCLOSED;
    }
    for (Kernel kernel : regions.stream().flatMap(region -> region.kernels().stream()).toList()) {
      if (kernel.range().contains(loop.range())) {
        return kernel.range().equals(loop.range()) && loop.is(SourceLoop.Trait.DELIMITED)
            ? LoopResult.Action.ANNOTATED
            : LoopResult.Action.ENCLOSED;
      }
    }
    return LoopResult.Action.LEFT;
  }

  private static void describe(
      Sharing sharing, SourceLoop loop, List<String> clauses, List<String> notes) {
    List<Variable> linears =
        sharing.counters().keySet().stream()
            .filter(counter -> sharing.counters().size() > 1 && !counter.opaque())
            .filter(
                counter -> loop.header().stream().noneMatch(own -> own.counter().equals(counter)))
            .toList();
    clauses.addAll(Pragma.clause("private", sharing.privates()));
    clauses.addAll(Pragma.clause("linear", linears));
    clauses.addAll(
        Pragma.clause(
            "lastprivate",
            sharing.lastValues().stream().filter(last -> !linears.contains(last)).toList()));
    for (Pick pick : sharing.picks()) {
      clauses.addAll(Pragma.clause(pick.rule().isPresent() ? "best" : "last", pick.variables()));
    }
    for (Reduction reduction : sharing.reductions()) {
      String name = reduction.variable().name();
      clauses.add("reduction(" + reduction.operator().spelling() + " : " + name + ")");
      if (reduction.isFloating()) {
        notes.add(
            "threads reorder the floating-point operations on `"
                + name
                + "`; --exact-float forbids that");
      }
    }
  }

  private static void describe(
      Remedies remedies, Study study, List<String> clauses, List<String> notes) {
    for (Remedies.Accumulator total : remedies.accumulators()) {
      String cell = study.prose().place(total.cell().address(), total.cell().bytes()).print();
      clauses.add("reduction(" + total.operator().spelling() + " : " + cell + ")");
    }
    remedies
        .scratches()
        .forEach(scratch -> clauses.add("private(" + scratch.variable().name() + ")"));
    SourceText source = study.subject().unit().source();
    remedies
        .atomics()
        .forEach(update -> clauses.add("atomic(" + source.text(update.text().target()) + ")"));
    if (remedies.reordersFloats()) {
      notes.add("threads reorder floating-point operations on memory; --exact-float forbids that");
    }
  }

  private static LoopResult.Bounds boundsOf(Footprint footprint, Outcome outcome) {
    Study study = outcome.finding().orElseThrow().study();
    Speller prose = study.prose();
    Base base = footprint.base();
    String name = study.nameOf(base);
    boolean single = base instanceof Base.Storage && !base.shape().array();
    Optional<String> range =
        footprint
            .bounds()
            .map(
                bounds ->
                    single
                        ? name
                        : name
                            + ("[" + prose.spell(bounds.low()).print())
                            + (" .. " + prose.spell(bounds.high()).print() + "]")
                            + "[*]".repeat(base.shape().rank() - 1));
    return new LoopResult.Bounds(name, range, footprint.isRead(), footprint.isWritten());
  }

  private LoopResult.Place placeAt(int offset) {
    Range operand = Operands.around(stripped.source(), offset);
    int start = stripped.inputOffset(operand.start());
    return new LoopResult.Place(
        input.line(start), input.column(start), operand.end() - operand.start());
  }
}
