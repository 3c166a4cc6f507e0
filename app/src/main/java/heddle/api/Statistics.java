package heddle.api;

/**
 * Counts for one file or many.
 *
 * @param accessesSeen memory accesses inside loops, each counted once
 * @param accessesBounded those of them that have symbolic bounds
 * @param directivesInserted directives in the output that Heddle wrote
 * @param guardsInserted run-time tests in the output that Heddle wrote
 */
public record Statistics(
    int accessesSeen, int accessesBounded, int directivesInserted, int guardsInserted) {
  public static final Statistics NONE = new Statistics(0, 0, 0, 0);

  public Statistics plus(Statistics other) {
    return new Statistics(
        accessesSeen + other.accessesSeen,
        accessesBounded + other.accessesBounded,
        directivesInserted + other.directivesInserted,
        guardsInserted + other.guardsInserted);
  }
}
