package heddle.cases;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Options;
import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Results;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Annotates cases in the portable dialect, and takes them through PGI's and back to OpenMP. The
 * markers go first, or each step would just annotate the original again.
 */
class RoundTripsTest {
  private static final String FILTER = System.getProperty("heddle.cases", "");
  private static final int ONE_IN = 75;

  static List<Case> cases() {
    List<Case> all = Case.all();
    return IntStream.range(0, all.size())
        .filter(i -> FILTER.isEmpty() ? i % ONE_IN == 0 : all.get(i).toString().contains(FILTER))
        .mapToObj(all::get)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void keepsItsResultsAndLosesNoLoopInSilence(Case c) {
    Annotated first = c.program().annotate(Options.builder().target(Target.API).minWork(0).build());
    Annotated pgi = first.output().withoutMarkers().translate(Target.PGI);
    Annotated api = pgi.output().translate(Target.API);
    Annotated device = api.output().translate(Target.OPENMP_GPU);
    Annotated threads = pgi.output().translate(Target.OPENMP);

    Results.assertSame(c.reference(), Build.CLANG_DEVICE.run(device.output()).out());
    Results.assertSame(c.reference(), Build.CLANG_RACES.run(threads.output()).out());
    if (Stream.of(pgi, api, device, threads).allMatch(step -> step.result().notes().isEmpty())) {
      assertThat(Math.min(device.parallelLoops(), threads.parallelLoops()))
          .isGreaterThanOrEqualTo(first.parallelLoops());
    }
  }
}
