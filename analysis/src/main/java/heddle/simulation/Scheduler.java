package heddle.simulation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.directives.Item;
import heddle.ir.Operand;
import heddle.probes.Copy;
import heddle.probes.Occurrence;
import heddle.probes.Probe;
import heddle.probes.Scope;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lets the threads take turns, and does what each construct says when one enters or leaves it. */
final class Scheduler {
  private static final String ATOMICS = "atomic";
  private static final int CONSTRUCT_STEPS = 8;
  private static final int MAX_STREAK = 64;

  private final Machine machine;
  private final Deque<Strand> ready = new ArrayDeque<>();
  private final Locks locks = new Locks();
  private final Map<List<Integer>, Integer> ids = new HashMap<>();
  private final Map<Op, Occurrence> occurrences = new HashMap<>();
  private final Map<Occurrence, Walk.Marks> marks = new HashMap<>();
  private final boolean flushes;
  private boolean picked;
  private int streak;

  /** The constructs that were entered with no {@code if} clause false. */
  final Set<Scope> exercised = new HashSet<>();

  Scheduler(Machine machine) {
    this.machine = machine;
    this.flushes = machine.unit.text().scopes().stream().anyMatch(scope -> scope.is(Kind.FLUSH));
  }

  /** Whether the order of the threads has decided anything. */
  boolean hadAChoice() {
    return picked || locks.isUsed();
  }

  /** Runs a thread, and those that it makes, to its end. */
  void run(Strand first) {
    ready.add(first);
    while (!ready.isEmpty()) {
      Strand strand = next();
      if (isAtAMove(strand)) {
        if (step(strand)) {
          ready.add(strand);
        }
        continue;
      }
      Machine.Break reason = machine.run(strand);
      while (reason == Machine.Break.CONSTRUCT
          && (isAtAMove(strand) ? later(strand) : step(strand))) {
        reason = machine.run(strand);
      }
      if (reason == Machine.Break.END) {
        return;
      }
      if (reason == Machine.Break.PAUSE) {
        requireNonNull(requireNonNull(strand.visit).walk).advance();
      }
      if (reason != Machine.Break.CONSTRUCT) {
        ready.add(strand);
      }
    }
    throw new Halt("a barrier that only some threads reach");
  }

  private Strand next() {
    if (machine.exploration == null) {
      return ready.remove();
    }
    Strand strand =
        machine.exploration.next(
            machine,
            locks,
            ready.stream().sorted(Comparator.comparingInt(each -> each.id)).toList());
    ready.remove(strand);
    return strand;
  }

  /**
   * Whether a thread of an exploration is at an act of synchronization, which is a move by itself.
   */
  private boolean isAtAMove(Strand strand) {
    if (machine.exploration == null) {
      return false;
    }
    Op op = strand.frame.code.ops[strand.frame.next];
    if (op.probe == null) {
      boolean locking = op.kind == Op.Kind.CALL && Locks.isLocking(op.name);
      if (locking) {
        machine.exploration.determinacy.checkCall(strand, op);
      }
      return locking;
    }
    return (op.probe.kind() == Probe.Kind.ENTER || op.probe.kind() == Probe.Kind.LEAVE)
        && !requireNonNull(strand.visit).scope.picksOne();
  }

  /** Takes a thread over a probe or a lock. If it doesn't go on at once, it has been queued. */
  private boolean step(Strand strand) {
    machine.heap.spend(CONSTRUCT_STEPS);
    Frame frame = strand.frame;
    Op op = frame.code.ops[frame.next];
    Probe probe = op.probe;
    if (probe == null) {
      return locks.call(strand, op) ? goesOn(strand) : later(strand);
    }
    if (probe.kind() == Probe.Kind.BEGIN) {
      strand.visit =
          new Visit(occurrences.computeIfAbsent(op, any -> find(frame, probe)), strand.visit);
    }
    Visit visit = requireNonNull(strand.visit);
    long[] values = frame.values;
    switch (probe.kind()) {
      case BEGIN -> {}
      case ARGUMENT -> visit.arguments.put(probe.index(), values[op.inputs[Probe.NUMBER]]);
      case SECTION -> {
        long from = values[op.inputs[Probe.FROM]];
        boolean empty = values[op.inputs[Probe.NUMBER]] == 0;
        visit.sections.put(
            probe.index(), new Visit.Section(from, empty ? from : values[op.inputs[Probe.TO]]));
      }
      case ENTER -> {
        return enter(strand, visit);
      }
      case LEAVE -> {
        return leave(strand, visit);
      }
    }
    Machine.resume(frame, 0);
    return true;
  }

