package heddle.codelets;

import com.google.common.collect.ImmutableMap;
import heddle.directives.Hmpp;
import heddle.symbolic.Condition;
import heddle.syntax.CType;
import heddle.syntax.CodeletText.Function;
import heddle.syntax.CodeletText.Parameter;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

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

  /**
   * A directive.
   *
   * @param backends those that it or its group asks for
   * @param fixed the integer parameters that its condition holds to one value, in this build
   */
  public record Variant(
      Hmpp directive, List<String> backends, ImmutableMap<String, Integer> fixed) {}

  /** The type that an array's elements have on a device. */
  public record Conversion(String spelling, CType type) {}

  /**
   * A parameter, and how it travels.
   *
   * @param buffer its place among its group's, or -1 if it is no array
   * @param extents C for each stated one, outermost first
   * @param manual whether the directives move it, and not the calls
   */
  public record Argument(
      Parameter parameter,
      int buffer,
      Usage usage,
      List<String> extents,
      boolean constant,
      boolean manual,
      Optional<Conversion> conversion) {}

  /** The places of the arguments that are arrays. */
  public IntStream arrays() {
    return IntStream.range(0, arguments.size()).filter(at -> arguments.get(at).buffer() >= 0);
  }

  public Hmpp directive() {
    return variants.get(0).directive();
  }
}
