package heddle.loops;

import com.google.common.collect.ImmutableMap;
import heddle.ir.Instruction;
import heddle.memory.Access;
import heddle.symbolic.Address;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.List;

/**
 * Where a region's calls reach loops, which ties what is known of a callee by itself to the nest.
 *
 * @param steps the nest's accesses in the order of evaluation, with none left out as a repeat
 * @param visits each after those inside it
 */
public record CalleeLoops(List<Access> steps, List<Visit> visits) {
  static final CalleeLoops NONE = new CalleeLoops(List.of(), List.of());

  /**
   * One loop of a callee, in one chain of calls.
   *
   * @param header its header block in that routine
   * @param loop its id in the nest
   * @param numbers the callee's integer variables, once the loop's initializer has run
   * @param pointers its pointer variables, likewise
   * @param firstStep where its accesses start among the steps, and {@code endStep} where they end
   */
  public record Visit(
      String routine,
      int header,
      int loop,
      List<Instruction> code,
      ImmutableMap<Variable, Poly> numbers,
      ImmutableMap<Variable, Address> pointers,
      int firstStep,
      int endStep) {

    static Visit of(Body body, NaturalLoop blocks, int loop, State entry, int first, int end) {
      ImmutableMap.Builder<Variable, Poly> numbers = ImmutableMap.builder();
      ImmutableMap.Builder<Variable, Address> pointers = ImmutableMap.builder();
      entry
          .registers()
          .forEach(
              (register, value) -> {
                Variable variable = body.slot(register).variable().orElse(null);
                if (variable == null) {
                  return;
                }
                if (value instanceof Value.Int number
                    && variable.type() instanceof CType.Integral type) {
                  numbers.put(variable, number.read(type.signed()));
                } else if (value instanceof Value.Pointer pointer
                    && pointer.route() != Value.Route.RESHAPING) {
                  pointers.put(variable, pointer.address());
                }
              });
      return new Visit(
          body.routine().name(),
          blocks.header(),
          loop,
          body.instructions(blocks).toList(),
          numbers.buildOrThrow(),
          pointers.buildOrThrow(),
          first,
          end);
    }
  }
}
