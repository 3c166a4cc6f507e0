package heddle.testing;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.FileResult;
import heddle.api.LoopResult;
import java.util.List;

/** A program before and after Heddle annotated it. */
public record Annotated(FileResult result) {
  public Program input() {
    return new Program(result.path(), result.input());
  }

  public Program output() {
    return new Program(result.path(), result.output());
  }

  public List<LoopResult> loopsAt(int line) {
    return result.loops().stream().filter(loop -> loop.line() == line).toList();
  }

  /** How many loops got a directive of their own. */
  public long parallelLoops() {
    return result.loops().stream()
        .filter(loop -> loop.action() == LoopResult.Action.ANNOTATED)
        .count();
  }

  /** The one loop that starts on a line of the input. */
  public LoopResult loopAt(int line) {
    assertThat(loopsAt(line)).as("loops on line %d", line).hasSize(1);
    return loopsAt(line).get(0);
  }

  /** Checks that the output, built in some way, prints what the input prints when unoptimized. */
  public void assertSameResults(Build build, String... flags) {
    Results.assertSame(
        Build.REFERENCE.withFlags(flags).run(input()).out(),
        build.withFlags(flags).run(output()).out());
  }
}
