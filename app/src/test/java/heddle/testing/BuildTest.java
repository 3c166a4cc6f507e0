package heddle.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** Each build catches the fault that it is there for; otherwise its silence would prove nothing. */
class BuildTest {
  private static final Program FILL_ON_DEVICE =
      Program.c(
          """
          #include <stdio.h>
          #include <stdlib.h>
          int main(void) {
            int *a = calloc(100, sizeof *a);
            #pragma omp target teams distribute parallel for map(CLAUSE)
            for (int i = 0; i < 100; i++) a[i] = i;
            printf("%d", a[99]);
            return 0;
          }
          """);

  @Test
  void aRaceFails() {
    Program racy =
        Program.c(
            """
            int total;
            int main(void) {
              #pragma omp parallel for
              for (int i = 0; i < 1000; i++) total += i;
              return 0;
            }
            """);
    assertThatThrownBy(() -> Build.CLANG_RACES.run(racy)).hasMessageContaining("data race");
  }

  @Test
  void theDeviceHasItsOwnMemory() {
    assertThat(onDevice("from:a[0:100]")).isEqualTo("99");
    assertThat(onDevice("to:a[0:100]")).isEqualTo("0");
  }

  @Test
  void aTransferPastTheAllocationFails() {
    assertThatThrownBy(() -> onDevice("tofrom:a[0:101]"))
        .hasMessageContaining("heap-buffer-overflow");
  }

  @Test
  void anOverflowFails() {
    Program overflows =
        Program.c("int main(void) { volatile int n = 1 << 30; int m = n * 4; return m & 0; }");
    assertThatThrownBy(() -> Build.SANITIZED_OFF.run(overflows)).hasMessageContaining("overflow");
  }

  @Test
  void warningsAreCollectedButNotThoseAboutSwitchedOffDirectives() {
    Program program = Program.c("void f(int unused) {\n#pragma acc wait\n}\n");
    assertThat(Build.GCC_OFF.warnings(program)).singleElement().asString().contains("unused");
    assertThat(Build.CLANG_OFF.warnings(program)).singleElement().asString().contains("unused");
  }

  @Test
  void onlyFractionsMayDifferAndOnlySlightly() {
    assertThatCode(() -> Results.assertSame("sum 1000000.1", "sum 1000000.2"))
        .doesNotThrowAnyException();
    assertThatThrownBy(() -> Results.assertSame("sum 1.0", "sum 1.1"))
        .isInstanceOf(AssertionError.class);
    assertThatThrownBy(() -> Results.assertSame("10000001", "10000002"))
        .isInstanceOf(AssertionError.class);
    assertThatThrownBy(() -> Results.assertSame("1.0", "nan")).isInstanceOf(AssertionError.class);
  }

  private static String onDevice(String clause) {
    return Build.CLANG_DEVICE.withFlags("-DCLAUSE=" + clause).run(FILL_ON_DEVICE).out();
  }
}
