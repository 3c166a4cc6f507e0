package heddle.emit;

import heddle.plan.Region;
import heddle.syntax.Expression;
import java.util.List;

/**
 * The calls with which an instrumented build counts how often each region runs in parallel. Both
 * take the offset of the region's first byte and a test, and give the test's value. Whoever builds
 * the text defines them.
 */
public final class Counting {
  /** Stands around the tests of a guard. */
  public static final String GUARDED = "HEDDLE_COUNT_GUARDED";

  /** Stands, with a test of 1, before a region that has no guard. */
  public static final String UNGUARDED = "HEDDLE_COUNT_UNGUARDED";

  private Counting() {}

  /** The same region, with its guard inside a call. */
  static Region guardOf(Region region) {
    return region.guardedBy(
        call(region),
        region.copied() || (region.guard().isEmpty() && !region.instances().isEmpty()));
  }

  /** Whether a region is directives alone, which on a device have no clause to hold a guard. */
  static boolean isBare(Region region) {
    return region.guard().isEmpty() && !region.copied() && region.instances().isEmpty();
  }

  /** The lines that go before a bare region. They leave it one statement. */
  static List<String> prefixOf(Region region) {
    String count = "if (!" + call(region).print() + ") {} else";
    return region
        .build()
        .map(test -> List.of("#if " + test.print(), count, "#endif"))
        .orElse(List.of(count));
  }

  private static Expression call(Region region) {
    boolean guarded = !region.guard().isEmpty();
    return new Expression.Call(
        guarded ? GUARDED : UNGUARDED,
        List.of(
            Expression.of(region.range().start()),
            // The parentheses keep a comma between template arguments from ending the macro's.
            Expression.of(
                guarded ? "(" + Expression.join("&&", region.guard()).print() + ")" : "1")));
  }
}
