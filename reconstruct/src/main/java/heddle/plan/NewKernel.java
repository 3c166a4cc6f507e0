package heddle.plan;

import com.google.common.collect.ImmutableSet;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import java.util.List;

/**
 * A kernel of a new nest. The nest's code has a {@link #mark} in its place, and after that a block
 * of plain C that names all the same variables.
 *
 * @param code its body, in CUDA
 * @param sizes what its form needs to choose a grid
 * @param constant see {@link Grid#constant}
 */
public record NewKernel(
    String name,
    Form form,
    List<Statement> code,
    List<Expression> sizes,
    ImmutableSet<String> constant) {
  /** How its threads are arranged. */
  public enum Form {
    /** Warps that share some loops. Its size is the number of threads. */
    WARPS,
    /** The same with barriers between loops. */
    PERSISTENT,
    /** Blocks that each take a tile of a product. Its sizes are the rows and the columns. */
    TILES
  }

  /** The words of the directive before a statement that becomes a kernel. */
  public static String mark(String name) {
    return "heddle kernel " + name;
  }
}
