package heddle.ir;

import heddle.syntax.CType;
import heddle.syntax.Range;
import java.math.BigInteger;

/**
 * An integer macro, or a constant defined from one, that another build may give another value.
 *
 * @param spelling C text that gives its value, and binds as tightly as a name
 * @param value its value in this build
 * @param scope where in the file the spelling has this meaning. It holds the loops of each function
 *     that uses the symbol, but perhaps not those of their callers
 */
public record MacroSymbol(String spelling, CType.Integral type, BigInteger value, Range scope) {}
