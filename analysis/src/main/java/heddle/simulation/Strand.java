package heddle.simulation;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A thread of the host or the device, with its vector clock. */
final class Strand {
  /** The same for the same member of each team that its parent makes. */
  final int id;

  final @Nullable Team team;

  /** Its number in that team. */
  final int index;

  Frame frame;

  /** The innermost construct that it is in. */
  @Nullable Visit visit;

  /** Whose thread-local variables it has: a team's first member has its parent's. */
  int locals;

  /** The threads that a lock keeps apart have the same. */
  int group;

  /** How many constructs that share out work it has entered in its team. */
  int shares;

  boolean onDevice;
  boolean atomic;
  @Nullable Lanes lanes;

  /**
   * The shared places that its atomic statement has touched. All count as atomic, though only one
   * is.
   */
  final Set<Long> touchedAtomically = new HashSet<>();

  /** Whether each of its iterations counts as a thread. */
  boolean apart;

  /** Later objects are then the iterations' own. */
  long lastShared = Long.MAX_VALUE;

  private int[] clock = {};
  private @Nullable Moment moment;

  Strand(int id, @Nullable Team team, int index, Frame frame) {
    this.id = id;
    this.team = team;
    this.index = index;
    this.frame = frame;
  }

  int[] clock() {
    return clock;
  }

  /** Whether all that a thread did at a moment has happened before what this one does now. */
  boolean follows(Moment earlier) {
    int other = earlier.strand().id;
    if (other == id) {
      return !apart
          || earlier.turn() == moment().turn()
          || !Objects.equals(earlier.walk(), moment().walk());
    }
    return other < clock.length && earlier.time() <= clock[other];
  }

  /** Comes after all that some clock has seen. */
  void acquire(int[] other) {
    clock = joined(clock, other);
  }

  /** The later of two clocks in each part. It may reuse the first. */
  static int[] joined(int[] own, int[] other) {
    int[] both = own.length < other.length ? Arrays.copyOf(own, other.length) : own;
    for (int i = 0; i < other.length; i++) {
      both[i] = Math.max(both[i], other[i]);
    }
    return both;
  }

  /** Starts a new time, which nobody has seen. */
  void tick() {
    clock = clock.length > id ? clock : Arrays.copyOf(clock, id + 1);
    clock[id]++;
    moved();
  }

  /** Says that it is in another construct or iteration now. */
  void moved() {
    moment = null;
  }

  Moment moment() {
    if (moment == null) {
      moment = Moment.of(this, id < clock.length ? clock[id] : 0);
    }
    return moment;
  }

  /** Its ancestor in a team, or itself. */
  @SuppressWarnings("ReferenceEquality") // A team is an event of a run.
  @Nullable Strand memberOf(Team outer) {
    return team == null ? null : team == outer ? this : team.parent.memberOf(outer);
  }
}
