package heddle.testing;

import com.google.common.collect.ImmutableSet;

/**
 * What came of building and running a program.
 *
 * @param warnings the compiler's warnings, without their places
 * @param out the program's standard output
 * @param err the program's standard error
 */
public record Run(ImmutableSet<String> warnings, String out, String err) {}
