package heddle.ir;

import com.google.common.collect.ImmutableMap;
import heddle.syntax.SourceText;
import heddle.syntax.Syntax;
import java.util.Optional;

/**
 * The two views of one file. Offsets in both are byte offsets into {@code source}.
 *
 * @param routines the functions that have a body, by their linker names, in the module's order
 * @param globals every global variable, by its linker name
 * @param symbols integer macros by the name of the bodiless function that the IR calls instead
 * @param linkage absent if unknown code may call any of its functions, as it may a header's
 * @param part its place among the files of a run, once it is linked
 */
public record Unit(
    SourceText source,
    Syntax syntax,
    ImmutableMap<String, Routine> routines,
    ImmutableMap<String, Global> globals,
    ImmutableMap<String, MacroSymbol> symbols,
    Optional<Linkage> linkage,
    Optional<Program.Part> part) {

  /** A unit of whose callers nothing is known. */
  public Unit(
      SourceText source,
      Syntax syntax,
      ImmutableMap<String, Routine> routines,
      ImmutableMap<String, Global> globals,
      ImmutableMap<String, MacroSymbol> symbols) {
    this(source, syntax, routines, globals, symbols, Optional.empty(), Optional.empty());
  }

  /** The same, in a program where it takes the place of the unit that it was made from. */
  public Unit replacingItsOwn() {
    Optional<Program.Part> moved =
        part.map(own -> new Program.Part(own.program().withSyntax(own.file(), syntax), own.file()));
    return new Unit(source, syntax, routines, globals, symbols, linkage, moved);
  }

  public Unit with(Linkage known) {
    return new Unit(source, syntax, routines, globals, symbols, Optional.of(known), part);
  }
}
