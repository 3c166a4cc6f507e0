package heddle.plan;

import com.google.common.collect.ImmutableMap;
import heddle.syntax.Range;
import heddle.syntax.Statement;
import java.util.List;

/**
 * How the copy of a loop differs from the original, beside its directives.
 *
 * @param replacements new text for some ranges of the loop
 * @param before statements before the loop, declarations first
 * @param preludes declarations to put, with new braces, at the start of the statement in a range
 */
public record Rewrite(
    ImmutableMap<Range, String> replacements,
    List<Statement> before,
    List<Statement> after,
    ImmutableMap<Range, List<Statement>> preludes) {

  public static final Rewrite NONE =
      new Rewrite(ImmutableMap.of(), List.of(), List.of(), ImmutableMap.of());
}
