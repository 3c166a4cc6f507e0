package heddle.simulation;

import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.probes.Occurrence;
import heddle.probes.Scope;

/** How many threads a construct gets. Primes keep a stride from landing on one thread each time. */
final class TeamSizes {
  static final int THREADS = 13;
  private static final int MAX_THREADS = 64;
  private static final int LEAGUE = 3;
  private static final int NESTED = 5;

  private TeamSizes() {}

  /** {@code wanted} is the number that the program has set for a host's teams. */
  static Team teamFor(Strand parent, Visit visit, int wanted) {
    Scope scope = visit.scope;
    boolean several = visit.argument(Clause.Key.NUM_GANGS).orElse(2) > 1;
    boolean league = (scope.is(Kind.TEAMS) || scope.is(Kind.GANGS)) && several;
    long size;
    if (league) {
      size = Math.min(visit.argument(Clause.Key.NUM_GANGS).orElse(THREADS), gangsOf(visit.at));
    } else if (scope.is(Kind.THREADS)) {
      size = threadsOf(parent, visit, wanted);
    } else {
      boolean lanes =
          !scope.isOpenMp()
              && scope.spreads()
              && (several
                  || !scope.has(Clause.Key.GANG)
                  || scope.has(Clause.Key.VECTOR)
                  || scope.has(Clause.Key.WORKER));
      size = !lanes || hasOneLane(visit) ? 1 : parent.team == null ? THREADS : NESTED;
    }
    boolean off =
        !visit.allows(scope.is(Kind.THREADS) && !league ? "parallel" : "teams")
            || (!scope.isOpenMp() && isSwitchedOff(visit));
    return new Team(parent, visit.at, off ? 1 : (int) Math.max(1, size), league);
  }

  /** OpenACC launches one gang where no loop would use more. */
  private static int gangsOf(Occurrence at) {
    Scope scope = at.scope();
    if (scope.spreads()) {
      return THREADS;
    }
    boolean used =
        scope.isOpenMp()
            || scope.has(Clause.Key.NUM_GANGS)
            || at.andInner().anyMatch(each -> each.scope().sharesOut());
    return used ? LEAGUE : 1;
  }

  private static long threadsOf(Strand parent, Visit visit, int wanted) {
    long limit = MAX_THREADS;
    for (Visit each = visit; each != null; each = each.outer) {
      limit = Math.min(limit, each.argument(Clause.Key.VECTOR_LENGTH).orElse(limit));
    }
    for (Team team = parent.team; team != null && !team.league; team = team.parent.team) {
      // Nested teams are off unless the environment switches them on.
      limit = team.size > 1 ? 1 : limit;
    }
    boolean nested = parent.team != null && parent.team.size > 1;
    return Math.min(limit, visit.argument(Clause.Key.NUM_THREADS).orElse(nested ? NESTED : wanted));
  }

  private static boolean hasOneLane(Visit visit) {
    for (Visit each = visit; each != null; each = each.outer) {
      if (each.argument(Clause.Key.VECTOR_LENGTH).orElse(2) == 1) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSwitchedOff(Visit visit) {
    for (Visit each = visit; each != null; each = each.outer) {
      if (each.scope.offloads() && !each.allows("")) {
        return true;
      }
    }
    return false;
  }
}
