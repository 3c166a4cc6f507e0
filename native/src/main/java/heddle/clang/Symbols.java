package heddle.clang;

import com.google.common.collect.ImmutableMap;
import heddle.clang.PrivateCopy.Edit;
import heddle.ir.MacroSymbol;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns macros into calls in a private copy. A name is redefined around each use on its own, so the
 * call also reaches through other macros, and never into a constant context or an {@code #if}.
 */
final class Symbols {
  private final Map<MacroSymbol, String> functions = new LinkedHashMap<>();
  private final List<Edit> edits = new ArrayList<>();

  /**
   * A name or a macro use in which a symbol's spelling becomes a call.
   *
   * @param resultType the built-in type of the value, in C
   * @param enumeration whether the call must be cast back to the type of the name
   */
  record Site(Range range, MacroSymbol symbol, String resultType, boolean enumeration) {}

  /** {@code top} is where the text of the file starts. */
  Symbols(List<Site> sites, int top, boolean cpp) {
    List<Edit> starts = new ArrayList<>();
    for (Site site : sites) {
      if (!functions.containsKey(site.symbol())) {
        String function = "__heddle_" + functions.size();
        functions.put(site.symbol(), function);
        edits.add(
            Edit.insert(
                top,
                "%s __attribute__((__const__, __nothrow__)) %s %s(void);\n"
                    .formatted(cpp ? "extern \"C\"" : "", site.resultType(), function)));
      }
      String name = site.symbol().spelling();
      String call = functions.get(site.symbol()) + "()";
      starts.add(
          Edit.insert(
              site.range().start(),
              "\n#pragma push_macro(\"%1$s\")\n#undef %1$s\n#define %1$s %2$s\n"
                  .formatted(
                      name,
                      site.enumeration() ? "((__typeof__(" + name + "))" + call + ")" : call)));
      edits.add(Edit.insert(site.range().end(), "\n#pragma pop_macro(\"" + name + "\")\n"));
    }
    // Where one use ends as the next starts, the old definition must come back first.
    edits.addAll(starts);
  }

  List<Edit> edits() {
    return edits;
  }

  /** The symbols by the names of their functions. */
  ImmutableMap<String, MacroSymbol> byFunction() {
    ImmutableMap.Builder<String, MacroSymbol> symbols = ImmutableMap.builder();
    functions.forEach((symbol, function) -> symbols.put(function, symbol));
    return symbols.buildOrThrow();
  }
}
