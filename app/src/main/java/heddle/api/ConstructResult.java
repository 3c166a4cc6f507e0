package heddle.api;

import heddle.api.LoopResult.Place;
import java.util.List;
import java.util.Optional;

/**
 * What Heddle found out about one directive that a file already has. Lines and columns are those of
 * the input, count from 1, and columns count bytes.
 *
 * @param line the line of the directive, or of the macro use that expands to it
 * @param column the column of the same
 * @param directive its name, such as {@code omp parallel for}
 * @param verdict whether it is right
 * @param reason why it is undecided, as a clause in lower case
 * @param findings its faults; there are some exactly if it is faulty
 */
public record ConstructResult(
    int line,
    int column,
    String directive,
    Verdict verdict,
    Optional<String> reason,
    List<Finding> findings) {

  public ConstructResult {
    findings = List.copyOf(findings);
  }

  /** Whether a directive is right. */
  public enum Verdict {
    /** Proved right for every input and every number of threads. */
    SAFE,
    /** Shown to be wrong. */
    FAULTY,
    /** Neither. */
    UNDECIDED
  }

  /**
   * One fault.
   *
   * @param code a stable name for its kind
   * @param message what is wrong, in the user's own names, as a clause in lower case
   * @param places the accesses or the clause that it is about
   * @param witness the inputs, threads and iterations with which it shows
   * @param fix the change that {@link FileResult#output} has for it, in words
   */
  public record Finding(
      String code,
      String message,
      List<Place> places,
      Optional<String> witness,
      Optional<String> fix) {

    public Finding {
      places = List.copyOf(places);
    }
  }
}
