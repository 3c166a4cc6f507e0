package heddle.simulation;

import heddle.directives.Construct;
import org.jspecify.annotations.Nullable;

/**
 * Where a thread was when it made some accesses.
 *
 * @param time its own part of its clock
 * @param shares its {@link Strand#shares}
 * @param walk the innermost loop of which it had an iteration, and {@code turn} that iteration
 */
record Moment(
    Strand strand, int time, @Nullable Visit visit, int shares, @Nullable Walk walk, int turn) {
  static Moment of(Strand strand, int time) {
    Visit inLoop = strand.visit;
    while (inLoop != null && inLoop.walk == null) {
      inLoop = inLoop.outer;
    }
    Walk walk = inLoop == null ? null : inLoop.walk;
    return new Moment(
        strand, time, strand.visit, strand.shares, walk, walk == null ? -1 : walk.turn);
  }

  /** The construct in which its thread had a share of its team's work. */
  @Nullable Visit share() {
    Visit each = visit;
    while (each != null && each.share < 0 && !each.member) {
      each = each.outer;
    }
    return each != null && each.share >= 0 ? each : null;
  }

  /** Who it is, as a member of a team. */
  String describe(Team team) {
    Strand member = strand.memberOf(team);
    String noun =
        !team.league ? "thread " : team.at.scope().is(Construct.Kind.TEAMS) ? "team " : "gang ";
    String who = noun + (member == null ? 0 : member.index);
    return walk == null || turn < 0 ? who : walk.describe(turn) + " in " + who;
  }
}
