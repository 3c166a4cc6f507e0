package heddle.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Cuda;
import heddle.testing.Program;
import org.junit.jupiter.api.Test;

/** OpenMP beyond a plain {@code parallel for}, held against what its threads compute. */
class OpenMpConstructsTest {
  @Test
  void eachConstructGetsKernelsOrKeepsItsThreads() {
    Program program =
        Program.c(
            """
            #include <stdio.h>
            static double a[50], b[50];
            void between(int n) {
              double sum = 0, mean = 0, total = 1;
              #pragma omp parallel
              {
                double mine = 0;
                #pragma omp for reduction(+ : sum)
                for (int i = 0; i < n; i++) sum += a[i];
                #pragma omp single
                mean = sum / 4;
                #pragma omp for nowait
                for (int i = 0; i < n; i++) { b[i] += mean; mine += b[i]; }
                #pragma omp critical
                total += mine;
                #pragma omp barrier
                #pragma omp master
                b[0] = total;
              }
            }
            void sections(int n) {
              #pragma omp parallel sections
              {
                for (int i = 0; i < n; i++) a[i] += i % 3;
                #pragma omp section
                for (int i = 0; i < n; i++) b[i] *= 2;
              }
            }
            void clauses(int n) {
              double scale = 3, last = -1, most = 0;
              #pragma omp parallel for firstprivate(scale) lastprivate(last) if (n > 9) num_threads(3)
              for (int i = 0; i < n; i++) {
                last = a[i] * scale;
                #pragma omp critical
                if (last > most) most = last;
                #pragma omp atomic
                b[(int)a[i]] += last;
              }
              b[1] += last + most;
            }
            void spelled_out(int n) {
              #pragma omp parallel for
              for (int i = 0; i < n; i++) {
                int k = (int)a[i];
                #pragma omp atomic
                b[k] = b[k] + i;
              }
            }
            void only_on_the_host(int n) {
              #pragma omp parallel for
              for (int i = 0; i < n; i++) b[i] += __builtin_popcount(i);
            }
            int main(void) {
              for (int i = 0; i < 50; i++) a[i] = i % 7;
              between(50), sections(50), clauses(50), spelled_out(50), only_on_the_host(50);
              for (int i = 0; i < 50; i++) printf("%.2f\\n", b[i]);
            }
            """);

    Annotated translated = program.translate(Target.CUDA);

    assertThat(translated.result().loops())
        .filteredOn(loop -> loop.action() == LoopResult.Action.ANNOTATED)
        .extracting(LoopResult::function)
        .containsExactly("between", "between", "sections", "sections", "clauses");
    assertThat(translated.output().text().lines().filter(line -> line.contains("#pragma omp")))
        .extracting(String::strip)
        .containsExactly(
            "#pragma omp parallel for", "#pragma omp atomic", "#pragma omp parallel for");
    assertThat(translated.result().isCuda()).as("nvcc gets to see the atomic").isFalse();
    assertThat(translated.result().notes()).anyMatch(note -> note.contains("-Xcompiler -fopenmp"));
    assertThat(Cuda.assertPrints(Build.GCC_OPENMP.run(program).out(), translated).launches())
        .isEqualTo(5);
  }
}
