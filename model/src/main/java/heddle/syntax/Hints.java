package heddle.syntax;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What the user's {@code heddle:} comments say.
 *
 * @param spared the loops and functions to leave alone
 * @param pure the functions that are stated to be pure, here or in a header: names by linker name
 * @param mistakes the comments that can't be understood, in order
 * @param offered in a translation, where the loops start that the user's directives mean
 */
public record Hints(
    List<Range> spared,
    List<Apart> apart,
    ImmutableMap<String, String> pure,
    List<Mistake> mistakes,
    Optional<ImmutableSet<Integer>> offered) {

  public static final Hints NONE = new Hints(List.of(), List.of(), ImmutableMap.of(), List.of());

  /** What comments alone say. */
  public Hints(
      List<Range> spared,
      List<Apart> apart,
      ImmutableMap<String, String> pure,
      List<Mistake> mistakes) {
    this(spared, apart, pure, mistakes, Optional.empty());
  }

  /** Whether a loop may get a directive. */
  public boolean offers(Range loop) {
    return offered.stream().allMatch(starts -> starts.contains(loop.start()));
  }

  /**
   * In each loop of some text, nothing written through one of these pointers is touched through
   * another.
   *
   * @param function the one whose variables the names mean, and not a lambda inside it
   * @param names without white space
   */
  public record Apart(Range text, Range function, List<String> names) {}

  /** A bad comment, in the file itself or in a header. */
  public record Mistake(Optional<Path> header, int line, String message) {}

  /** Whether a loop is spared, is inside text that is, or holds such text. */
  public boolean spares(Range loop) {
    return spared.stream().anyMatch(loop::overlaps);
  }
}
