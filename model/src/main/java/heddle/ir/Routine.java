package heddle.ir;

import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/**
 * A function with a body.
 *
 * @param blocks in Clang's order, which follows the source; a block's number is its index
 * @param replaceable whether the linker may choose a different definition, as for a weak one, or
 *     the body is in a header and holds an OpenMP or OpenACC directive that the IR lacks
 * @param source its definition, if that is in the file itself and not in a header
 * @param exported whether this is the one definition that calls in other files link to
 */
public record Routine(
    String name,
    List<Parameter> parameters,
    List<Block> blocks,
    boolean replaceable,
    Optional<SourceFunction> source,
    boolean exported) {

  /**
   * A formal parameter.
   *
   * @param byValue marks a pointer to the callee's own copy of a struct
   * @param object the variable that the argument is the address of: a parameter passed in memory,
   *     or a local that is built where the caller wants the result
   */
  public record Parameter(
      IrType type, boolean restrict, boolean byValue, Optional<Variable> object) {}
}
