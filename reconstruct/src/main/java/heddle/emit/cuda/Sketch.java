package heddle.emit.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import heddle.emit.Dialect;
import heddle.emit.Pragma;
import heddle.emit.openmp.Offload;
import heddle.plan.Kernel;
import heddle.plan.NewKernel;
import heddle.plan.Region;
import heddle.plan.Stretch;
import heddle.plan.Update;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Leaves each kernel where it is, under a mark. The directives of OpenMP go with that, so that two
 * plans have the same text only if they agree.
 */
public final class Sketch implements Dialect {
  /** What a compiler needs to read a sketch. */
  public static final String FLAG =
      "-DHEDDLE_COLUMN(name,last,own,pool,turn,turns)="
          + "__typeof__(pool) name = (last) ? (own) : (pool) + (turn) % (turns)";

  private final Offload clauses = new Offload();

  /** The instances of a template may have kernels at one offset. */
  static String markOf(int offset, Region region) {
    String text = region.rewrite().replacements() + " " + region.transfers();
    return "at_"
        + offset
        + "_"
        + Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 8);
  }

  private static Pragma marked(String mark, Stream<Pragma> others) {
    return new Pragma(
        NewKernel.mark(mark), others.flatMap(each -> each.clauses().stream()).toList());
  }

  @Override
  public List<Pragma> kernel(Kernel kernel, Region region) {
    return List.of(
        marked(markOf(kernel.range().start(), region), clauses.kernel(kernel, region).stream()));
  }

  @Override
  public Pragma lane(Kernel lane, Kernel around) {
    return new Pragma("heddle lanes", Pragma.loopClauses(lane));
  }

  @Override
  public Pragma stretch(Stretch stretch) {
    return marked(markOf(stretch), Stream.of(clauses.stretch(stretch)));
  }

  static String markOf(Stretch stretch) {
    return "stretch_" + stretch.range().start() + "_" + stretch.range().end();
  }

  @Override
  public Pragma update(Update update) {
    return new Pragma("heddle update", clauses.update(update).clauses(), update.condition());
  }

  @Override
  public Pragma atomic() {
    return new Pragma("heddle atomic", List.of());
  }

  @Override
  public Optional<Pragma> data(Region region) {
    return clauses.data(region).map(data -> new Pragma("heddle data", data.clauses()));
  }
}
