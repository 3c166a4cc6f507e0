package heddle.simulation;

import static java.util.stream.Collectors.joining;

import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.probes.Occurrence;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's way through its share of a loop. The first thread to arrive runs the loop's header
 * alone, to list the iterations. Each thread then sets the counters and jumps into the body.
 */
final class Walk {
  private static final int MAX_TURNS = 1 << 21;

  /** Listing an iteration may take this part of the steps that are left, at most. */
  private static final int STEPS_PER_TURN = 40;

  /** The instructions at which a construct's loops start, run a body, go on and end. */
  record Marks(int header, int body, int latch, int exit, List<Operand> counters) {
    static Marks of(Occurrence at, Code code) {
      List<Site> loops = at.loops();
      Site outer = loops.get(0);
      Site inner = loops.get(loops.size() - 1);
      return new Marks(
          code.startOf(outer.blocks().header()),
          code.startOf(afterTest(at.body(), inner, true)),
          code.startOf(inner.blocks().latches().get(0)),
          code.startOf(afterTest(at.body(), outer, false)),
          at.counters());
    }

    private static int afterTest(Body body, Site loop, boolean inside) {
      return body.block(body.flow().testOf(loop.blocks())).successors().stream()
          .filter(block -> loop.blocks().contains(block) == inside)
          .findFirst()
          .orElseThrow();
    }
  }

  private final Machine machine;
  private final Strand strand;
  private final Visit visit;
  private final Frame frame;
  private final Marks marks;
  private final Allocation[] counters;
  private final int outerPause;
  final Turns turns;
  private final IntPredicate isOwn;

  /** The iteration that it is in, or -1. */
  int turn = -1;

  /** Runs the loop's initializer. */
  Walk(Machine machine, Strand strand, Visit visit, Marks marks) {
    this.machine = machine;
    this.strand = strand;
    this.visit = visit;
    this.frame = strand.frame;
    this.marks = marks;
    this.outerPause = frame.pause;
    this.counters =
        marks.counters.stream()
            .map(counter -> machine.heap.at(frame.addressOf(counter), 1))
            .toArray(Allocation[]::new);
    runTo(marks.header, -1);
    Team team = visit.share < 0 ? null : strand.team;
    Turns known = team == null ? null : team.loops.get(visit.share);
    this.turns = known != null ? known : list();
    if (team != null) {
      team.loops.put(visit.share, turns);
    }
    this.isOwn = team == null ? any -> true : schedule(team);
  }

  private void runTo(int one, int other) {
    frame.pause = one;
    frame.otherPause = other;
    while (machine.run(strand) != Machine.Break.PAUSE) {
      machine.heap.spend(1);
    }
    frame.otherPause = -1;
  }

  private Turns list() {
    Turns listed = new Turns(counters.length);
    long limit = Math.min(MAX_TURNS, machine.heap.steps / STEPS_PER_TURN);
    long[] values = new long[counters.length];
    while (listed.count() < limit) {
      runTo(marks.body, marks.exit);
      for (int i = 0; i < values.length; i++) {
        values[i] = counters[i].read(0, counters[i].size);
      }
      if (frame.next == marks.exit) {
        listed.ends = values;
        break;
      }
      listed.add(values);
      frame.next = marks.latch;
    }
    return listed;
  }

  /** Where a schedule leaves it open, neighbouring iterations go to different threads. */
  private IntPredicate schedule(Team team) {
    boolean threads = !team.league;
    IntPredicate inTeam =
        dealt(threads ? Clause.Key.SCHEDULE : Clause.Key.DIST_SCHEDULE, team.size, strand.index);
    Team league = team.parent.team;
    return threads
            && visit.member
            && visit.scope.is(Kind.DISTRIBUTE)
            && !visit.scope.is(Kind.TEAMS)
            && league != null
        ? inTeam.and(dealt(Clause.Key.DIST_SCHEDULE, league.size, team.parent.index))
        : inTeam;
  }

  private IntPredicate dealt(Clause.Key key, int hands, int hand) {
    List<String> words = visit.scope.construct().clause(key).map(Clause::words).orElse(List.of());
    long chunk = Math.max(0, visit.argument(key).orElse(0));
    if (chunk == 0 && words.contains("static")) {
      int least = turns.count() / hands;
      int rest = turns.count() % hands;
      int first = hand * least + Math.min(hand, rest);
      return each -> each >= first && each < first + least + (hand < rest ? 1 : 0);
    }
    int size = (int) Math.min(Math.max(1, chunk), MAX_TURNS);
    int shift = words.contains("dynamic") || words.contains("guided") ? visit.share : 0;
    return each -> (each / size + shift) % hands == hand;
  }

  /** Goes to the body of its next iteration, or past the loop. */
  void advance() {
    int next = turn + 1;
    if (turn >= 0) {
      turns.pass(turn);
      visit.last = next == turns.count();
      machine.privates.checkSteps(visit, turn);
    }
    while (next < turns.count() && !isOwn.test(next)) {
      next++;
    }
    strand.moved();
    boolean done = next == turns.count();
    if (done && turns.ends.length == 0) {
      throw new Halt("too many iterations");
    }
    turn = done ? -1 : next;
    for (int i = 0; i < counters.length; i++) {
      counters[i].write(0, counters[i].size, done ? turns.ends[i] : turns.counter(turn, i));
    }
    if (!done) {
      machine.privates.step(visit, turn);
    }
    frame.pause = done ? outerPause : marks.latch;
    frame.next = done ? marks.exit : marks.body;
  }

  Occurrence at() {
    return visit.at;
  }

  String describe(int any) {
    boolean numbers =
        IntStream.range(0, counters.length).allMatch(i -> typeOf(counters[i].variable) != null);
    return numbers
        ? IntStream.range(0, counters.length).mapToObj(i -> counter(any, i)).collect(joining(", "))
        : "iteration " + any;
  }

  private String counter(int any, int depth) {
    Variable variable = counters[depth].variable;
    CType.Integral type = typeOf(variable);
    long value = turns.counter(any, depth);
    return variable == null || type == null
        ? ""
        : variable.name() + " = " + (type.signed() ? Numbers.narrow(value, type.bits()) : value);
  }

  private static CType.@Nullable Integral typeOf(@Nullable Variable variable) {
    return variable != null && variable.type() instanceof CType.Integral type ? type : null;
  }
}
