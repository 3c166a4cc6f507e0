package heddle.syntax;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The syntax of the file itself, without its headers.
 *
 * @param functions the definitions, in order
 * @param directives the preprocessor lines in order, also those in skipped branches, and each
 *     {@code _Pragma} that is spelled in the file or comes from a macro used in it
 * @param skipped the text that conditional directives leave out
 * @param members the members of each struct that a variable's type leads to
 * @param cpp whether it is compiled as C++
 * @param header whether the file is a header, so that files which Heddle hasn't seen may include it
 *     and call any of its functions
 * @param constexprIf whether its language has {@code if constexpr}, and not just as an extension
 * @param inclusions the headers among the run's inputs that it includes, at any depth
 * @param unmappable the keys of the C++ classes that no clause may move to a device: they aren't
 *     trivially copyable, or have a static data member at some depth
 * @param functionNames the qualified names of C++ functions, by their linker names
 * @param hints what the user's comments say
 */
public record Syntax(
    List<SourceFunction> functions,
    List<Directive> directives,
    List<Range> skipped,
    ImmutableMap<String, List<CType.Member>> members,
    boolean cpp,
    boolean header,
    boolean constexprIf,
    List<Inclusion> inclusions,
    ImmutableSet<String> unmappable,
    ImmutableMap<String, String> functionNames,
    Hints hints) {

  /** A header, by its real path, and whether it has a loop as this file compiles it. */
  public record Inclusion(Path path, boolean hasLoops) {}

  /** A source file of C that includes no other input. */
  public Syntax(
      List<SourceFunction> functions,
      List<Directive> directives,
      List<Range> skipped,
      ImmutableMap<String, List<CType.Member>> members) {
    this(
        functions,
        directives,
        skipped,
        members,
        false,
        false,
        false,
        List.of(),
        ImmutableSet.of(),
        ImmutableMap.of(),
        Hints.NONE);
  }

  /** The same with fewer directives, and with the loops that the others meant. */
  public Syntax forTranslation(List<Directive> kept, ImmutableSet<Integer> offered) {
    Hints meant =
        new Hints(
            hints.spared(), hints.apart(), hints.pure(), hints.mistakes(), Optional.of(offered));
    return new Syntax(
        functions,
        kept,
        skipped,
        members,
        cpp,
        header,
        constexprIf,
        inclusions,
        unmappable,
        functionNames,
        meant);
  }

  /** The same, with the names of more functions. */
  public Syntax withFunctionNames(Map<String, String> more) {
    ImmutableMap<String, String> names =
        ImmutableMap.<String, String>builder()
            .putAll(more)
            .putAll(functionNames)
            .buildKeepingLast();
    return new Syntax(
        functions,
        directives,
        skipped,
        members,
        cpp,
        header,
        constexprIf,
        inclusions,
        unmappable,
        names,
        hints);
  }
}
