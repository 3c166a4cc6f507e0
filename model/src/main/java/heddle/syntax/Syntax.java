package heddle.syntax;

import com.google.common.collect.ImmutableMap;
import java.util.List;

/**
 * The syntax of the file itself, without its headers.
 *
 * @param functions the definitions, in order
 * @param directives the preprocessor lines in order, also those in skipped branches, and each
 *     {@code _Pragma} that is spelled in the file or comes from a macro used in it
 * @param skipped the text that conditional directives leave out
 * @param members the members of each struct that a variable's type leads to
 */
public record Syntax(
    List<SourceFunction> functions,
    List<Directive> directives,
    List<Range> skipped,
    ImmutableMap<String, List<CType.Member>> members) {}
