package heddle.translation;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.FileResult;
import heddle.api.Target;
import heddle.testing.Program;
import org.junit.jupiter.api.Test;

/** Directives whose translation would compute something else stay, and a remark says why. */
class LeftTest {
  @Test
  void codeThatMeansSomethingElseWithoutItsDirectives() {
    FileResult result =
        Program.c(
                """
                double a[64];
                void elsewhere(void); int next(int);
                int counter(void) {
                  int i = 7;
                  #pragma omp parallel for
                  for (i = 0; i < 64; i++) a[i] = i;
                  return i;
                }
                int by_value(void) {
                  int seen = 0;
                  #pragma acc parallel loop
                  for (int i = 0; i < 64; i++) if (a[i] < 0) seen = 1;
                  return seen;
                }
                int threads(void) {
                  int n = 0;
                  #pragma omp parallel num_threads(3) reduction(+ : n)
                  {
                    n += 1;
                    #pragma omp for
                    for (int i = 0; i < 64; i++) a[i] = i;
                  }
                  return n;
                }
                void shares_out_elsewhere(void) {
                  #pragma omp parallel
                  elsewhere();
                }
                void for_a_caller_elsewhere(int i) {
                  #pragma acc atomic
                  a[i] += 1;
                }
                void in_another_build(const int *to) {
                  double t;
                  #pragma omp parallel for private(t)
                  for (int i = 0; i < 64; i++) {
                    a[i] += next(to[i]);
                #ifdef SCALED
                    t = 2 * a[i], a[i] = t;
                #endif
                  }
                }
                """)
            .translate(Target.API)
            .result();

    assertThat(result.changed()).isFalse();
    assertThat(result.notes())
        .satisfiesExactly(
            note -> assertThat(note).startsWith("line 5:").contains("`i` is private in it"),
            note -> assertThat(note).startsWith("line 11:").contains("`seen` is private in it"),
            note -> assertThat(note).startsWith("line 17:").contains("how many threads"),
            note -> assertThat(note).startsWith("line 26:").contains("shares out no loop"),
            note -> assertThat(note).startsWith("line 30:").contains("no `atomic`"),
            note -> assertThat(note).startsWith("line 35:").contains("this build skips"));
  }

  @Test
  void dataThatAnotherFileMayUseStaysOnTheDevice() {
    String output =
        Program.c(
                """
                void compute_timestep(int n, double *a);
                void run(int n, double *a) {
                  #pragma acc data copy(a[0:n])
                  {
                    #pragma acc kernels
                    for (int i = 1; i < n; i++) a[i] = i;
                    compute_timestep(n, a);
                  }
                }
                """)
            .translate(Target.OPENMP_GPU)
            .output()
            .text();

    assertThat(output).contains("#pragma omp target data map(tofrom: a[0:n])\n  {");
  }
}
