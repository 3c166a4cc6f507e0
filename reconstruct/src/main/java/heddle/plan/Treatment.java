package heddle.plan;

import com.google.common.collect.ImmutableMap;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.plan.Stacks.Stack;
import heddle.scalars.Pick;
import heddle.scalars.Reduction;
import heddle.scalars.Sharing;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Carries out a proof's sharing and remedies for one loop, as clauses and changes to its copy. */
final class Treatment {
  private final Study study;
  private final Candidate candidate;
  private final Enforcement tests;
  private final Rewrite.Draft copy;
  private final List<Variable> privates;
  private final List<Variable> firstValues = new ArrayList<>();
  private final List<Variable> lastValues;
  private final List<Reduction> reductions;
  private final Map<Variable, BigInteger> linears = new LinkedHashMap<>();

  /**
   * The treatment for threads. It may add to the guard, and what it adds must be the last thing
   * that can fail.
   */
  Treatment(Study study, Candidate candidate, Enforcement tests) throws Refusal {
    this(study, candidate, tests, new Rewrite.Draft());
    if (candidate.recounts()) {
      List<DeviceText> text = List.of(new DeviceText(study, candidate));
      recount(new Mapping(study, text, tests, copy), List.of(), new ArrayList<>(), false);
    } else {
      stepCounters();
    }
    Allocations allocations = new Allocations();
    for (Pick pick : candidate.proof().sharing().picks()) {
      new Notes(study, tests.guard(), allocations, copy)
          .keep(pick, candidate.site().source().range());
      for (Variable variable : pick.variables()) {
        boolean key = pick.rule().isPresent() && variable.equals(pick.variables().get(0));
        (key ? firstValues : privates).add(variable);
      }
    }
    new Pools(study, candidate, tests, allocations, copy).forThreads(candidate.pooled());
    allocations.commit(tests.guard()).forEach(copy::release);
  }

  /** What threads and devices have in common. */
  Treatment(Study study, Candidate candidate, Enforcement tests, Rewrite.Draft copy)
      throws Refusal {
    this.study = study;
    this.candidate = candidate;
    this.tests = tests;
    this.copy = copy;
    Sharing sharing = candidate.proof().sharing();
    this.privates = new ArrayList<>(sharing.privates());
    this.lastValues = new ArrayList<>(sharing.lastValues());
    this.reductions = new ArrayList<>(sharing.reductions());
    for (SourceLoop.ExitTest exit : study.assumptions().untakenExits()) {
      if (candidate.site().equals(study.sites().get(0))) {
        copy.replace(exit.statement(), "{ /* the guard has ruled out this exit */ }");
      }
    }
    Remedies remedies = candidate.proof().remedies();
    for (Remedies.Accumulator accumulator : remedies.accumulators()) {
      accumulate(accumulator);
    }
    for (Remedies.Scratch scratch : remedies.scratches()) {
      if (!candidate.pooled().contains(scratch)) {
        (scratch.live() ? lastValues : privates).add(scratch.variable());
      }
    }
  }

  private void stepCounters() throws Refusal {
    for (Map.Entry<Variable, Poly> counter : candidate.proof().sharing().counters().entrySet()) {
      if (candidate.canonical().stream().noneMatch(own -> own.counter().equals(counter.getKey()))) {
        linears.put(
            counter.getKey(),
            Candidate.linearStep(counter.getKey(), counter.getValue()).orElseThrow());
        lastValues.remove(counter.getKey());
      }
    }
    if (candidate.normalization().isPresent()) {
      Normalization normalization = candidate.normalization().get();
      normalization.start(tests.guard().spell(normalization.turns(candidate.loop())), copy);
      normalization.enclose(
          study, candidate.site().source().range(), List.of(), true, List.of(), copy);
    }
  }

