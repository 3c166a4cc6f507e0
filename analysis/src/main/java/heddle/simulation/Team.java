package heddle.simulation;

import heddle.probes.Occurrence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The threads that one visit of a construct has made. */
final class Team {
  final Strand parent;
  final Occurrence at;
  final int size;

  /** Whether each member is a team of a league, or a gang, rather than a thread. */
  final boolean league;

  final List<Strand> members = new ArrayList<>();

  /** The visits of the members that have ended. */
  final List<Visit> ended = new ArrayList<>();

  /** The members at a barrier. */
  final List<Strand> waiting = new ArrayList<>();

  /** The loops that some member is in or has yet to reach, by {@link Strand#shares}. */
  final Map<Integer, Turns> loops = new HashMap<>();

  Team(Strand parent, Occurrence at, int size, boolean league) {
    this.parent = parent;
    this.at = at;
    this.size = size;
    this.league = league;
  }
}
