package heddle.syntax;

import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.List;

/**
 * The syntax of the file itself, without its headers.
 *
 * @param functions the definitions, in order
 * @param directives the preprocessor lines in order, also those in skipped branches, and each
 *     {@code _Pragma} that is spelled in the file or comes from a macro used in it
 * @param skipped the text that conditional directives leave out
 * @param members the members of each struct that a variable's type leads to
 * @param header whether the file is a header, so that files which Heddle hasn't seen may include it
 *     and call any of its functions
 * @param inclusions the headers among the run's inputs that it includes, at any depth
 */
public record Syntax(
    List<SourceFunction> functions,
    List<Directive> directives,
    List<Range> skipped,
    ImmutableMap<String, List<CType.Member>> members,
    boolean header,
    List<Inclusion> inclusions) {

  /** A header, by its real path, and whether it has a loop as this file compiles it. */
  public record Inclusion(Path path, boolean hasLoops) {}

  /** A source file that includes no other input. */
  public Syntax(
      List<SourceFunction> functions,
      List<Directive> directives,
      List<Range> skipped,
      ImmutableMap<String, List<CType.Member>> members) {
    this(functions, directives, skipped, members, false, List.of());
  }
}
