package heddle.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SummaryTest {
  @Test
  void aLoopAroundParallelOnesIsNotTheHottestRefusal() {
    assertThat(String.join("\n", Summary.of(Samples.full("x"))))
        .startsWith(
            """
            openacc: annotated 1 of 4 loops in 1 file; 1 error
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
