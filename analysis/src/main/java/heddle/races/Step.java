package heddle.races;

import heddle.ir.Instruction;
import heddle.loops.Passage;
import heddle.memory.Access;
import heddle.probes.Copy;
import heddle.probes.Occurrence;
import heddle.probes.Scope;
import heddle.symbolic.Base;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * An access, and the constructs in which it is made.
 *
 * @param stays from the scene's own construct inwards
 */
record Step(Access access, List<Passage.Position> path, List<Stay> stays) {
  /**
   * One construct, as one chain of calls enters it.
   *
   * @param mark below the ids of the loops inside it, and above those of the loops around it
   */
  record Stay(Occurrence at, int mark) {
    Scope scope() {
      return at.scope();
    }
  }

  Base base() {
    return access.base();
  }

  boolean write() {
    return access.write();
  }

  /** The instruction of the scene's own routine that makes it, or leads to it. */
  Instruction host() {
    return path.get(0).instruction();
  }

  /** Its innermost place in the file. */
  int site() {
    return path.stream()
        .mapToInt(position -> position.instruction().offset())
        .filter(offset -> offset >= 0)
        .reduce(-1, (outer, inner) -> inner);
  }

  Optional<Stay> innermost(Predicate<Scope> test) {
    return stays.stream().filter(stay -> test.test(stay.scope())).reduce((outer, inner) -> inner);
  }

  /**
   * The copy that it goes to, by a construct's clauses. A callee that names a global gets the
   * original.
   */
  Optional<Copy> copyIn(Stay stay) {
    if (base() instanceof Base.Pointee pointee) {
      return stay.at.copyOf(pointee.variable()).filter(copy -> copy.kind() == Copy.Kind.REDUCTION);
    }
    return base() instanceof Base.Storage storage
            && (storage.variable().storage() == Variable.Storage.AUTOMATIC
                || stay.at.holds(path.get(path.size() - 1).instruction()))
        ? stay.at.copyOf(storage.variable())
        : Optional.empty();
  }

  Step with(Access other) {
    return new Step(other, path, stays);
  }
}
