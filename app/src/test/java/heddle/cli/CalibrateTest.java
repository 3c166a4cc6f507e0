package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Machine;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CalibrateTest extends Workspace {
  private static final String LOOP =
      "void f(int n, float *a) {\n  for (int i = 0; i < n; i++) a[i] = 2 * a[i];\n}\n";

  /** A profile as version 1 stores it, which every later release must read. */
  private static final String PROFILE =
      """
      version = 1

      [machine]
      operations-per-nanosecond = 4.00
      threads = 8
      threads-pay-from-microseconds = 10.00
      gpu-region-microseconds = 300.00
      gpu-launch-microseconds = 40.00
      gpu-gigabytes-per-second = 8.00
      """;

  @Test
  void whatItMeasuresIsAProfile() throws Exception {
    Path profile = directory.resolve("machine.toml");
    heddle("calibrate", "--cc", "gcc", "-o", profile).succeeded();
    Machine machine = Machine.read(profile);
    assertThat(machine.threads()).isBetween(1, Runtime.getRuntime().availableProcessors());
    assertThat(machine.gpu()).isEmpty();
  }

  @Test
  void aBuildThatFindsNoGpuIsAnError() {
    Execution run = heddle("calibrate", "--cc=gcc", "--target=openacc", "--", "-foffload=disable");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("the program finds no GPU");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void slowerThreadsNeedALongerLoopAndOneThreadNone() throws IOException {
    assertThat(thresholdUnder(PROFILE.replace("10.00", "100.00")))
        .isGreaterThan(5 * thresholdUnder(PROFILE));
    assertThat(annotatedUnder(PROFILE.replace("threads = 8", "threads = 1"))).isEqualTo(LOOP);
  }

  @Test
  void aSlowGpuLeavesALoopToTheHostAndTheReportSaysSo() throws IOException {
    Path profile = file("machine.toml", PROFILE.replace("= 8.00", "= 0.01"));
    Execution run =
        heddle("explain", file("a.c", LOOP), "--target=openmp-gpu", "--machine", profile);
    assertThat(run.succeeded().err()).contains("it runs in parallel on the host");
  }

  @Test
  void theSettingsMayHoldTheProfile() throws IOException {
    String expected = annotatedUnder(PROFILE.replace("10.00", "777"));
    file("heddle.toml", PROFILE.replace("10.00", "777"));
    assertThat(heddle(file("a.c", LOOP)).succeeded().out()).isEqualTo(expected);
  }

  @Test
  void aBadProfileNamesItsLine() throws IOException {
    Path profile = file("machine.toml", PROFILE.replace("= 8.00", "= -1"));
    Execution run = heddle(file("a.c", LOOP), "--machine", profile);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("machine.toml:9: [machine] needs 'gpu-gigabytes-per-second'");
  }

  private long thresholdUnder(String profile) throws IOException {
    return Long.parseLong(annotatedUnder(profile).replaceAll("(?s).*n >= (\\d+).*", "$1"));
  }

  private String annotatedUnder(String profile) throws IOException {
    return heddle(file("a.c", LOOP), "--machine", file("machine.toml", profile)).succeeded().out();
  }
}
