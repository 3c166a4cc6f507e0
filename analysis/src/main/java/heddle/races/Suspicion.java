package heddle.races;

import com.google.common.collect.ImmutableMap;
import heddle.probes.Occurrence;
import heddle.simulation.Inputs;
import heddle.solver.Solver;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Inputs with which a proof failed, for a run to try.
 *
 * @param site the offset of the access that it is about, in the probed text
 */
record Suspicion(
    Kind kind,
    Occurrence at,
    int site,
    ImmutableMap<String, Long> numbers,
    List<Inputs.Overlap> overlaps) {

  /** What a run that confirms it shows. */
  enum Kind {
    /** A fault, as no condition on the inputs would help. */
    CERTAIN,
    /** A fault only if a guard is meant to rule such inputs out. */
    CONDITIONAL,
    /** A fault, as the guard compares these very pointers and lets them through. */
    TESTED
  }

  /** The values that an example gives to variables. */
  static ImmutableMap<String, Long> numbersOf(Solver.Example example) {
    Map<String, Long> numbers = new HashMap<>();
    example
        .values()
        .forEach(
            (atom, value) -> nameOf(atom).ifPresent(name -> numbers.put(name, value.longValue())));
    return ImmutableMap.copyOf(numbers);
  }

  static Optional<String> nameOf(Atom atom) {
    if (atom instanceof Atom.Load load && load.address().base() instanceof Base.Storage storage) {
      return Optional.of(storage.variable().name());
    }
    return atom instanceof Atom.Entry entry
        ? Optional.of(entry.variable().name())
        : Optional.empty();
  }
}
