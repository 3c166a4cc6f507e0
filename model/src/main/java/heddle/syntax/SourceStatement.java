package heddle.syntax;

import com.google.common.collect.ImmutableSet;

/**
 * An expression that is a statement of a block, and can be copied.
 *
 * @param mentions the variables that it names
 */
public record SourceStatement(Range range, ImmutableSet<Variable> mentions) {}
