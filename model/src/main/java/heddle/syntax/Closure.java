package heddle.syntax;

import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/**
 * All that a statement needs from outside it, and so what it takes to run it as a kernel. Text has
 * one char for each byte.
 *
 * @param localTypes the names of the types that mean something only inside its function or class
 * @param home the start of the declaration, at the level of a namespace, that holds it
 * @param callees where each declaration of a function that it calls can take a specifier
 * @param callsConstexpr whether it calls a {@code constexpr} function of the standard library
 * @param obstacle what a device can't have
 * @param unmarkable what a device can have only as a copy
 */
public record Closure(
    List<Capture> captures,
    List<String> localTypes,
    int home,
    List<Integer> callees,
    boolean callsConstexpr,
    Optional<String> obstacle,
    Optional<String> unmarkable,
    Extract extract) {

  /** The same with other offsets. */
  public Closure at(IntUnaryOperator place) {
    return new Closure(
        captures,
        localTypes,
        place.applyAsInt(home),
        callees.stream().map(place::applyAsInt).toList(),
        callsConstexpr,
        obstacle,
        unmarkable,
        extract.at(place));
  }

  /**
   * A variable.
   *
   * @param element the type under its extents and its outermost pointer, as any file can spell it
   * @param written the same as the user's file spells it, if that holds outside the function
   * @param extents outermost first; -1 for one that is set at run time
   * @param extentPins absent if the extents are plain numbers, and else the tests that a build has
   *     those of this one
   * @param number whether {@code element} is a number
   */
  public record Capture(
      String name,
      Form form,
      String element,
      Optional<String> written,
      List<Long> extents,
      Optional<List<String>> extentPins,
      long elementBytes,
      boolean number,
      Use use) {
    /** The extents that are left when it decays. */
    public List<Long> rows() {
      return extents.subList(form == Form.ARRAY ? 1 : 0, extents.size());
    }

    /** How many subscripts lead to an element. */
    public int rank() {
      return extents.size() + (form == Form.POINTER ? 1 : 0);
    }
  }

  /** The outermost layer of a variable's type, under any reference. */
  public enum Form {
    OBJECT,
    POINTER,
    ARRAY,
    /** It depends on a template's parameters. */
    UNKNOWN
  }

  /** The most that the statement asks of a variable, from the least. */
  public enum Use {
    /** It is never evaluated. */
    TYPE,
    /** It has a subscript for each dimension. */
    ELEMENTS,
    VALUE,
    /** An array is under {@code sizeof}, and nowhere else. */
    MEASURED,
    /** An array doesn't always decay. */
    WHOLE
  }

  /**
   * What a file of its own needs, in order to hold a statement of C.
   *
   * @param pieces in an order in which they compile
   * @param macros those of the statement itself
   * @param passed the integer macros that it can take as parameters
   * @param pins constant tests that another build means the same by all of this
   * @param sources the declarations in the user's own file that it copies, or takes a type from
   * @param names those that it and its pieces declare or use
   */
  public record Extract(
      List<Piece> pieces,
      List<Macro> macros,
      List<Passed> passed,
      List<String> pins,
      List<Range> sources,
      List<String> names,
      Optional<String> obstacle) {
    private Extract at(IntUnaryOperator place) {
      List<Range> moved =
          sources.stream()
              .map(own -> new Range(place.applyAsInt(own.start()), place.applyAsInt(own.end())))
              .toList();
      return new Extract(pieces, macros, passed, pins, moved, names, obstacle);
    }
  }

  /**
   * A declaration.
   *
   * @param order its place among the file's, or after all those if it is a function
   * @param onDevice whether it is a function or an object, and not a type
   */
  public record Piece(long order, String text, boolean onDevice, List<Macro> macros) {}

  /** {@code definition} is what follows {@code #define}. */
  public record Macro(String name, String definition) {}

  /** A macro, and the type of its value. */
  public record Passed(String name, String type) {}
}
