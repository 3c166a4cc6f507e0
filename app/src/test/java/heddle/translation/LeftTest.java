package heddle.translation;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.FileResult;
import heddle.api.Target;
import heddle.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
  void copiesThatTheSerialCodeLacks() {
    FileResult result =
        Program.c(
                """
                double a[64], m[64][64]; int key[64], last;
                static void set(int *flag) { *flag = 1; }
                int through_an_address(void) {
                  int seen = 0;
                  #pragma omp parallel for
                  for (int i = 0; i < 64; i++) if (key[i] == 7) set(&seen);
                  return seen;
                }
                void global_counter(void) {
                  #pragma omp parallel for lastprivate(last)
                  for (last = 0; last < 64; last++) a[last] = 1;
                }
                void by_default(void) {
                  double t[4] = {0};
                  #pragma omp parallel for default(firstprivate) shared(a, key)
                  for (int i = 0; i < 64; i++) { t[key[i]] = a[i]; a[i] += t[key[i]]; }
                }
                void each_thread_runs_it_all(void) {
                  #pragma omp parallel num_threads(2)
                  #pragma omp parallel for
                  for (int i = 0; i < 64; i++) {
                    #pragma omp atomic
                    a[i] += 1;
                  }
                }
                void private_twice(void) {
                  double t;
                  #pragma acc parallel loop gang private(t)
                  for (int i = 0; i < 64; i++) {
                    t = a[i];
                    #pragma acc loop vector private(t)
                    for (int j = 0; j < 64; j++) { t = m[i][j]; m[i][j] = t * t; }
                    a[i] = t + 1;
                  }
                }
                double read_through_a_pointer(void) {
                  double t = 1, *p = &t;
                  #pragma omp parallel for private(t)
                  for (int i = 0; i < 64; i++) { t = a[i]; a[i] = t * t; }
                  return *p;
                }
                void private_section(double *p) {
                  #pragma acc parallel loop private(p[0:1])
                  for (int i = 0; i < 64; i++) { p[0] = a[i]; a[i] += p[0]; }
                }
                double overwritten_total(double s) {
                  #pragma omp parallel reduction(+ : s)
                  {
                    s = 0;
                    #pragma omp for
                    for (int i = 0; i < 64; i++) s += a[i];
                  }
                  return s;
                }
                void moved_by_its_clause(int k) {
                  #pragma omp parallel for linear(k)
                  for (int i = 0; i < 64; i++) a[k] = i;
                }
                """)
            .translate(Target.API)
            .result();

    assertThat(result.changed()).isFalse();
    assertThat(result.notes())
        .satisfiesExactly(
            note -> assertThat(note).startsWith("line 5:").contains("`seen` through its address"),
            note -> assertThat(note).startsWith("line 10:").contains("last value of `last`"),
            note -> assertThat(note).startsWith("line 15:").contains("`default(firstprivate)`"),
            note -> assertThat(note).startsWith("line 19:").contains("how many threads"),
            note -> assertThat(note).startsWith("line 31:").contains("`t` is private in it"),
            note -> assertThat(note).startsWith("line 38:").contains("`t` is private in it"),
            note -> assertThat(note).startsWith("line 43:").contains("what `p` leads to"),
            note -> assertThat(note).startsWith("line 47:").contains("overwrites its part"),
            note -> assertThat(note).startsWith("line 56:").contains("`linear` clause moves `k`"));
  }

  @Test
  void clausesAndDirectivesBeyondTheFunction(@TempDir Path directory) throws IOException {
    Files.writeString(
        directory.resolve("count.h"),
        """
        static inline void count(int *bins, int k) {
          #pragma acc atomic
          bins[k]++;
        }
        """);
    Path source =
        Files.writeString(
            directory.resolve("members.cpp"),
            """
            #include "count.h"
            double weight(int); int bins[8], key[64];
            struct Sum { double total; void add(); };
            void Sum::add() {
              #pragma acc parallel loop reduction(+ : total)
              for (int i = 0; i < 64; i++) total += weight(i);
            }
            double captured() {
              double s = 0;
              auto add = [&] {
                #pragma acc parallel loop reduction(+ : s)
                for (int i = 0; i < 64; i++) s += weight(i);
              };
              add();
              return s;
            }
            void histogram() {
              #pragma acc parallel loop
              for (int i = 0; i < 64; i++) count(bins, key[i]);
            }
            """);
    FileResult result = Program.read(source).translate(Target.OPENMP).result();

    assertThat(result.changed()).isFalse();
    assertThat(result.notes())
        .satisfiesExactly(
            note -> assertThat(note).startsWith("line 5:").contains("`reduction(+ : total)`"),
            note -> assertThat(note).startsWith("line 11:").contains("`reduction(+ : s)`"),
            note -> assertThat(note).startsWith("line 18:").contains("directives in another file"));
  }

  @Test
  void threadsThatFillTheHostsCopy() {
    String output =
        Program.c(
                """
                int a[64];
                void fill(void) {
                  #pragma omp parallel for
                  for (int i = 0; i < 64; i++) a[i] = i;
                  #pragma omp target update to(a)
                }
                """)
            .translate(Target.OPENACC)
            .output()
            .text();

    assertThat(output).contains("#pragma omp parallel for\n", "#pragma acc update device(a)");
  }

  @Test
  void threadsOfTheHostThatCallDirectives() {
    Program program =
        Program.c(
            """
            int a[64], b[4][64];
            static void share(void) {
              #pragma omp for
              for (int i = 0; i < 64; i++) a[i] += 1;
            }
            void shares_out_in_a_callee(void) {
              #pragma acc data copy(b)
              #pragma omp parallel
              share();
            }
            static void row(int k) {
              #pragma acc parallel loop present(b)
              for (int i = 0; i < 64; i++) b[k][i] += 1;
            }
            void launches_from_each_thread(void) {
              #pragma acc data copy(b)
              #pragma omp parallel for
              for (int k = 0; k < 4; k++) row(k);
            }
            """);

    assertThat(program.translate(Target.OPENMP_GPU).output().text())
        .contains("#pragma omp for\n", "acc parallel loop present(b)");
  }

  @Test
  void whatAClauseOrTheLibraryAddsToTheMeaning() {
    FileResult result =
        Program.c(
                """
                void omp_set_num_threads(int);
                double a[64];
                int calls, team;
                static int counted(void) { return ++calls; }
                static int half(int n) { return n / 2; }
                void effect(void) {
                  #pragma omp parallel for num_threads(counted())
                  for (int i = 0; i < 64; i++) a[i] = i;
                }
                double part(double sum) {
                  #pragma omp parallel reduction(+ : sum)
                  {
                    #pragma omp for
                    for (int i = 0; i < 64; i++) sum += a[i];
                    sum /= 2;
                  }
                  return sum;
                }
                void threads(void) {
                  omp_set_num_threads(3);
                  #pragma omp parallel
                  {
                    #pragma omp atomic
                    team++;
                    #pragma omp for
                    for (int i = 0; i < 64; i++) a[i] = i;
                  }
                }
                double harmless(int n, double sum) {
                  #pragma omp parallel for num_threads(half(n)) reduction(+ : sum)
                  for (int i = 0; i < 64; i++) sum += a[i];
                  return sum;
                }
                """)
            .translate(Target.OPENACC)
            .result();

    assertThat(result.notes())
        .filteredOn(note -> note.contains("is left as it is"))
        .satisfiesExactly(
            note -> assertThat(note).startsWith("line 7:").contains("may have an effect"),
            note -> assertThat(note).startsWith("line 11:").contains("its part of the total `sum`"),
            note -> assertThat(note).startsWith("line 21:").contains("how many threads"));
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
