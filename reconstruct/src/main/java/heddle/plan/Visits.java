package heddle.plan;

import heddle.ir.Routine;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.verdict.Subject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Guesses how often a program gets to a loop. Only costs rest on this, never a proof. */
final class Visits {
  private static final int MAX_DEPTH = 4;

  private Visits() {}

  /** Whether a file's {@code main} gets to a loop by one chain of calls, none of them in a loop. */
  static boolean isSingle(Subject subject, Site site) {
    if (subject.body().flow().parentOf(site.blocks()).isPresent()
        || !subject.unit().routines().containsKey("main")) {
      return false;
    }
    String name = subject.body().routine().name();
    for (int depth = 0; depth < MAX_DEPTH && !name.equals("main"); depth++) {
      Optional<Routine> caller = onlyCaller(subject, name);
      if (caller.isEmpty()) {
        return false;
      }
      name = caller.get().name();
    }
    return name.equals("main");
  }

  /** Whether the file itself calls a function. */
  static boolean hasCaller(Subject subject) {
    return callersOf(subject, subject.body().routine().name()).findAny().isPresent();
  }

  /** The routine around each call. */
  private static Stream<Routine> callersOf(Subject subject, String callee) {
    return subject.unit().routines().values().stream()
        .flatMap(
            each ->
                each.blocks().stream()
                    .flatMap(block -> block.instructions().stream())
                    .filter(step -> step.callee().equals(callee))
                    .map(call -> each));
  }

  private static Optional<Routine> onlyCaller(Subject subject, String callee) {
    List<Routine> callers = callersOf(subject, callee).limit(2).toList();
    if (callers.size() != 1) {
      return Optional.empty();
    }
    Body body = subject.nests().bodyOf(callers.get(0));
    return callers.stream()
        .filter(
            any ->
                body.instructions().stream()
                    .filter(step -> step.callee().equals(callee))
                    .allMatch(call -> body.flow().isInSameLoop(0, body.blockOf(call))))
        .findFirst();
  }
}
