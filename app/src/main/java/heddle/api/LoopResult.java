package heddle.api;

import java.util.List;
import java.util.Optional;

/**
 * What Heddle found out about one loop, and what it did with it. Lines and columns are those of the
 * input, count from 1, and columns count bytes.
 *
 * @param line the line of the loop's keyword, or of the macro use that expands to it
 * @param column the column of the same
 * @param function the name of the function around the loop
 * @param verdict whether the loop may run in parallel
 * @param action what happened to it in the output
 * @param reason why it isn't parallel, or why a parallel loop was left
 * @param places the accesses or other text that the reason is about
 * @param notes the witness of a dependence, hints and caveats
 * @param conditions C expressions that must all hold for the loop to run in parallel
 * @param clauses its clauses, such as {@code private(j)}
 * @param bounds what it touches, one entry a base
 * @param accessesSeen its memory accesses, with those of inner loops
 * @param accessesBounded those of them that have symbolic bounds
 * @param internalFault whether a fault in Heddle left the loop alone
 * @param assumed the facts that the user stated in comments, which Heddle took without proof
 * @param transfers what moves to or from a device around the region that starts with this loop
 * @param restructured what was done to the nest that it is part of, if that got a new order. The
 *     verdict is still about the loop as it is written
 */
public record LoopResult(
    int line,
    int column,
    String function,
    Verdict verdict,
    Action action,
    Optional<Reason> reason,
    List<Place> places,
    List<String> notes,
    List<String> conditions,
    List<String> clauses,
    List<Bounds> bounds,
    int accessesSeen,
    int accessesBounded,
    boolean internalFault,
    List<String> assumed,
    List<Transfer> transfers,
    List<String> restructured) {

  public LoopResult {
    places = List.copyOf(places);
    notes = List.copyOf(notes);
    conditions = List.copyOf(conditions);
    clauses = List.copyOf(clauses);
    bounds = List.copyOf(bounds);
    assumed = List.copyOf(assumed);
    transfers = List.copyOf(transfers);
    restructured = List.copyOf(restructured);
  }

  /** Internal: a result with nothing assumed and nothing transferred. */
  public LoopResult(
      int line,
      int column,
      String function,
      Verdict verdict,
      Action action,
      Optional<Reason> reason,
      List<Place> places,
      List<String> notes,
      List<String> conditions,
      List<String> clauses,
      List<Bounds> bounds,
      int accessesSeen,
      int accessesBounded,
      boolean internalFault) {
    this(
        line,
        column,
        function,
        verdict,
        action,
        reason,
        places,
        notes,
        conditions,
        clauses,
        bounds,
        accessesSeen,
        accessesBounded,
        internalFault,
        List.of(),
        List.of(),
        List.of());
  }

  /** Internal: the same result, resting on these facts of the user's. */
  public LoopResult assuming(List<String> facts) {
    return new LoopResult(
        line,
        column,
        function,
        verdict,
        action,
        reason,
        places,
        notes,
        conditions,
        clauses,
        bounds,
        accessesSeen,
        accessesBounded,
        internalFault,
        facts,
        transfers,
        restructured);
  }

  /** Whether a loop may run in parallel. */
  public enum Verdict {
    /** Proved parallel. Its size may still be tested at run time. */
    PARALLEL,
    /** Parallel under conditions that are tested at run time. */
    GUARDED,
    /** Its iterations depend on each other. */
    SERIAL,
    /** It holds something that the analysis doesn't model. */
    UNKNOWN
  }

  /** What happened to a loop in the output. */
  public enum Action {
    /** It got a directive, or is the outermost of a restructured nest. */
    ANNOTATED,
    /** It lies inside an annotated loop, or is collapsed into one. */
    ENCLOSED,
    /** It runs as it did. */
    LEFT
  }

  /**
   * Why a loop has no directive.
   *
   * @param code a stable name for the kind of reason
   * @param message the reason in the user's own names, as a clause in lower case
   * @param advice the change that would remove it, if there is one
   */
  public record Reason(String code, String message, Optional<String> advice) {}

  /** A stretch of the input: where it starts, and its length in bytes. */
  public record Place(int line, int column, int length) {}

  /**
   * What a loop touches through one array or pointer.
   *
   * @param name the array or pointer as the source spells it
   * @param range the elements, such as {@code a[0 .. n - 1]}; empty if they have no bounds
   * @param read whether the loop may read them
   * @param written whether the loop may write them
   */
  public record Bounds(String name, Optional<String> range, boolean read, boolean written) {}

  /**
   * Memory that a device needs.
   *
   * @param data the variable or its section, as the directive spells it
   * @param direction which way it is copied
   * @param bytes its size, as a C expression
   */
  public record Transfer(String data, Direction direction, String bytes) {}

  /** Which way memory is copied. */
  public enum Direction {
    /** To the device, before the region. */
    IN,
    /** Back to the host, after it. */
    OUT,
    /** There and back. */
    BOTH,
    /** It is only allocated on the device. */
    NEITHER
  }
}
