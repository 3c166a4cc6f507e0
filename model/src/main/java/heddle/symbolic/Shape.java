package heddle.symbolic;

import com.google.common.collect.Iterables;
import heddle.syntax.CType;
import java.util.ArrayList;
import java.util.List;

/**
 * The dimensions of a base.
 *
 * @param levels the types of {@code a[0]}, {@code a[0][0]} and so on; only the last is no array
 * @param array whether the base is a declared array, so that its first dimension has an extent too
 * @param wrapped whether that array is a {@code std::array}
 */
public record Shape(List<CType> levels, boolean array, boolean wrapped) {
  /** The shape of an object of this type. One that is no array is its own only element. */
  static Shape of(CType type) {
    return type instanceof CType.Array array
        ? new Shape(levelsOf(array.element()), true, array.wrapped())
        : new Shape(List.of(type), false, false);
  }

  static Shape behind(CType pointer) {
    if (pointer instanceof CType.Reference reference) {
      return of(reference.target());
    }
    CType target = pointer instanceof CType.Pointer known ? known.target() : new CType.Other(-1);
    return new Shape(levelsOf(target), false, false);
  }

  private static List<CType> levelsOf(CType element) {
    List<CType> levels = new ArrayList<>(List.of(element));
    while (Iterables.getLast(levels) instanceof CType.Array array) {
      levels.add(array.element());
    }
    return List.copyOf(levels);
  }

  public int rank() {
    return levels.size();
  }

  public CType element() {
    return Iterables.getLast(levels);
  }

  /** The size of an element, or 1 if it has none. */
  public long elementBytes() {
    return Math.max(1, element().bytes());
  }
}
