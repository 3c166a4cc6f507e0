package heddle.api;

import heddle.syntax.Range;
import java.io.Serializable;
import java.util.List;

/** Internal: what verification needs to know about a file, beyond its result. Immutable. */
@SuppressWarnings("serial") // The serial form only travels to and from a worker of the same build.
public final class Instrumentation implements Serializable {
  public static final Instrumentation NONE = new Instrumentation(new byte[0], List.of());

  private final byte[] counting;
  private final List<Range> loops;

  public Instrumentation(byte[] counting, List<Range> loops) {
    this.counting = counting.clone();
    this.loops = List.copyOf(loops);
  }

  /** The output with calls that count its guards; no bytes if it has no directives. */
  public byte[] counting() {
    return counting.clone();
  }

  /** The text of each loop, in the input without what Heddle had inserted. */
  public List<Range> loops() {
    return loops;
  }
}
