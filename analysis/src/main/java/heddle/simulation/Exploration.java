package heddle.simulation;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.HashCode;
import heddle.probes.ProbedUnit;
import heddle.probes.Scope;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a program without inputs has no race, by going through all that its threads can do.
 *
 * <p>A move of a thread is one act of synchronization, or all that it does between two. If there is
 * a race, then in some reachable state two moves that race can be made one after the other, and the
 * vector clocks see that. So it is enough to make every pair of moves from every state once. States
 * are reached breadth first, each by running the program again with a list of choices.
 *
 * <p>{@link Determinacy} says which programs have no other choices than these.
 */
public final class Exploration {
  private static final long STEPS = 60_000_000;
  private static final int START_STEPS = 500;
  private static final int MAX_STATES = 200_000;

  /** Ends a run that has reached what other runs go on from, or whose program has exited. */
  static final class Covered extends RuntimeException {
    private static final long serialVersionUID = 1;

    Covered() {
      super(null, null, false, false);
    }
  }

  private record Move(HashCode from, int thread) {}

  final Determinacy determinacy;
  private final Fingerprints fingerprints = new Fingerprints();
  private final Deque<int[]> pending = new ArrayDeque<>();
  private final Set<Move> made = new HashSet<>();
  private int[] choices = {};
  private int chosen;
  private @Nullable Move last;

  private Exploration(ProbedUnit unit) {
    this.determinacy = new Determinacy(unit);
  }

  /** The constructs that a whole program runs, if none can race. Otherwise none. */
  public static Set<Scope> raceFree(ProbedUnit unit) {
    return Determinacy.admit(unit) ? new Exploration(unit).explore(unit) : Set.of();
  }

  private Set<Scope> explore(ProbedUnit unit) {
    Map<String, Code> codes = new HashMap<>();
    Set<Scope> exercised = new HashSet<>();
    pending.add(choices);
    for (long left = STEPS; !pending.isEmpty(); left -= START_STEPS) {
      choices = pending.remove();
      chosen = 0;
      last = null;
      Machine machine =
          new Machine(
              unit,
              new Inputs("main", 0, ImmutableMap.of(), List.of(), Inputs.Order.IN_TURN, left),
              codes,
              this);
      Scheduler scheduler = new Scheduler(machine);
      try {
        scheduler.run(machine.start());
      } catch (Covered enough) {
        // What follows is in other runs.
      } catch (Halt unknown) {
        return Set.of();
      }
      if (!machine.log.isEmpty() || made.size() > MAX_STATES) {
        return Set.of();
      }
      exercised.addAll(scheduler.exercised);
      left = machine.heap.steps;
    }
    return exercised;
  }

  /** One of so many ways to go on. Past this run's choices, each gets a run of its own. */
  int choose(int ways) {
    if (chosen < choices.length) {
      return choices[chosen++];
    }
    for (int way = 0; way < ways; way++) {
      int[] longer = Arrays.copyOf(choices, chosen + 1);
      longer[chosen] = way;
      pending.add(longer);
    }
    throw new Covered();
  }

  /** The thread that moves next, of those that are ready. */
  Strand next(Machine machine, Locks locks, List<Strand> ready) {
    if (!machine.log.isEmpty()) {
      throw new Halt("a fault");
    }
    Team team = ready.get(0).team;
    if (team == null || team.at.scope().spreads()) {
      return ready.get(0);
    }
    if (chosen == choices.length && last != null && !made.add(last)) {
      throw new Covered();
    }
    Strand strand = ready.get(choose(ready.size()));
    last =
        chosen == choices.length
            ? new Move(fingerprints.of(machine, locks, team, ready), strand.id)
            : null;
    return strand;
  }
}
