package heddle.ir;

import com.google.common.collect.ImmutableMap;
import heddle.syntax.SourceText;
import heddle.syntax.Syntax;

/**
 * The two views of one file. Offsets in both are byte offsets into {@code source}.
 *
 * @param routines the functions that have a body, by their linker names, in the module's order
 * @param globals every global variable, by its linker name
 * @param symbols integer macros by the name of the bodiless function that the IR calls instead
 */
public record Unit(
    SourceText source,
    Syntax syntax,
    ImmutableMap<String, Routine> routines,
    ImmutableMap<String, Global> globals,
    ImmutableMap<String, MacroSymbol> symbols) {}
