package heddle.provenance;

import com.google.common.collect.Iterables;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Program;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.symbolic.Address;
import heddle.symbolic.Base;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/** Finds the bases of a region in the heap before it. */
record Bases(Unit unit, Callees callees, Program.Definition function) {
  boolean areDistinct(Heap before, Base first, Base second) {
    Heap heap = before.copy();
    Optional<Target> a = targetOf(first, heap);
    Optional<Target> b = targetOf(second, heap);
    return a.isPresent()
        && b.isPresent()
        && (!heap.mayBeSame(a.get().object(), b.get().object())
            || (isVector(first) && heap.isPlain(b.get()))
            || (isVector(second) && heap.isPlain(a.get())));
  }

  private static boolean isVector(Base base) {
    return base instanceof Base.Loaded loaded && loaded.owned();
  }

  private Optional<Target> targetOf(Base base, Heap heap) {
    if (base instanceof Base.Loaded loaded) {
      Address address = loaded.address();
      return targetOf(address.base(), heap)
          .map(
              holder ->
                  address.rows().isEmpty() && address.bytes().isConstant()
                      ? holder.plus(address.bytes().constant())
                      : holder.anywhere())
          .map(
              place ->
                  heap.cellAt(place).map(Node.Cell::value).orElseGet(() -> heap.load(place, "")));
    }
    if (base instanceof Base.Pointee pointee) {
      return slotOf(pointee.variable())
          .filter(slot -> callees.bodyOf(function).isRegister(slot))
          .map(slot -> heap.get(new Heap.Root(0, Heap.Root.Kind.REGISTER, slot)));
    }
    return base instanceof Base.Storage storage
        ? addressOf(storage.variable(), heap)
        : Optional.empty();
  }

  private Optional<Target> addressOf(Variable variable, Heap heap) {
    List<Routine.Parameter> parameters = callees.bodyOf(function).routine().parameters();
    int parameter =
        Iterables.indexOf(parameters, each -> each.object().equals(Optional.of(variable)));
    if (parameter >= 0) {
      return Optional.of(heap.get(Activation.argument(0, parameter)));
    }
    return slotOf(variable)
        .map(slot -> heap.get(new Heap.Root(0, Heap.Root.Kind.RESULT, slot)))
        .filter(target -> !target.isNothing())
        .or(
            () ->
                unit.globals().values().stream()
                    .filter(global -> global.variable().equals(Optional.of(variable)))
                    .findFirst()
                    .map(global -> heap.global(callees.keyOf(function.file(), global.name()))));
  }

  /** The slot of a variable, unless it has several. */
  private Optional<Integer> slotOf(Variable variable) {
    List<Integer> slots =
        callees.bodyOf(function).instructions().stream()
            .filter(
                step ->
                    step.detail() instanceof Detail.Slot slot
                        && slot.variable().equals(Optional.of(variable)))
            .map(Instruction::id)
            .toList();
    return slots.size() == 1 ? Optional.of(slots.get(0)) : Optional.empty();
  }
}
