package heddle.ir;

import com.google.common.collect.ImmutableSet;

/**
 * What the routines of a unit don't show about who may call a function.
 *
 * @param internal the functions that no other file can name
 * @param hidden the functions, with a body or without, that the file uses other than by calling
 *     them from one of its routines: through their address, a table, an alias, or a wrong prototype
 */
public record Linkage(ImmutableSet<String> internal, ImmutableSet<String> hidden) {}
