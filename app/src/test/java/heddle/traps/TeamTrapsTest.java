package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Program;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Loops that share one team of threads, where a barrier too few is a race. */
class TeamTrapsTest {
  private static final Annotated TEAMS =
      new Trap(
              """
      int u[64], v[65], w[64], limit = 3;
      void sweeps(int steps, int n, int *a, int *b) {
        int t, i;
        for (t = 0; t < steps; t++) {
          for (i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) % 7;
          for (i = 1; i < n - 1; i++) a[i] = b[i - 1] + b[i + 1] + t;
        }
      }
      void in_step(int n) {
        for (int i = 0; i < n; i++) v[i] = u[i] + 1;
        for (int i = 0; i < n; i++) w[i] = v[i] * 2;
        for (int i = 0; i < n; i++) u[i] = v[i + 1];
      }
      void out_of_step(int n, int m) {
        for (int i = 0; i < n; i++) v[i] = u[i] + 1;
        for (int i = 0; i < m; i++) w[i] = v[i] * 2;
        for (int i = 0; i < m; i++)
          for (int j = 0; j < i; j++) w[i] += j;
      }
      void may_alias(int n, int *a, int *b) {
        for (int i = 0; i < n; i++) a[i] += i;
        for (int i = 0; i < n; i++) b[i] *= 2;
      }
      int totals(int n) {
        int sum = 0, k = 0;
        for (int t = 0; t < 4; t++) {
          sum = 0; k++;
          for (int i = 0; i < n; i++) sum += u[i];
          for (int i = 0; i < n; i++) w[i] = sum % 5 + k;
          u[t] = w[n - 1];
        }
        return sum;
      }
      void fixed(void) {
        for (int t = 0; t < 3; t++) { for (int i = 0; i < 64; i++) w[i] += u[i]; u[t] = w[63]; }
      }
      void bounded(int n, int *a, int *b) {
        for (int t = 0; t < limit; t++)
          for (int i = 0; i < n; i++) a[i] = b[i] % 2;
      }
      void resized(const int *n, int *a, int *b) {
        for (int t = 0; t < 2; t++) {
          a[0] += 20;
          for (int i = 0; i < *n; i++) b[i] = b[i + 40] + t;
        }
      }
      void edges(int n, int m, int *a, const int *b) {
        for (int t = 0; t < 3; t++) {
          for (int i = 0; i < m; i++) a[i] -= b[i];
          for (int i = 0; i < n; i++) a[i] += b[i + 1];
        }
      }
      int counted(int n) {
        int t;
        for (t = 0; t < 3; t++)
          for (int i = 0; i < n; i++) u[i] += t;
        return t;
      }
      void skipping(int n) {
        for (int t = 0; t < 6; t++) {
          for (int i = 0; i < n; i++) u[i] += t;
          t += 1;
        }
      }
      void declaring(int n) {
        for (int t = 0; t < 3; t++) {
          int sum = 0;
          for (int i = 0; i < n; i++) sum += u[i];
          u[t] = sum % 9;
        }
      }
      void fresh(int n) {
        int *p;
        for (int t = 0; t < 3; t++) {
          p = (int *)malloc(n * sizeof *p);
          for (int i = 0; i < n; i++) p[i] = u[i] + t;
          for (int i = 0; i < n; i++) u[i] = p[n - 1 - i];
          free(p);
        }
      }
      void powers(int n, double *sums) {
        for (int i = 0; i < n; i++) {
          double *p = (double *)malloc(201 * sizeof *p), sum = 0;
          p[0] = i;
          for (int j = 0; j < 200; j++) { p[j + 1] = p[j] + 1; sum += p[j]; }
          sums[i] = sum;
          free(p);
        }
      }
      int main(void) {
        int *a = ints(100), *b = ints(100);
        for (int i = 0; i < 64; i++) u[i] = a[i];
        sweeps(5, 100, a, b), sweeps(3, 50, a, a + 1), sweeps(0, 9, NULL, NULL), show(a, 100);
        in_step(64), out_of_step(64, 40), say(totals(64)), fixed(), show(w, 64);
        may_alias(90, a, a + 9), bounded(100, a, b), bounded(1, &limit, b), say(limit);
        a[0] = 20, resized(a, a, b), edges(90, 0, a, b), edges(90, 9, a, b), edges(50, 9, a + 2, a);
        say(counted(64)), skipping(64), declaring(64), fresh(64);
        show(a, 100), show(b, 100), show(u, 64), show(v, 65);
      }""")
          .annotated(Options.builder().minWork(1).build());

