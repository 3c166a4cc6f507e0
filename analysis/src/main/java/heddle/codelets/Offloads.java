package heddle.codelets;

import heddle.directives.Constructs.Mistake;
import heddle.directives.Hmpp;
import heddle.directives.HmppParser;
import heddle.ir.Unit;
import heddle.solver.Solver;
import heddle.syntax.CodeletText;
import heddle.syntax.Range;
import java.util.List;
import java.util.Optional;

/**
 * What a file's HMPP directives ask for. A group with a codelet that can't be offloaded is left out
 * whole, and so runs as a plain compiler would have it.
 *
 * @param directives those that are carried out, in order
 * @param mistakes the directives that are malformed or out of place, in order
 */
public record Offloads(
    List<Hmpp> directives,
    List<Codelet> codelets,
    List<Callsite> callsites,
    List<Step> steps,
    List<Remark> remarks,
    List<Mistake> mistakes) {

  /**
   * A call.
   *
   * @param callee where the function's name and the parenthesis after it stand
   * @param loaded bit i is set if argument i is taken to be loaded
   * @param kept likewise, if its results wait for a {@code delegatedstore}
   */
  public record Callsite(
      Hmpp directive,
      Codelet codelet,
      Range callee,
      boolean asynchronous,
      long loaded,
      long kept) {}

  /**
   * What a directive that stands alone does to one codelet.
   *
   * @param arrays bit i is set if it names argument i
   * @param call for a load that can be made at once, the arguments of the call that it is for.
   *     Those that it doesn't need are absent
   */
  public record Step(Hmpp directive, Codelet codelet, long arrays, List<Optional<Range>> call) {}

  public static Offloads of(Unit unit, CodeletText text, Solver solver) {
    return new Assembly(unit, text, HmppParser.parse(unit.syntax()), solver).offloads();
  }
}
