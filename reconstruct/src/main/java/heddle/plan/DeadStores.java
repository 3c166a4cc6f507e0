package heddle.plan;

import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.loops.Nest;
import heddle.memory.Access;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the local arrays of a function whose contents reach nothing but other such arrays.
 * Compilers delete a loop that only fills these, unless a directive hands them to other threads.
 */
final class DeadStores {
  private final Body body;
  private final Set<Integer> unread = new HashSet<>();

  DeadStores(Body body) {
    this.body = body;
    body.instructions().stream()
        .filter(slot -> slot.opcode() == Opcode.ALLOCA && !body.isRegister(slot.id()))
        .forEach(slot -> unread.add(slot.id()));
    for (int count = -1; count != unread.size(); ) {
      count = unread.size();
      unread.removeAll(
          unread.stream().filter(slot -> isRead(body.instructions().get(slot))).toList());
    }
  }

  /** Whether a region stores into memory, and only where nothing reads. */
  boolean holdAllWritesOf(Nest nest) {
    List<Access> writes = nest.accesses().stream().filter(Access::write).toList();
    return !writes.isEmpty()
        && writes.stream()
            .allMatch(
                write ->
                    write.instruction() >= 0
                        && isDead(body.instructions().get(write.instruction())));
  }

  private boolean isRead(Instruction address) {
    for (Instruction user : body.users(address)) {
      boolean read =
          switch (user.opcode()) {
            case ADDRESS -> isRead(user);
            case STORE -> user.operand(0).equals(new Operand.Result(address.id()));
            case LOAD -> !body.users(user).stream().allMatch(this::isDead);
            default -> true;
          };
      if (read) {
        return true;
      }
    }
    return false;
  }

  private boolean isDead(Instruction store) {
    if (store.opcode() != Opcode.STORE) {
      return false;
    }
    Optional<Instruction> place = body.definition(store.operand(1));
    while (place.isPresent() && place.get().opcode() == Opcode.ADDRESS) {
      place = body.definition(place.get().operand(0));
    }
    return place.filter(slot -> unread.contains(slot.id())).isPresent();
  }
}
