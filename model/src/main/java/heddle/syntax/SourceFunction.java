package heddle.syntax;

import java.math.BigInteger;
import java.util.List;

/**
 * A function's definition.
 *
 * @param loops its outermost loops, in order
 * @param callRuns each run of neighbouring statements of which two or more call the user's code
 * @param locals its {@code this}, its parameters and all the variables declared inside it
 * @param folded the values in it that depend on a macro, and that the IR holds as plain numbers
 * @param generic whether the text has other meanings than the one compiled, or can't take a
 *     directive: it is in a template, a generic lambda or a {@code constexpr} function
 * @param instance whether this describes one instance of a template, with that instance's types and
 *     the template's ranges. Only a routine has such a source, and {@link Syntax} has the template
 * @param constexpr whether it is, or is inside, a {@code constexpr} or {@code consteval} function
 * @param owner the key of the class that it is a member of, or of a lambda's closure; else empty
 * @param outerOwner for a lambda, the key of the class whose member it is written in; else empty
 * @param globals the variables of static storage that its text names, also through macros and where
 *     the IR holds just their values
 * @param identity what tells this meaning of its text from others
 */
public record SourceFunction(
    String name,
    Range range,
    List<SourceLoop> loops,
    List<List<SourceStatement>> callRuns,
    List<Variable> locals,
    List<Folded> folded,
    boolean generic,
    boolean instance,
    boolean constexpr,
    String owner,
    String outerOwner,
    List<Variable> globals,
    Identity identity) {

  /** A function whose text has one meaning. */
  public SourceFunction(
      String name,
      Range range,
      List<SourceLoop> loops,
      List<Variable> locals,
      List<Folded> folded,
      boolean generic,
      boolean instance,
      boolean constexpr,
      String owner,
      String outerOwner) {
    this(
        name,
        range,
        loops,
        List.of(),
        locals,
        folded,
        generic,
        instance,
        constexpr,
        owner,
        outerOwner,
        List.of(),
        Identity.PLAIN);
  }

  /** The same function with other folded values. */
  public SourceFunction with(List<Folded> values, Identity other) {
    return new SourceFunction(
        name,
        range,
        loops,
        callRuns,
        locals,
        values,
        generic,
        instance,
        constexpr,
        owner,
        outerOwner,
        globals,
        other);
  }

  /** Whether the rules of access let its text name a member. */
  public boolean mayName(CType.Member member) {
    return member.owner().isEmpty()
        || member.owner().equals(owner)
        || member.owner().equals(outerOwner);
  }

  /**
   * A value that another build may change, though the IR can't show it.
   *
   * @param offset where it is used
   * @param spelling an integer constant expression that is valid throughout the function's loops
   *     and binds as tightly as a name; empty if there is none
   * @param scope where in the file the spelling has this meaning, which matters to callers
   */
  public record Folded(int offset, String spelling, BigInteger value, Range scope) {}
}
