package heddle.loops;

import com.google.common.collect.ImmutableSet;
import heddle.diagnostic.Reason;
import heddle.ir.Routine;
import heddle.memory.Access;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Everything that a region does, as functions of its loop counters and of the values that variables
 * have where it starts. It is true of a run if its requirements hold, and if nothing writes the
 * memory behind the {@link Atom.Load}s that it mentions.
 *
 * @param id below the id of each of its loops, so that {@code variesIn(id)} means "in the region"
 * @param loops each before those inside it
 * @param macros those that were replaced by their present values
 * @param takenAsPure the functions of which it trusts a comment that says so
 * @param reached the blocks of the region's own routine that its assumptions don't switch off
 * @param reread see {@link Rereads}
 * @param calleeLoops empty unless its assumptions ask for them
 */
public record Nest(
    int id,
    List<Loop> loops,
    List<Access> accesses,
    List<Requirement> requirements,
    List<Obstacle> obstacles,
    List<Routine> callees,
    List<Atom.Macro> macros,
    List<String> takenAsPure,
    ImmutableSet<Integer> reached,
    ImmutableSet<Base> reread,
    CalleeLoops calleeLoops) {

  /** What must hold wherever {@code domain} does, such as that a subscript doesn't wrap. */
  public record Requirement(Condition claim, Condition domain, int offset) {}

  /** Something that the evaluation can't model, and when the region gets to it. */
  public record Obstacle(Reason reason, Condition domain) {
    /** A test that is fixed before a nest, and without which the obstacle isn't reached. */
    public Optional<Condition> switchBefore(int nest) {
      return domain.conjuncts().stream().filter(part -> !part.variesIn(nest)).findFirst();
    }
  }

  public Optional<Loop> loopAt(Site site) {
    return loops.stream().filter(loop -> loop.header() == site.blocks().header()).findFirst();
  }

  public Loop loop(int number) {
    return loops.stream().filter(loop -> loop.id() == number).findFirst().orElseThrow();
  }

  /** The values that decide which memory is touched. */
  public Stream<Poly> steeringValues() {
    return Stream.concat(
        accesses.stream()
            .flatMap(
                access ->
                    Stream.concat(access.address().parts().stream(), access.domain().values())),
        Stream.concat(
            loops.stream().flatMap(loop -> loop.count().stream()).flatMap(c -> c.stay().values()),
            requirements.stream().flatMap(requirement -> requirement.claim().values())));
  }

  /** The bases that hold a subscript, a bound, a pointer or another value taken not to change. */
  public ImmutableSet<Base> steeringBases() {
    ImmutableSet.Builder<Base> bases = ImmutableSet.builder();
    accesses.forEach(access -> addHolders(access.base(), bases));
    for (Atom atom :
        steeringValues().flatMap(value -> value.atoms().stream()).distinct().toList()) {
      if (atom instanceof Atom.Load load) {
        bases.add(load.address().base());
      } else if (atom instanceof Atom.Location location) {
        addHolders(location.base(), bases);
      } else if (atom instanceof Atom.Distance distance) {
        addHolders(distance.from(), bases);
        addHolders(distance.to(), bases);
      }
    }
    return bases.addAll(reread).build();
  }

  private static void addHolders(Base base, ImmutableSet.Builder<Base> bases) {
    if (base instanceof Base.Loaded loaded) {
      bases.add(loaded.address().base());
    }
  }
}
