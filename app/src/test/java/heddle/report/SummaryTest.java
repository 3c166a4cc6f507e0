package heddle.report;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.FileResult;
import heddle.api.Target;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SummaryTest {
  @Test
  void ofANestThatTiesTheInnermostLoopIsTheHottestRefusal() {
    FileResult file =
        Samples.file(
            "a.c",
            Samples.SOURCE,
            Samples.SOURCE,
            Samples.refused(1, "errno", "outer"),
            Samples.refused(2, "errno", "inner"));
    List<Measurements.Loop> times =
        List.of(
            Samples.measured("a.c", 1, 0.5, 0.5, Optional.empty()),
            Samples.measured("a.c", 2, 0.5, 0.5, Optional.empty()));
    Measurements run =
        new Measurements(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            times);
    assertThat(Summary.of(RunReport.of(Target.OPENMP, List.of(file), Optional.of(run))))
        .contains("  a.c:2:1 keeps 50.0% of the run serial: inner");
  }

  @Test
  void aLoopAroundParallelOnesIsNotTheHottestRefusal() {
    assertThat(String.join("\n", Summary.of(Samples.full("x"))))
        .startsWith(
            """
            openacc: annotated 1 of 4 loops in 1 file; 1 error
            verification: passed
            the outputs are equal
            serial 4.0 s, parallel 2.0 s: speed-up 2.00x (1.90x to 2.10x in 5 runs)
            60.0% of the serial run became parallel
            note: x

            hottest refusal:
              x.c:3:1 keeps 30.0% of the run serial: x
              to unblock it, mend the dependence

            loops by time:
               70.0%  x.c:2:1: loop stays serial
            """)
        .contains("assumed:\n  x.c:1:1: x is pure");
  }
}
