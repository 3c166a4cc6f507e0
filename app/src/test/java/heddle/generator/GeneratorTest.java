package heddle.generator;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Target;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;

/** The seeded run. {@code scripts/fuzz --first N --functions 1} shrinks a function that fails. */
class GeneratorTest {
  private static final long SEED = 1;
  private static final int FUNCTIONS = 200;

  @Test
  void executionRefutesNoClaimAndNoOutput() {
    Tally tally = new Campaign(SEED, 0, FUNCTIONS, 2, false).run((workshop, batch) -> {});

    assertThat(tally.faults().stream().limit(5).map(fault -> Reproducer.of(SEED, fault, false)))
        .as("the first faults; the run in all:%n%s", tally.table())
        .isEmpty();
    assertThat(tally.count(seen -> seen.wasParallel(Target.OPENMP)))
        .as("functions seen to run on threads")
        .isGreaterThan(FUNCTIONS / 3);
    assertThat(tally.count(seen -> seen.wasParallel(Target.OPENMP_GPU)))
        .as("functions seen to run on the device")
        .isGreaterThan(FUNCTIONS / 10);
    // A claim whose wording the generator no longer reads would otherwise pass untested.
    assertThat(Observation.CLAIMS)
        .allSatisfy(
            claim ->
                assertThat(tally.count(seen -> seen.tested(claim)))
                    .as("functions that tested a %s", claim)
                    .isGreaterThan(FUNCTIONS / 20));
    assertThat(EnumSet.complementOf(EnumSet.of(Form.NEW_ORDER)))
        .allSatisfy(
            form ->
                assertThat(tally.of(form).observations()).as("outputs with %s", form).isNotEmpty());
    assertThat(Shape.values())
        .allSatisfy(
            shape ->
                assertThat(tally.of(shape).observations())
                    .as("functions with %s", shape)
                    .isNotEmpty());
  }
}
