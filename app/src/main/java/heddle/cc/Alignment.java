package heddle.cc;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Set;

/**
 * Finds the source line that each line of a loop's copy comes from. A copy keeps the order, but may
 * add lines, split them and replace words, so this takes the rising assignment that is most alike.
 */
final class Alignment {
  /** The copy of a loop is never this many lines longer or shorter than the loop up to there. */
  private static final int MAX_DRIFT = 200;

  private Alignment() {}

  /** For each line of the copy, the index of its source line. */
  static int[] of(List<String> copy, List<String> source) {
    int[] partners = new int[copy.size()];
    if (source.isEmpty()) {
      return partners;
    }
    List<Set<String>> words = source.stream().map(Alignment::wordsOf).toList();
    // best[j] is the score so far if the latest line of the copy comes from line j.
    double[] best = new double[source.size()];
    int[][] before = new int[copy.size()][source.size()];
    for (int i = 0; i < copy.size(); i++) {
      Set<String> own = wordsOf(copy.get(i));
      double[] next = new double[best.length];
      int leader = 0;
      for (int j = 0; j < best.length; j++) {
        double score =
            Math.abs(i - j) > MAX_DRIFT
                ? 0
                : likeness(copy.get(i), own, source.get(j), words.get(j));
        // A second line from the same one counts less, so that equal neighbours stay apart.
        double staying = best[j] + (i == 0 ? score : score / 2);
        boolean moves = j > 0 && best[leader] + score > staying;
        next[j] = moves ? best[leader] + score : staying;
        before[i][j] = moves ? leader : j;
        leader = best[j] > best[leader] ? j : leader;
      }
      best = next;
    }
    int at = Doubles.indexOf(best, Doubles.max(best));
    for (int i = copy.size() - 1; i >= 0; i--) {
      partners[i] = at;
      at = before[i][at];
    }
    return partners;
  }

  private static Set<String> wordsOf(String line) {
    return ImmutableSet.copyOf(Preprocessed.wordsOf(line));
  }

  private static double likeness(String one, Set<String> some, String other, Set<String> others) {
    if (one.equals(other)) {
      return some.isEmpty() ? 0.1 : 2;
    }
    return Sets.intersection(some, others).size() / (Sets.union(some, others).size() + 1.0);
  }
}