  private Occurrence find(Frame frame, Probe probe) {
    Occurrence found =
        machine.unit.in(frame.code.routine.name()).stream()
            .filter(each -> each.scope().id() == probe.scope())
            .findFirst()
            .orElseThrow(() -> new Halt("a construct in a function without a source"));
    if (found.obstacle().isPresent()) {
      throw new Halt("a construct that isn't modelled");
    }
    return found;
  }

  /** Even a greedy thread gives way in the end, as it may be polling. */
  private boolean goesOn(Strand strand) {
    return (machine.inputs.order().isGreedy() && ++streak % MAX_STREAK != 0) || later(strand);
  }

  private boolean later(Strand strand) {
    ready.add(strand);
    return false;
  }

  private boolean enter(Strand strand, Visit visit) {
    Scope scope = visit.scope;
    if (machine.exploration != null) {
      machine.exploration.determinacy.checkConstruct(strand, visit.at);
    }
    if (scope.is(Kind.ORDERED) && !isNextInOrder(visit)) {
      return later(strand);
    }
    Object lock = lockOf(strand, visit);
    if (!lock.equals("") && !locks.take(strand, lock)) {
      return later(strand);
    }
    strand.atomic = scope.is(Kind.ATOMIC);
    strand.moved();
    machine.device.enter(strand, visit);
    if (visit.tookDevice) {
      machine.privates.bind(strand, visit, copy -> copy.kind() == Copy.Kind.DEVICE);
    }
    if (visit.allows("parallel") && visit.allows("target") && visit.allows("simd")) {
      exercised.add(scope);
    }
    if (scope.forks()) {
      fork(strand, visit);
      return false;
    }
    begin(strand, visit);
    return true;
  }

  private static boolean isNextInOrder(Visit ordered) {
    Walk walk = loopAround(ordered);
    return walk.turns.firstOpen >= walk.turn;
  }

  private static Walk loopAround(Visit inner) {
    Visit visit = inner;
    while (visit != null && !visit.scope.has(Clause.Key.ORDERED)) {
      visit = visit.outer;
    }
    if (visit == null || visit.walk == null) {
      throw new Halt("`ordered` outside an ordered loop");
    }
    return visit.walk;
  }

  /** The key of the lock that a construct holds, or the empty string. */
  private Object lockOf(Strand strand, Visit visit) {
    Scope scope = visit.scope;
    if (scope.is(Kind.CRITICAL)) {
      return List.of(
          scope.construct().clause(Clause.Key.NAME).map(Clause::words).orElse(List.of()),
          strand.group);
    }
    if (scope.is(Kind.ORDERED)) {
      return loopAround(visit).turns;
    }
    // Taking too much to synchronize can only hide a race.
    boolean orders =
        scope.is(Kind.FLUSH) || (scope.is(Kind.ATOMIC) && (flushes || scope.has(Clause.Key.HINT)));
    return orders ? ATOMICS : "";
  }

  /** Starts a thread on a construct's statement. It is still at the probe that enters it. */
  private void begin(Strand strand, Visit visit) {
    Scope scope = visit.scope;
    long lastShared = machine.heap.serial();
    boolean lanes = scope.is(Kind.SIMD) && visit.allows("simd") && strand.lanes == null;
    if (visit.member || lanes) {
      machine.privates.renewLocals(strand, visit);
    }
    machine.privates.bind(strand, visit, copy -> copy.kind() != Copy.Kind.DEVICE);
    if (visit.member
        ? scope.spreads()
        : scope.sharesOut() || scope.is(Kind.SINGLE) || scope.is(Kind.SECTIONS)) {
      visit.share = strand.shares++;
    }
    Machine.resume(strand.frame, scope.picksOne() && isPicked(strand, visit) ? 1 : 0);
    if (scope.spreads()) {
      Walk walk =
          new Walk(
              machine,
              strand,
              visit,
              marks.computeIfAbsent(visit.at, at -> Walk.Marks.of(at, strand.frame.code)));
      visit.walk = walk;
      if (lanes) {
        long width = visit.argument(Clause.Key.SAFELEN).orElse(Long.MAX_VALUE);
        strand.lanes = new Lanes(walk, strand.frame, width, lastShared);
      }
      walk.advance();
    }
  }

  private boolean isPicked(Strand strand, Visit visit) {
    int size = strand.team == null || strand.team.league ? 1 : strand.team.size;
    int index = size == 1 ? 0 : strand.index;
    if (visit.scope.is(Kind.SECTION)) {
      Visit sections = requireNonNull(visit.outer);
      sections.last = sections.sectionsSeen++ % size == index;
      return sections.last;
    }
    picked |= visit.scope.is(Kind.SINGLE);
    return index == (visit.scope.is(Kind.MASTER) ? 0 : singleOf(size));
  }

  private int singleOf(int threads) {
    return machine.inputs.order().isReversed() ? 0 : threads - 1;
  }

