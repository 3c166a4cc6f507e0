package heddle.syntax;

import static com.google.common.base.Preconditions.checkArgument;

/** The bytes of a file from {@code start} up to, and without, {@code end}. */
public record Range(int start, int end) {
  public Range {
    checkArgument(start <= end, "range %s..%s runs backwards", start, end);
  }

  public boolean contains(int offset) {
    return start <= offset && offset < end;
  }

  public boolean contains(Range other) {
    return start <= other.start && other.end <= end;
  }

  public boolean overlaps(Range other) {
    return start < other.end && other.start < end;
  }
}
