package heddle.translate;

import heddle.directives.Construct.Kind;
import heddle.emit.Pragma;
import java.util.List;
import java.util.Optional;

/** Spells translated constructs in one dialect. */
interface Wording {
  /** The most that a GPU's team can keep in its fast memory. */
  long SHARED_BYTES = 48 << 10;

  /**
   * The directives before a launch, and before each of its inner loops.
   *
   * @param sharedBytes the size of the arrays that the lanes of one unit share
   */
  List<List<Pragma>> launch(Launch launch, long sharedBytes);

  /** The directive of a loop in a function that parallel code calls, if it keeps one. */
  Optional<Pragma> orphan(Spread loop);

  /** The directive of a {@code DATA}, {@code ENTER_DATA}, {@code EXIT_DATA} or {@code UPDATE}. */
  Pragma data(Kind kind, List<Move> moves, Setting setting);
}