  /**
   * Does without {@code linear}, and on a device without {@code lastprivate}. What this adds to the
   * guard must be the last thing that can fail.
   *
   * @param first what each iteration starts with
   * @param transfers takes those that this needs
   * @param transposed whether the iterations' scratch arrays may lie between each other
   */
  void recount(
      Pointers pointers, List<Statement> first, List<Transfer> transfers, boolean transposed)
      throws Refusal {
    Recount recount = new Recount(study, candidate, tests.guard(), copy);
    recount.restoreCounters(pointers);
    for (Variable variable : lastValues) {
      if (candidate.device() && !candidate.proof().sharing().counters().containsKey(variable)) {
        transfers.add(recount.copyOut(variable));
        privates.add(variable);
      }
    }
    lastValues.removeIf(
        variable ->
            privates.contains(variable)
                || candidate.proof().sharing().counters().containsKey(variable));
    reductions.replaceAll(recount::renamed);
    Allocations allocations = new Allocations();
    List<Statement> pools =
        new Pools(study, candidate, tests, allocations, copy)
            .forDevice(candidate.pooled(), pointers, transfers, transposed);
    allocations.commit(tests.guard()).forEach(copy::release);
    recount.finish(Stream.concat(first.stream(), pools.stream()).toList());
  }

  Rewrite rewrite() {
    return copy.build();
  }

  /** Gives each total of a stack's inner loops a variable, and each of its lanes its clauses. */
  private List<Kernel> lanesOf(Stack stack) {
    Map<Loop, List<Reduction>> totals = new HashMap<>();
    stack.totals().forEach(each -> totals.put(each.loop().loop(), each.write(study, copy)));
    return stack.lanes().stream()
        .map(lane -> lane(lane, totals.getOrDefault(lane.loop(), List.of())))
        .toList();
  }

  private static Kernel lane(Candidate loop, List<Reduction> totals) {
    Sharing sharing = loop.proof().sharing();
    return new Kernel(
        loop.site().source().range(),
        Kernel.Level.LANES,
        1,
        sharing.privates(),
        List.of(),
        List.of(),
        ImmutableMap.of(),
        Stream.concat(sharing.reductions().stream(), totals.stream()).toList(),
        List.of(),
        false,
        false,
        List.of(),
        Kernel.OnDevice.NONE);
  }

  /** The loop as a kernel, with the loops inside it that a stack adds. This may add to the copy. */
  Kernel kernel(Stack stack, Kernel.Level level, boolean uneven, Kernel.OnDevice device) {
    boolean inBlocks = !candidate.proof().sharing().picks().isEmpty();
    List<Variable> inner =
        stack.loops().stream().skip(1).map(each -> each.header().counter()).toList();
    return new Kernel(
        candidate.site().source().range(),
        level,
        1 + inner.size(),
        privates.stream().filter(variable -> !inner.contains(variable)).toList(),
        List.copyOf(firstValues),
        List.copyOf(lastValues),
        ImmutableMap.copyOf(linears),
        List.copyOf(reductions),
        candidate.proof().remedies().atomics().stream()
            .map(update -> update.text().statement().start())
            .toList(),
        uneven && !inBlocks,
        inBlocks,
        lanesOf(stack),
        device);
  }

  /** A clause can name only a variable, so any other place gets one to stand in for it. */
  private void accumulate(Remedies.Accumulator accumulator) throws Refusal {
    Access cell = accumulator.cell();
    List<Range> targets = new Spellings(study).targetsOf(accumulator);
    if (cell.base() instanceof Base.Storage storage
        && storage.variable().type().equals(accumulator.type())
        && !storage.variable().opaque()
        && !candidate.device()
        && !candidate.site().source().measured().contains(storage.variable())
        && targets.stream()
            .map(study.subject().unit().source()::text)
            .allMatch(storage.variable().name()::equals)) {
      reductions.add(new Reduction(storage.variable(), accumulator.operator()));
      return;
    }
    Expression place = tests.guard().place(cell.address(), cell.bytes());
    // The place is spelled again after the loop.
    if (!candidate.spares(place.print(), study)) {
      throw new Refusal(Cause.NOT_CANONICAL.at(cell.offset()));
    }
    Expression total = copy.declare(Statement.like(place, "heddle_total", place));
    Statement store = Statement.assign(place, total);
    // The serial loop may only read an extreme.
    copy.after(
        accumulator.operator() == Reduction.Operator.MIN
                || accumulator.operator() == Reduction.Operator.MAX
            ? Statement.when(new Expression.Binary(place, "!=", total), List.of(store))
            : store);
    targets.forEach(target -> copy.replace(target, total.print()));
    Variable standIn =
        new Variable(-1, total.print(), accumulator.type(), Variable.Storage.AUTOMATIC, -1);
    reductions.add(new Reduction(standIn, accumulator.operator()));
  }
}
