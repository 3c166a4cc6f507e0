package heddle.analysis;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.api.LoopResult;
import heddle.api.LoopResult.Verdict;
import heddle.api.Options;
import heddle.testing.Mode;
import heddle.testing.Program;
import java.util.List;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.Assertions;

/** Assertions on what the analysis says about one loop. */
final class LoopAssert extends AbstractAssert<LoopAssert, LoopResult> {
  private LoopAssert(LoopResult loop) {
    super(loop, LoopAssert.class);
  }

  static LoopAssert assertThat(LoopResult loop) {
    return new LoopAssert(loop);
  }

  /** The first loop of some C. */
  static LoopResult loopIn(String source) {
    return loopsIn(source).get(0);
  }

  static List<LoopResult> loopsIn(String source) {
    return loopsIn(source, Mode.OPENMP.options().build());
  }

  static List<LoopResult> loopsIn(String source, Options options) {
    return Program.c(source).annotate(options).result().loops();
  }

  /** Parallel with no test at run time. */
  @CanIgnoreReturnValue
  LoopAssert isParallel() {
    return has(Verdict.PARALLEL);
  }

  /** Parallel under a guard that has these tests among its own. */
  @CanIgnoreReturnValue
  LoopAssert isParallelWhen(String... conditions) {
    has(Verdict.GUARDED);
    Assertions.assertThat(actual.conditions()).contains(conditions);
    return this;
  }

  /** Serial, with a reason or a note that holds some text. */
  @CanIgnoreReturnValue
  LoopAssert isSerial(String explanation) {
    has(Verdict.SERIAL);
    Assertions.assertThat(actual.reason().orElseThrow().message() + " " + actual.notes())
        .contains(explanation);
    return this;
  }

  /** Neither parallel nor guarded, and says why. */
  @CanIgnoreReturnValue
  LoopAssert isRefused() {
    Assertions.assertThat(actual.verdict()).as("%s", actual).isIn(Verdict.SERIAL, Verdict.UNKNOWN);
    Assertions.assertThat(actual.reason()).isPresent();
    return this;
  }

  /** Touches just these ranges. A base that has no bounds appears as its name and {@code [?]}. */
  @CanIgnoreReturnValue
  LoopAssert touches(String... ranges) {
    Assertions.assertThat(actual.bounds())
        .map(bounds -> bounds.range().orElse(bounds.name() + "[?]"))
        .containsExactlyInAnyOrder(ranges);
    return this;
  }

  @CanIgnoreReturnValue
  LoopAssert hasClauses(String... clauses) {
    Assertions.assertThat(actual.clauses()).containsExactlyInAnyOrder(clauses);
    return this;
  }

  @CanIgnoreReturnValue
  LoopAssert isUnknown() {
    return has(Verdict.UNKNOWN);
  }

  private LoopAssert has(Verdict verdict) {
    Assertions.assertThat(actual.verdict()).as("%s", actual).isEqualTo(verdict);
    return this;
  }
}
