package heddle.scalars;

import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.syntax.SourceLoop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A statement such as {@code a[k] += x}, which only folds a value into a place in memory.
 *
 * @param load the id of the instruction that reads the place, and {@code store} of the one that
 *     writes it
 */
public record MemoryUpdate(
    SourceLoop.Update text, Reduction.Operator operator, boolean floating, int load, int store) {

  /** The updates among a loop's statements. */
  public static List<MemoryUpdate> allIn(Site site, Body body) {
    List<Instruction> stores =
        body.instructions(site.blocks())
            .filter(store -> store.opcode() == Opcode.STORE && body.registerOf(store) < 0)
            .toList();
    List<MemoryUpdate> updates = new ArrayList<>();
    for (SourceLoop.Update text : site.source().updates()) {
      List<Instruction> own =
          stores.stream().filter(store -> text.statement().contains(store.offset())).toList();
      if (own.size() == 1) {
        of(text, own.get(0), body).ifPresent(updates::add);
      }
    }
    return updates;
  }

  private static Optional<MemoryUpdate> of(SourceLoop.Update text, Instruction store, Body body) {
    IrType type = body.typeOf(store.operand(0));
    Folding folding = new Folding(body, type, load -> load.operand(0).equals(store.operand(1)));
    return Arrays.stream(Reduction.Operator.values())
        .filter(operator -> type.bits() <= 64)
        .flatMap(
            operator ->
                folding.start(store.operand(0), operator).stream()
                    .map(
                        load ->
                            new MemoryUpdate(
                                text, operator, type.isFloat(), load.id(), store.id())))
        .findFirst();
  }

  public boolean owns(Access access) {
    return access.instruction() == load || access.instruction() == store;
  }
}
