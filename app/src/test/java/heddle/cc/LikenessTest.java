package heddle.cc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/**
 * Heddle must analyse the program that the user's compiler builds, and change nothing else in it.
 */
class LikenessTest extends Tree {
  private static final String STEPS =
      """
      #include <math.h>
      #include <stdlib.h>
      #include "step.h"
      void steps(int n, double *a) {
        for (int i = 1; i < n; i++) STEP(a, i);
      }
      void clear(int n, double *a) {
        for (int i = 0; i < n; i++) a[i] = 0;
      }
      """;

  /** The first loop is serial if the test holds. */
  private void stepsIf(String test) throws IOException {
    file("a.c", STEPS);
    file(
        "step.h",
        """
        #ifndef __has_feature
        #define __has_feature(x) 0
        #endif
        #define JOIN(a, b) a##b
        enum { _, has, feature, JOIN(un, used) };
        #if %s
        #define STEP(a, i) a[i] += a[i - 1]
        #else
        #define STEP(a, i) a[i] += 1
        #endif
        """
            .formatted(test));
  }

  @Test
  void predefinedMacrosAreTheCompilers() throws Exception {
    stepsIf("__GNUC__ > 4 && !defined __clang__ && !defined __OPTIMIZE__ && !defined _OPENMP");

    assertThat(cc("--verbose gcc -c a.c")).contains("1 of 2 loops annotated");
    assertThat(cc("--verbose gcc -O2 -c a.c")).contains("2 of 2 loops annotated");
  }

  @Test
  void soAreThoseThatOnlyASystemHeaderNames() throws Exception {
    stepsIf("__GNUC_PREREQ(5, 0)");

    assertThat(cc("--verbose gcc -c a.c")).contains("1 of 2 loops annotated");
  }

  @Test
  void aBranchThatClangCannotBeMadeToTakeIsNamed() throws Exception {
    stepsIf("!__has_builtin(__builtin_assume)");

    assertThat(cc("--verbose gcc -c a.c")).contains("different branches of an #if near step.h:7");
  }

  @Test
  void soIsOneThatOnlyAPastedNameReaches() throws Exception {
    file(
        "a.c",
        """
        #if __has_builtin(__builtin_assume)
        #define LAG_OF_STEP 0
        #else
        #define LAG_OF_STEP 1
        #endif
        #define LAG(name) LAG_OF_##name
        void steps(int n, double *a) {
          for (int i = 1; i < n; i++) a[i] += a[i - LAG(STEP)];
        }
        """);

    assertThat(cc("--verbose gcc -c a.c")).contains("different branches of an #if near a.c:4");
  }

  @Test
  void flagsThatAHeaderOrAWrapperSetsAreNotOverlooked() throws Exception {
    file("a.c", "#include \"fast.h\"\n" + TWICE);
    file("fast.h", "#pragma GCC target(\"avx2\")\n");
    assertThat(cc("--verbose gcc -c a.c")).contains("as it is: it has `#pragma GCC target`");

    file("fast.h", "");
    script("single", "exec gcc -fsingle-precision-constant \"$@\"");
    assertThat(cc("--verbose ./single -c a.c")).contains("as it is", "-fsingle-precision-constant");
  }

  @Test
  void aWrapperHidesNoFlag() throws Exception {
    file("mpi/mpi.h", "typedef float real;\n");
    file(
        "a.c",
        """
        #include <mpi.h>
        void truncate(int n, int *out, const real *in) {
          for (int i = 0; i < n; i++) out[i] = (int)in[i];
        }
        """);
    script("mpicc", "exec gcc -Impi \"$@\"");
    cc("--report-dir " + directory + "/typed ./mpicc -c a.c");
    script("mpicc", "exec gcc -Impi -fno-strict-aliasing \"$@\"");
    cc("--report-dir " + directory + "/untyped ./mpicc -c a.c");

    assertThat(reportIn("typed")).contains("\"verdict\" : \"parallel\"");
    assertThat(reportIn("untyped")).contains("\"verdict\" : \"guarded\"");
  }

  private String reportIn(String folder) throws IOException {
    return Files.readString(Reports.placeIn(directory.resolve(folder), directory.resolve("a.c")));
  }

  @Test
  void codeForOpenMpStaysOffWhileHeddlesOwnHelpersWork() throws Exception {
    file(
        "a.c",
        """
        #include <stdio.h>
        #include <stdlib.h>
        void rows(int n, int m, double *restrict out, double *restrict scratch) {
          for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++) scratch[j] = i;
            for (int j = 0; j < m; j++) out[i] += scratch[m - 1 - j];
          }
        }
        int main(void) {
          static double out[4000], scratch[500];
          double sum = 0;
          rows(4000, 500, out, scratch);
          for (int i = 0; i < 4000; i++) sum += out[i];
        #if defined _OPENMP || defined _REENTRANT
          sum = -1;
        #endif
          printf("%.0f\\n", sum);
        }
        """);
    cc("gcc a.c");

    assertThat(outputOnThreads("a.out")).isEqualTo("3999000000\n");
    assertThat(run("nm a.out").out()).contains("omp_get_max_threads");
  }

  @Test
  void directivesThatTheBuildLeavesOffStayOff() throws Exception {
    file("greet.h", "#define EACH _Pragma(\"omp parallel\")\n");
    file(
        "own.c",
        "#include <stdio.h>\n#include \"greet.h\"\n"
            + "__attribute__((constructor)) void greet(void) { EACH puts(\"hello\"); }\n"
            + TWICE.replace("twice", "again"));
    file("a.c", TWICE + MAIN);

    assertThat(cc("--verbose gcc own.c a.c"))
        .contains("own.c: compiled as it is: it or a header has directives of its own");
    assertThat(outputOnThreads("a.out")).isEqualTo("hello\n14\n");
    assertThat(cc("--verbose gcc -fopenmp -c own.c")).contains("1 of 1 loop annotated");
  }

  @Test
  void aSerialStandInForTheLibraryIsNotMixedWithThreads() throws Exception {
    file("a.c", "int omp_get_num_threads(void) { return 1; }\n" + TWICE);

    assertThat(cc("--verbose gcc -c a.c"))
        .contains("as it is: it has its own omp_get", "warning: a.c defines omp_get_num_threads");
  }

  @Test
  void theCacheSeesCommentsInHeadersAndSettings() throws Exception {
    file("a.c", "#include \"f.h\"\n" + TWICE.replace("2 * in[i]", "f(in[i])"));
    file("f.h", "// heddle: pure\ndouble f(double);\n");
    assertThat(cc("--verbose gcc -c a.c")).contains("1 of 1 loop annotated");

    file("f.h", "// it counts calls\ndouble f(double);\n");
    assertThat(cc("--verbose gcc -c a.c")).contains("0 of 1 loop annotated");

    file("heddle.toml", "version = 1\nexclude = [\"a.c\"]\n");
    assertThat(cc("--verbose gcc -c a.c")).contains("excluded by heddle.toml");
  }
}
