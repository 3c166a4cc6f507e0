package heddle.provenance;

import heddle.symbolic.Base;
import heddle.syntax.SourceFunction;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Which bases are different objects where a loop starts, and what that rests on.
 *
 * @param callers the names of the other functions whose calls it takes to be all there are
 * @param witnesses those of them in the loop's own file, whose {@code #if} branches and folded
 *     macros a guard must keep as they are
 */
public record Identities(
    BiPredicate<Base, Base> distinct, List<String> callers, List<SourceFunction> witnesses) {

  public static final Identities NONE = new Identities((a, b) -> false, List.of(), List.of());
}
