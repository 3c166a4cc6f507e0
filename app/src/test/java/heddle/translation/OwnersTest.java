package heddle.translation;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Target;
import heddle.testing.Build;
import heddle.testing.Program;
import org.junit.jupiter.api.Test;

/** A translation shares what its input shares, and copies what that copies. */
class OwnersTest {
  @Test
  void privatesOfABlockOrAGang() {
    String output =
        Program.c(
                """
                double a[64], b[64], m[64][64]; int key[64], out[64];
                void split(double x, int *exponent);
                void shared_by_lanes(void) {
                  double row[64];
                  #pragma acc parallel num_gangs(1) private(row)
                  {
                    #pragma acc loop vector
                    for (int i = 0; i < 64; i++) row[i] = a[i];
                    #pragma acc loop vector
                    for (int i = 0; i < 64; i++) b[i] = row[63 - i];
                  }
                }
                void shared_by_threads(void) {
                  double all[64];
                  #pragma omp target private(all)
                  {
                    for (int i = 0; i < 64; i++) all[i] = a[i];
                    #pragma omp parallel for
                    for (int i = 0; i < 64; i++) b[i] = all[63 - i];
                  }
                }
                void set_before_the_loop(void) {
                  int seen; double v;
                  #pragma omp target parallel private(seen, v)
                  {
                    seen = -1;
                    #pragma omp for
                    for (int i = 0; i < 64; i++) {
                      if (key[i] != seen) { seen = key[i]; v = 0.5 * seen; }
                      b[i] = v;
                    }
                  }
                }
                void set_through_its_address(void) {
                  int e;
                  #pragma omp target parallel private(e)
                  #pragma omp for
                  for (int i = 0; i < 64; i++) { split(a[i], &e); out[i] = e; }
                }
                void atomic_among_lanes(void) {
                  int c;
                  #pragma acc parallel loop gang private(c)
                  for (int i = 0; i < 64; i++) {
                    c = 0;
                    #pragma acc loop vector
                    for (int j = 0; j < 64; j++) {
                      #pragma acc atomic
                      c += m[i][j] > 0;
                    }
                    out[i] = c;
                  }
                }
                void private_to_an_inner_block(void) {
                  int two[2];
                  #pragma omp target teams distribute
                  for (int i = 0; i < 64; i++) {
                    #pragma omp parallel num_threads(1) private(two)
                    { split(a[i], two); out[i] = two[0]; }
                  }
                }
                """)
            .translate(Target.OPENMP)
            .output()
            .text();

    assertThat(output)
        .doesNotContain("private(row", "private(all", "private(seen")
        .contains(
            "omp parallel for private(e)",
            "omp parallel for private(c)",
            "omp parallel for private(two)");
  }

  @Test
  void oneThreadVouchesForNothingAndRowsLeaveWithValidClauses() {
    String output =
        Program.c(
                """
                int last[64], key[64];
                void in_order(void) {
                  #pragma omp target parallel for num_threads(1)
                  for (int i = 0; i < 64; i++) last[key[i]] = i;
                  #pragma omp target
                  #pragma omp for
                  for (int i = 0; i < 64; i++) last[key[i]] = i;
                }
                void rows(int n, int m, double a[n][m]) {
                  #pragma omp target enter data map(alloc: a[0:n][0:m])
                  #pragma omp target exit data map(from: a[0:n][0:m])
                }
                """)
            .translate(Target.OPENACC)
            .output()
            .text();

    assertThat(output)
        .doesNotContain("loop", "#pragma omp")
        .contains("acc enter data copyin(a[0:n])", "acc exit data copyout(a[0:n])");
  }

  @Test
  void kernelsFindAScalarThatStaysOnTheDevice() {
    Program program =
        Program.c(
            """
            int printf(const char *, ...);
            int a[64];
            int main(void) {
              int s = 1;
              #pragma acc enter data copyin(s, a)
              #pragma acc serial present(s)
              s = 2;
              #pragma acc kernels
              for (int i = 0; i < 64; i++) a[i] = s;
              #pragma acc kernels
              {
                s = 0;
                for (int i = 0; i < 64; i++) s += a[i];
              }
              #pragma acc exit data copyout(s, a)
              printf("%d\\n", s);
            }
            """);

    assertThat(Build.CLANG_DEVICE.run(program.translate(Target.OPENMP_GPU).output()).out())
        .isEqualTo("128\n");
  }
}
