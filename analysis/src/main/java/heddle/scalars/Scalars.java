package heddle.scalars;

import com.google.common.collect.ImmutableMap;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Induction;
import heddle.loops.Loop;
import heddle.loops.NaturalLoop;
import heddle.loops.Site;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Classifies the registers that a loop assigns. */
public final class Scalars {
  private Scalars() {}

  /** How threads would share them, or a refusal that names one that they can't. */
  public static Sharing sharingOf(Body body, Site site, Loop loop, boolean exactFloat)
      throws Refusal {
    NaturalLoop blocks = site.blocks();
    ImmutableMap.Builder<Variable, Poly> counters = ImmutableMap.builder();
    List<Variable> privates = new ArrayList<>();
    List<Variable> lastValues = new ArrayList<>();
    List<Reduction> reductions = new ArrayList<>();
    Condition start = Condition.always();
    for (int register : body.assignedIn(blocks)) {
      Liveness liveness = new Liveness(body, register);
      boolean carried = liveness.isReadBeforeSet(blocks);
      int place = placeOf(body, blocks, register);
      Variable variable = body.slot(register).variable().orElse(null);
      if (variable == null) {
        if (carried || !body.isUsedOnlyIn(register, blocks)) {
          throw new Refusal(Cause.UNSUPPORTED.at(place, "a variable that the compiler made"));
        }
        continue;
      }
      boolean inside = site.source().range().contains(variable.offset());
      boolean needed = !inside && liveness.isReadAfter(blocks);
      if (!carried) {
        if (needed && !liveness.isSetInEveryIteration(blocks)) {
          Flag flag =
              Flag.of(body, blocks, register, variable)
                  .orElseThrow(
                      () -> new Refusal(Cause.CONDITIONAL_LAST_VALUE.at(place, variable.name())));
          reductions.add(flag.reduction());
          start = start.and(flag.start());
        } else if (!inside) {
          (needed ? lastValues : privates).add(variable);
        }
        continue;
      }
      Optional<Reduction> reduction =
          inside ? Optional.empty() : Reductions.of(body, blocks, register, variable);
      Optional<Induction> induction =
          loop.inductions().stream().filter(each -> each.register() == register).findFirst();
      if (reduction.isPresent()) {
        if (exactFloat && reduction.get().isFloating()) {
          throw new Refusal(Cause.FLOAT_ORDER.at(place, variable.name()));
        }
        reductions.add(reduction.get());
        start = start.and(reduction.get().start());
      } else if (induction.isPresent()) {
        counters.put(variable, induction.get().step());
        if (needed) {
          lastValues.add(variable);
        }
      } else {
        throw new Refusal(Cause.CARRIED_SCALAR.at(place, variable.name()));
      }
    }
    return new Sharing(
        counters.buildOrThrow(),
        List.copyOf(privates),
        List.copyOf(lastValues),
        List.copyOf(reductions),
        start);
  }

  private static int placeOf(Body body, NaturalLoop loop, int register) {
    return body.instructions(loop)
        .filter(use -> use.opcode() == Opcode.STORE && body.registerOf(use) == register)
        .findFirst()
        .orElseThrow()
        .offset();
  }
}
