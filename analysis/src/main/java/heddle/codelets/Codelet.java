package heddle.codelets;

import heddle.directives.Hmpp;
import heddle.symbolic.Condition;
import heddle.syntax.CType;
import heddle.syntax.CodeletText.Function;
import heddle.syntax.CodeletText.Parameter;
import java.util.List;
import java.util.Optional;

/**
 * A function under one label.
 *
 * @param name unique in the file, and an identifier
 * @param group the name of what it shares buffers with, which is its own if it is in no group
 * @param variants one for each of its directives, in order
 * @param requirements what must hold for the bounds of its arguments to be right
 */
public record Codelet(
    String name,
    String group,
    Function function,
    List<Variant> variants,
    List<Argument> arguments,
    List<Condition> requirements) {

  /** A directive, and the back ends that it or its group asks for. */
  public record Variant(Hmpp directive, List<String> backends) {}

  /** The type that an array's elements have on a device. */
  public record Conversion(String spelling, CType type) {}

  /**
   * A parameter, and how it travels.
   *
   * @param buffer its place among its group's, or -1 if it is no array
   * @param extents C for each stated one, outermost first
   * @param sizesAnother whether it holds the extents of the parameter before it
   * @param manual whether the directives move it, and not the calls
   */
  public record Argument(
      Parameter parameter,
      int buffer,
      Usage usage,
      List<String> extents,
      boolean sizesAnother,
      boolean constant,
      boolean manual,
      Optional<Conversion> conversion) {}

  public Hmpp directive() {
    return variants.get(0).directive();
  }
}
