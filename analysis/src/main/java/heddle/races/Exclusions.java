package heddle.races;

import heddle.calls.Services;
import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.ir.Instruction;
import heddle.ir.Operand;
import heddle.loops.Passage;
import heddle.probes.Paths;
import heddle.probes.Probe;
import heddle.symbolic.Address;
import heddle.symbolic.Base;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What keeps two accesses of a scene's threads from running at once, barriers aside. */
final class Exclusions {
  private final Scene scene;
  private final Predicate<Base> isOwn;

  /** {@code isOwn} says of which bases each thread has its own. */
  Exclusions(Scene scene, Predicate<Base> isOwn) {
    this.scene = scene;
    this.isOwn = isOwn;
  }

  /** Two steps exclude each other if they hold one of these in common. */
  Set<Object> heldAt(Step step) {
    Set<Object> held = new HashSet<>();
    step.innermost(scope -> scope.is(Kind.ATOMIC))
        .filter(stay -> isTarget(step, stay))
        .ifPresent(stay -> held.add(Kind.ATOMIC));
    if (!scene.scope().isOneTeam() || scene.scope().is(Kind.SIMD)) {
      return held;
    }
    for (Step.Stay stay : step.stays()) {
      if (stay.scope().is(Kind.CRITICAL)) {
        held.add(
            stay.scope().construct().clause(Clause.Key.NAME).map(Clause::words).orElse(List.of()));
      }
    }
    for (Passage.Call call : scene.locking) {
      int depth = call.path().size() - 1;
      lockOf(call)
          .filter(lock -> depth < step.path().size() && isHeld(lock, step, depth))
          .ifPresent(held::add);
    }
    return held;
  }

  /** Only the accesses to the target of an atomic statement are atomic. */
  private boolean isTarget(Step step, Step.Stay atomic) {
    List<Step> own = scene.steps.stream().filter(each -> each.stays().contains(atomic)).toList();
    String form =
        atomic.scope().construct().clause(Clause.Key.ACCESS).map(Clause::name).orElse("update");
    Address address = step.access().address();
    boolean read =
        own.stream().anyMatch(each -> !each.write() && each.access().address().equals(address));
    boolean written =
        own.stream().anyMatch(each -> each.write() && each.access().address().equals(address));
    return atomic.at().holds(step.path().get(step.path().size() - 1).instruction())
        && switch (form) {
          case "write" -> step.write();
          case "read" -> isCopied(step, atomic);
          default -> read && written;
        };
  }

  /** Whether a load's value is the statement's, and not a part of an address. */
  private static boolean isCopied(Step step, Step.Stay atomic) {
    return !step.write()
        && reachesStore(atomic, step.path().get(step.path().size() - 1).instruction());
  }

  private static boolean reachesStore(Step.Stay atomic, Instruction value) {
    return atomic.at().body().users(value).stream()
        .allMatch(
            user ->
                switch (user.opcode()) {
                  case STORE -> user.operand(0).equals(new Operand.Result(value.id()));
                  case TRUNC, ZEXT, SEXT, FCAST, PURE -> reachesStore(atomic, user);
                  default -> false;
                });
  }

  /** The lock that a call takes, if it is the same for all threads. */
  private Optional<Address> lockOf(Passage.Call call) {
    return call.addresses()
        .get(0)
        .filter(lock -> takes(call))
        .filter(
            lock -> !lock.variesIn(scene.nest().id()) && !(lock.base() instanceof Base.Anonymous))
        .filter(lock -> !isOwn.test(lock.base()));
  }

  private static boolean takes(Passage.Call call) {
    return Services.kindOf(call.instruction().callee()) == Services.Kind.LOCK;
  }

  /** Whether one of the routines on a step's path has taken a lock, and let go of none since. */
  private boolean isHeld(Address lock, Step step, int depth) {
    List<Passage.Position> callers = step.path().subList(0, depth);
    Passage.Position at = step.path().get(depth);
    List<Passage.Call> below =
        scene.locking.stream()
            .filter(
                call -> call.path().size() > depth && call.path().subList(0, depth).equals(callers))
            .toList();
    Predicate<Instruction> taking =
        each ->
            below.stream()
                .anyMatch(
                    call ->
                        call.path().size() == depth + 1
                            && call.instruction().equals(each)
                            && lockOf(call).equals(Optional.of(lock)));
    return Stream.concat(
            depth == 0
                ? scene.at.probe(Probe.Kind.ENTER).stream()
                : Stream.of(at.body().instructions().get(0)),
            below.stream()
                .filter(call -> !takes(call))
                .map(call -> call.path().get(depth).instruction()))
        .noneMatch(
            free ->
                free.id() == at.instruction().id()
                    || Paths.after(at.body(), free, taking).get(at.instruction().id()));
  }
}
