package heddle.ir;

import heddle.syntax.CType;
import java.math.BigInteger;

/**
 * An integer macro, or a constant defined from one, that another build may give another value.
 *
 * @param spelling C text that gives its value, and binds as tightly as a name
 * @param value its value in this build
 */
public record MacroSymbol(String spelling, CType.Integral type, BigInteger value) {}
