package heddle.clang;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import heddle.ir.MacroSymbol;
import heddle.syntax.SourceFunction;
import heddle.syntax.Syntax;
import heddle.syntax.Variable;
import java.util.List;

/**
 * One way to read a file: the edits that make its private copy, and what the syntax says when the
 * IR comes from that copy.
 *
 * @param functions the definitions that have linker names, by those
 * @param globals the variables outside functions, by linker name
 */
record Reading(
    List<PrivateCopy.Edit> edits,
    Syntax syntax,
    ImmutableMap<String, MacroSymbol> symbols,
    ImmutableMap<String, SourceFunction> functions,
    ImmutableMap<String, Variable> globals,
    ImmutableSet<String> asmLabels,
    DormantDirectives dormant) {}
