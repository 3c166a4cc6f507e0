package heddle.directives;

import heddle.syntax.Range;

/** A directive breaks the grammar of its dialect. */
final class Malformed extends Exception {
  private static final long serialVersionUID = 1L;

  private final int offset;

  Malformed(Range place, String message) {
    super(message, null, false, false);
    this.offset = place.start();
  }

  int offset() {
    return offset;
  }
}