  private void fork(Strand parent, Visit visit) {
    Exploration exploration = machine.exploration;
    Team team =
        exploration == null
            ? TeamSizes.teamFor(parent, visit, machine.libc.threads)
            : new Team(
                parent, visit.at, exploration.determinacy.threadsFor(visit, exploration), false);
    for (int index = 0; index < team.size; index++) {
      int id = ids.computeIfAbsent(List.of(parent.id, index), any -> ids.size() + 1);
      Strand member = new Strand(id, team, index, parent.frame.fork());
      machine.heap.spend(CONSTRUCT_STEPS + member.frame.values.length / 32);
      member.visit = new Visit(visit);
      member.locals = index == 0 ? parent.locals : id;
      member.group = team.league ? id : parent.group;
      member.onDevice = parent.onDevice;
      if (exploration != null && visit.scope.spreads()) {
        member.apart = true;
        member.lastShared = machine.heap.serial();
      }
      member.acquire(parent.clock());
      member.tick();
      machine.localize(member);
      broadcast(parent, member, visit);
      team.members.add(member);
    }
    parent.tick();
    for (Strand member :
        machine.inputs.order().isReversed() ? Lists.reverse(team.members) : team.members) {
      begin(member, requireNonNull(member.visit));
      ready.add(member);
    }
  }

  private void broadcast(Strand parent, Strand member, Visit visit) {
    for (Item item : visit.scope.construct().items(Clause.Key.BROADCAST)) {
      Operand address =
          item.variable().flatMap(visit.at::homeOf).orElseThrow(() -> new Halt("copyin")).address();
      String name = ((Operand.GlobalAddress) address).name();
      machine.globals.of(name, member.locals).assign(machine.globals.of(name, parent.locals));
    }
  }

  private boolean leave(Strand strand, Visit visit) {
    Team team = strand.team;
    if (strand.lanes != null && strand.lanes.walk.equals(visit.walk)) {
      strand.lanes = null;
    }
    if (visit.member) {
      join(requireNonNull(team), visit, strand.frame.next);
      return false;
    }
    boolean shared = team != null && visit.share >= 0;
    boolean over = !shared;
    if (team != null && shared && visit.walk != null && ++visit.walk.turns.left == team.size) {
      team.loops.remove(visit.share);
      over = !visit.scope.has(Clause.Key.NOWAIT);
    }
    machine.privates.unbind(strand, visit, shared, over);
    machine.device.leave(strand, visit);
    Object lock = lockOf(strand, visit);
    if (visit.scope.is(Kind.ORDERED)) {
      loopAround(visit).turns.pass(loopAround(visit).turn);
    }
    if (machine.exploration != null && strand.touchedAtomically.size() > 1) {
      throw new Halt("an atomic statement with plain accesses");
    }
    strand.touchedAtomically.clear();
    strand.atomic = false;
    strand.visit = visit.outer;
    strand.moved();
    Machine.resume(strand.frame, 0);
    if (!lock.equals("")) {
      locks.release(strand, lock);
      return goesOn(strand);
    }
    return team == null
        || team.league
        || !visit.scope.endsInBarrier()
        || await(team, strand, visit);
  }

  private boolean await(Team team, Strand strand, Visit visit) {
    team.waiting.add(strand);
    if (team.waiting.size() == team.size) {
      team.waiting.forEach(each -> strand.acquire(each.clock()));
      team.waiting.forEach(each -> each.acquire(strand.clock()));
      team.waiting.forEach(Strand::tick);
      copyPrivates(team, visit);
      ready.addAll(team.waiting);
      team.waiting.clear();
    }
    return false;
  }

  private void copyPrivates(Team team, Visit single) {
    for (Item item : single.scope.construct().items(Clause.Key.COPYPRIVATE)) {
      Operand home =
          item.variable()
              .flatMap(single.at::homeOf)
              .orElseThrow(() -> new Halt("copyprivate"))
              .address();
      Allocation source =
          machine.heap.at(team.members.get(singleOf(team.size)).frame.addressOf(home), 0);
      team.members.forEach(
          member -> machine.heap.at(member.frame.addressOf(home), 0).assign(source));
    }
  }

  /** The last member to end brings its parent to the same probe. */
  private void join(Team team, Visit ended, int probe) {
    team.ended.add(ended);
    if (team.ended.size() == team.size) {
      Strand parent = team.parent;
      parent.frame.next = probe;
      team.members.forEach(member -> parent.acquire(member.clock()));
      team.ended.forEach(visit -> machine.privates.unbind(parent, visit, false, true));
      team.members.forEach(member -> member.frame.objects.forEach(machine.heap::free));
      ready.add(parent);
    }
  }
}