  @Test
  void resultsAreTheSameWithNoRaceAndWithTheDirectivesOff() {
    for (Build build : List.of(Build.GCC_OPENMP, Build.CLANG_RACES, Build.SANITIZED_OFF)) {
      TEAMS.assertSameResults(build);
    }
    for (Build build : List.of(Build.GCC_OPENMP, Build.CLANG_OPENMP)) {
      assertThat(build.warnings(TEAMS.output())).isEmpty();
    }
    assertThat(TEAMS.output().strip().text()).isEqualTo(TEAMS.input().text());
    assertThat(TEAMS.result().loops()).noneMatch(LoopResult::internalFault);
  }

  @Test
  void aTimeLoopForksOnceAndOneThreadRunsItsStatements() {
    assertThat(directivesOf("sweeps")).containsExactly("parallel", "for", "for");
    assertThat(directivesOf("totals"))
        .containsExactly("parallel", "single", "for", "for", "single");
    assertThat(directivesOf("fixed")).containsExactly("parallel", "for", "single");
  }

  @Test
  void aBarrierGoesOnlyWhereEachThreadNeedsNothingFromAnother() {
    assertThat(directivesOf("in_step"))
        .containsExactly("parallel", "for nowait", "for", "for nowait");
    assertThat(directivesOf("out_of_step")).containsExactly("parallel", "for", "for", "for nowait");
    assertThat(directivesOf("may_alias")).containsExactly("parallel", "for", "for nowait");
  }

  @Test
  void theLoopsInsideAnIterationShareTheBlockThatItAllocates() {
    assertThat(directivesOf("fresh")).containsExactly("parallel", "for", "for nowait");
    assertThat(directivesOf("powers")).containsExactly("parallel for");
  }

  @Test
  void theGuardKeepsEveryWriteOffTheBounds() {
    assertThat(textOf("bounded")).containsPattern("HEDDLE_APART\\([^)]*limit");
    assertThat(textOf("resized")).contains("HEDDLE_APART(n, 0, 1, a, 0, 1)");
  }

  @Test
  void aLoopKeepsItsOwnThreadsForWhenItsNeighbourIsEmpty() {
    assertThat(directivesOf("edges"))
        .startsWith("parallel")
        .endsWith("parallel for", "parallel for");
  }

  @Test
  void noTeamRunsAHeaderOrADeclarationThatIsNeededOnce() {
    assertThat(List.of("counted", "skipping", "declaring"))
        .allSatisfy(function -> assertThat(directivesOf(function)).containsExactly("parallel for"));
  }

  @Test
  void defaultInitializersAndBindingsReadWhatTheirTextDoesNotName() {
    Annotated defaults =
        Program.cpp(
                """
        int v[64], w[64];
        struct Third { int value = v[3]; };
        void run(int n) {
          for (int i = 0; i < n; i++) v[i] = i;
          for (int i = 0; i < n; i++) w[i] = Third{}.value;
        }
        void steps(int n) {
          for (int t = Third{}.value; t < 9; t++)
            for (int i = 0; i < n; i++) v[i]++;
        }
        void first(int n) {
          for (int i = Third{}.value; i < n; i++) v[i]++;
        }
        void bound(int n, Third third) {
          auto [value] = third;
          for (int t = 0; t < 9; t++) {
            w[0] += value;
            for (int i = 0; i < n; i++) v[i]++;
          }
        }""")
            .annotate(Options.builder().minWork(1).build());
    assertThat(directivesIn(defaults.output().text()))
        .containsExactly("parallel", "for", "for nowait", "parallel for", "parallel for");
  }

  @Test
  void loopsThatWereVectorizedStillAreOnATeam() {
    Annotated steps =
        Program.c(
                """
        void f(int steps, int n, float *a, float *b) {
          for (int t = 0; t < steps; t++) {
            for (int i = 1; i < n; i++) b[i] = a[i - 1] + a[i];
            for (int i = 1; i < n; i++) a[i] = b[i - 1] - b[i];
          }
        }""")
            .annotate(Options.builder().build());
    assertThat(steps.output().text()).contains("omp for");
    Build gcc = Build.GCC_OPENMP.withFlags("-O3", "-fopt-info-vec-optimized");
    Build clang = Build.CLANG_OPENMP.withFlags("-Rpass=loop-vectorize");
    for (Build build : List.of(gcc, clang)) {
      assertThat(build.vectorizedLines(steps.input())).as("%s", build).hasSize(2);
      assertThat(build.vectorizedLines(steps.output())).as("%s", build).hasSize(4);
    }
  }

  private static String textOf(String function) {
    String text = TEAMS.output().text();
    int start = text.indexOf(" " + function + "(");
    return text.substring(start, text.indexOf("\n}\n", start));
  }

  private static List<String> directivesOf(String function) {
    return directivesIn(textOf(function));
  }

  private static List<String> directivesIn(String text) {
    return Pattern.compile("#pragma omp (parallel for|\\w+)(?:.*( nowait))?")
        .matcher(text)
        .results()
        .map(match -> match.group(1) + (match.group(2) == null ? "" : match.group(2)))
        .toList();
  }
}
