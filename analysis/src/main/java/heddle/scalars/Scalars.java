package heddle.scalars;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.loops.Induction;
import heddle.loops.Loop;
import heddle.loops.NaturalLoop;
import heddle.loops.Site;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Classifies the registers that a loop assigns. */
public final class Scalars {
  /** LLVM spells a float as a double, and in hex where decimals would be inexact. */
  private static final Pattern FINITE =
      Pattern.compile("(float|double) (-?\\d\\.\\d+e[-+]\\d+|0x(?![7F]FF)\\p{XDigit}+)");

  private final Body body;
  private final Site site;
  private final NaturalLoop blocks;
  private final Loop loop;
  private final boolean exactFloat;
  private final ImmutableMap.Builder<Variable, Poly> counters = ImmutableMap.builder();
  private final List<Variable> privates = new ArrayList<>();
  private final List<Variable> lastValues = new ArrayList<>();
  private final List<Reduction> reductions = new ArrayList<>();
  private final List<Pick> picks = new ArrayList<>();
  private final List<Variable> mustBeFinite = new ArrayList<>();
  private Condition start = Condition.always();

  private Scalars(Body body, Site site, Loop loop, boolean exactFloat) {
    this.body = body;
    this.site = site;
    this.blocks = site.blocks();
    this.loop = loop;
    this.exactFloat = exactFloat;
  }

  /** How threads would share them, or a refusal that names one that they can't. */
  public static Sharing sharingOf(Body body, Site site, Loop loop, boolean exactFloat)
      throws Refusal {
    return new Scalars(body, site, loop, exactFloat).classify();
  }

  private Sharing classify() throws Refusal {
    for (int register : body.assignedIn(blocks)) {
      body.slot(register)
          .variable()
          .flatMap(key -> Pick.best(body, blocks, register, key))
          .filter(pick -> pick.variables().stream().noneMatch(this::isInside))
          .filter(pick -> pick.variables().size() > 1 || (exactFloat && isFloating(pick)))
          .ifPresent(picks::add);
    }
    for (int register : body.assignedIn(blocks)) {
      Liveness liveness = new Liveness(body, register);
      boolean carried = liveness.isReadBeforeSet(blocks);
      Variable variable = body.slot(register).variable().orElse(null);
      if (variable == null) {
        if (carried || !body.isUsedOnlyIn(register, blocks)) {
          throw new Refusal(
              Cause.UNSUPPORTED.at(placeOf(register), "a variable that the compiler made"));
        }
      } else if (picks.stream().noneMatch(pick -> pick.variables().contains(variable))) {
        boolean needed = !isInside(variable) && liveness.isReadAfter(blocks);
        if (carried) {
          addCarried(register, variable, needed);
        } else if (needed && !liveness.isSetInEveryIteration(blocks)) {
          addConditional(register, variable);
        } else if (!isInside(variable)) {
          (needed ? lastValues : privates).add(variable);
        }
      }
    }
    return new Sharing(
        counters.buildOrThrow(),
        List.copyOf(privates),
        List.copyOf(lastValues),
        List.copyOf(reductions),
        List.copyOf(picks),
        List.copyOf(mustBeFinite),
        start);
  }

  private boolean isInside(Variable variable) {
    return site.source().range().contains(variable.offset());
  }

  private static boolean isFloating(Pick pick) {
    return pick.variables().get(0).type() instanceof CType.Floating;
  }

  private void addConditional(int register, Variable variable) throws Refusal {
    Optional<Flag> flag = Flag.of(body, blocks, register, variable);
    if (flag.isPresent()) {
      reductions.add(flag.get().reduction());
      start = start.and(flag.get().start());
    } else {
      Reason reason = Cause.CONDITIONAL_LAST_VALUE.at(placeOf(register), variable.name());
      picks.add(Pick.last(body, blocks, register).orElseThrow(() -> new Refusal(reason)));
    }
  }

  private void addCarried(int register, Variable variable, boolean needed) throws Refusal {
    Optional<Reduction> reduction =
        isInside(variable) ? Optional.empty() : Reductions.of(body, blocks, register, variable);
    Optional<Induction> induction =
        loop.inductions().stream().filter(each -> each.register() == register).findFirst();
    if (reduction.isPresent()) {
      if (exactFloat && reduction.get().isFloating()) {
        throw new Refusal(Cause.FLOAT_ORDER.at(placeOf(register), variable.name()));
      }
      Optional<Pick> pick =
          reduction
              .filter(extreme -> extreme.needsFiniteStart() && isSetToInfinity(register))
              .flatMap(extreme -> Pick.extreme(body, blocks, register, extreme.operator()));
      pick.ifPresentOrElse(picks::add, () -> reductions.add(reduction.get()));
      if (pick.isEmpty() && reduction.get().needsFiniteStart() && !startsFinite(register)) {
        mustBeFinite.add(variable);
      }
      start = start.and(reduction.get().start());
    } else if (induction.isPresent()) {
      counters.put(variable, induction.get().step());
      if (needed) {
        lastValues.add(variable);
      }
    } else {
      throw new Refusal(Cause.CARRIED_SCALAR.at(placeOf(register), variable.name()));
    }
  }

  /** Then the guard of a reduction clause would seldom pass. LLVM spells infinities in hex. */
  private boolean isSetToInfinity(int register) {
    return body.users(body.instructions().get(register)).stream()
        .anyMatch(
            use ->
                use.operand(0) instanceof Operand.Other constant
                    && constant.text().endsWith("FF0000000000000"));
  }

  /** Whether the code that runs straight into the loop last set a register to a finite constant. */
  private boolean startsFinite(int register) {
    List<Integer> before =
        body.flow().predecessors(blocks.header()).stream()
            .filter(block -> !blocks.contains(block))
            .toList();
    for (; before.size() == 1; before = body.flow().predecessors(before.get(0))) {
      for (Instruction step : Lists.reverse(body.block(before.get(0)).instructions())) {
        if (step.opcode() == Opcode.STORE && body.registerOf(step) == register) {
          return step.operand(0) instanceof Operand.Other constant
              && FINITE.matcher(constant.text()).matches();
        }
      }
    }
    return false;
  }

  private int placeOf(int register) {
    return body.instructions(blocks)
        .filter(use -> use.opcode() == Opcode.STORE && body.registerOf(use) == register)
        .findFirst()
        .orElseThrow()
        .offset();
  }
}
