package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.syntax.Range;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** How the function that is being planned shares a device's data with its callers and callees. */
final class Residency {
  /** A callee's region, and the terms on which a caller may switch it on. */
  record Guest(Region region, Resident terms) {}

  /** What is known of the file's other functions. */
  interface Callees {
    /** Whether a function, or one that it calls, has a parallel loop. */
    boolean mayLaunch(String routine);

    /** Whether a function may call itself, where a nest shows only the outermost call. */
    boolean recurs(String routine);

    /** The region that holds a loop of a function, or none if the loop stays on the host. */
    Optional<Guest> guestAt(String routine, int header) throws Refusal;
  }

  private final Optional<Callees> callees;
  private final boolean called;
  private final Map<Range, Resident> offered = new HashMap<>();

  /** The function is {@code called} if its regions are to be guests. */
  Residency(Optional<Callees> callees, boolean called) {
    this.callees = callees;
    this.called = called;
  }

  static Residency alone() {
    return new Residency(Optional.empty(), false);
  }

  boolean isCalled() {
    return called;
  }

  boolean mayLaunch(String routine) {
    return callees.filter(known -> known.mayLaunch(routine)).isPresent();
  }

  boolean recurs(String routine) {
    return callees.filter(known -> known.recurs(routine)).isPresent();
  }

  Optional<Guest> guestAt(String routine, int header) throws Refusal {
    return callees.orElseThrow(Residency::unknownLoop).guestAt(routine, header);
  }

  /** Such a callee may have kernels of its own, whose guards would go by the host's data. */
  static Refusal unknownLoop() {
    return new Refusal(Cause.NOT_ON_DEVICE.at(-1, "a call with a loop between kernels"));
  }

  void offer(Resident region) {
    offered.put(region.study().range(), region);
  }

  Optional<Resident> offerOf(Region region) {
    return Optional.ofNullable(offered.get(region.range()));
  }
}
