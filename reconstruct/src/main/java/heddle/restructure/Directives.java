package heddle.restructure;

import heddle.syntax.Statement;
import java.util.List;

/**
 * The OpenMP of a new nest, whose own variables are all declared where they are private.
 *
 * @param threads whether it may start any, and {@code lanes} whether it may have {@code simd}
 */
record Directives(boolean threads, boolean lanes) {
  List<Statement> loop(boolean onThreads, boolean onLanes, boolean uneven) {
    String simd = lanes && onLanes ? " simd" : "";
    if (threads && onThreads) {
      return of("parallel for" + simd + (uneven ? " schedule(dynamic)" : ""));
    }
    return simd.isEmpty() ? List.of() : of("simd");
  }

  List<Statement> sum(List<String> totals) {
    return of("simd reduction(+ : " + String.join(", ", totals) + ")");
  }

  /** The directive that starts a team, or that shares out a loop in one. */
  List<Statement> ofTeam(String text) {
    return threads ? of(text) : List.of();
  }

  private static List<Statement> of(String text) {
    return List.of(new Statement.Pragma("omp " + text));
  }
}
