package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Loops in the headers of a run. */
class HeadersTest extends Workspace {
  private static final String KERNELS =
      """
      /* Kernels. */
      #ifndef KERNELS_H
      #define KERNELS_H
      #include <stddef.h>
      #ifndef BACK
      #define BACK 0
      #endif
      static inline void scatter(int *out, const int *at, int n) {
        for (int i = 0; i < n; i++) out[at[i]] = i;
      }
      inline void place(int *out, const int *at, int n) {
        for (int i = 0; i < n; i++) out[at[i]] = i;
      }
      static inline void blend(int *a, int n) {
        for (int i = BACK; i < n; i++) a[i] += a[i - BACK] / 2;
      }
      static inline void count(int *a, int n) {
        for (int i = 1; i < n; i++) {
          a[i] += i;
      #ifdef CARRY
          a[i] += a[i - 1] % 3;
      #endif
        }
      }
      #endif
      """;

  private static final String DRIVER =
      """
      #include <stdio.h>
      #include "kernels.h"
      #include "../in/kernels.h"
      static int a[9000], at[9000];
      static void gather(int *out, const int *where, int n) {
        for (int i = 0; i < n; i++) out[where[i]] = where[i] + i;
      }
      int main(void) {
        unsigned sum = 0;
        for (int i = 0; i < 9000; i++) at[i] = i * 7 % 9000;
        scatter(a, at, 9000);
        gather(a, at, 4000);
        blend(a, 9000);
        count(a, 9000);
        for (int i = 0; i < 9000; i++) sum = sum * 31 + a[i];
        printf("%u\\n", sum);
      }
      """;

  /** Annotates the directory {@code in} in place, and gives the report's entry for one file. */
  private JsonNode annotate(String name, String... options) throws IOException {
    Path report = directory.resolve("report.json");
    List<Object> arguments =
        new ArrayList<>(
            List.of(directory.resolve("in"), "--in-place", "--min-work", 0, "--report", report));
    arguments.addAll(List.of(options));
    heddle(arguments.toArray()).succeeded();
    for (JsonNode file : new ObjectMapper().readTree(report.toFile()).get("files")) {
      if (file.get("path").asText().endsWith(name)) {
        return file;
      }
    }
    throw new AssertionError("the report lacks " + name);
  }

  /** By function, the action on its last loop, or the reason why that was left. */
  private static Map<String, String> outcomes(JsonNode file) {
    Map<String, String> outcomes = new TreeMap<>();
    for (JsonNode loop : file.get("loops")) {
      outcomes.put(
          loop.get("function").asText(),
          (loop.has("reason") ? loop.at("/reason/message") : loop.get("action")).asText());
    }
    return outcomes;
  }

  /** What a program prints. It must build with no warning. */
  private String run(String compiler, String source, String... flags) {
    List<String> command =
        new ArrayList<>(List.of(compiler, "-Wall", "-Wextra", "-Werror", "-Iin", source));
    command.addAll(List.of(flags));
    Execution.of(directory, Map.of(), command).succeeded();
    Map<String, String> environment =
        Map.of(
            "OMP_NUM_THREADS",
            "4",
            "OMP_WAIT_POLICY",
            "passive",
            "LD_LIBRARY_PATH",
            "/usr/lib/llvm-19/lib");
    return Execution.of(directory, environment, List.of("./a.out")).succeeded().out();
  }

  @Test
  void aHeaderIsRightForIncludersSeenAndUnseen() throws IOException {
    Path header = file("in/kernels.h", KERNELS);
    Path source = file("in/main.c", DRIVER);
    file("in/carry.c", "#define CARRY\n#include \"kernels.h\"\n");
    file("unseen.c", "#define BACK 1\n#define CARRY\n" + DRIVER.replace("../in/", ""));
    String seen = run("gcc", "in/main.c");
    String unseen = run("gcc", "unseen.c");

    Map<String, String> outcomes = outcomes(annotate("kernels.h"));
    assertThat(outcomes.remove("place")).contains("`inline`");
    assertThat(outcomes.values()).hasSize(3).containsOnly("annotated");
    String once = Files.readString(header) + Files.readString(source);
    assertThat(header)
        .content()
        .containsSubsequence("#include <stddef.h>", "heddle_disjoint", "#ifndef BACK");
    assertThat(source).content().contains("static int heddle_disjoint");
    assertThat(run("gcc", "in/main.c", "-fopenmp")).isEqualTo(seen);
    assertThat(run("clang-19", "unseen.c", "-fopenmp")).isEqualTo(unseen);

    annotate("kernels.h");
    assertThat(Files.readString(header) + Files.readString(source)).isEqualTo(once);
    heddle("strip", directory.resolve("in"), "--in-place").succeeded();
    assertThat(header).hasContent(KERNELS);
    assertThat(source).hasContent(DRIVER);
  }

  @Test
  void aHeaderRunsOnADevice() throws IOException {
    file("in/kernels.h", KERNELS);
    file("in/main.c", DRIVER);
    String expected = run("gcc", "in/main.c");

    assertThat(outcomes(annotate("kernels.h", "--target", "openmp-gpu")))
        .containsEntry("count", "annotated");
    assertThat(run("clang-19", "in/main.c", "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu"))
        .isEqualTo(expected);
  }

  @Test
  void whatAnIncluderSuppliesIsNotTrusted() throws IOException {
    file(
        "in/open.h",
        """
        #ifndef HOOK
        #define HOOK(i)
        #endif
        static void visit(int *a, int i);
        #ifdef SINGLE
        typedef float real;
        #else
        typedef double real;
        #endif
        static inline void typed(cell *a) { for (int i = 0; i < 99; i++) a[i] = i; }
        static inline void hooked(int *a) { for (int i = 0; i < 99; i++) { a[i] = i; HOOK(i); } }
        static inline void visiting(int *a) { for (int i = 0; i < 99; i++) visit(a, i); }
        static inline void sized(int *a) { for (int i = 0; i < N; i++) a[i] = i; }
        static inline void mixed(real *a, float *b) { for (int i = 0; i < 99; i++) a[i] = b[i + 1]; }
        """);
    file(
        "in/twice.h",
        "static inline void NAME(int *a) { for (int i = 0; i < 99; i++) a[i] = i; }\n");
    file(
        "in/main.c",
        """
        typedef int cell;
        #define N 99
        #include "open.h"
        static void visit(int *a, int i) { a[i] = 0; }
        #define NAME first
        #include "twice.h"
        #undef NAME
        #define NAME second
        #include "twice.h"
        """);
    Map<String, String> outcomes = outcomes(annotate("open.h"));
    assertThat(outcomes.get("typed")).contains("`cell`");
    assertThat(outcomes.get("hooked")).contains("`HOOK`");
    assertThat(outcomes.get("visiting")).contains("`visit`");
    assertThat(outcomes).containsEntry("sized", "annotated").containsEntry("mixed", "annotated");
    assertThat(directory.resolve("in/open.h")).content().contains("#if !defined(SINGLE)");
    assertThat(directory.resolve("in/twice.h")).content().doesNotContain("pragma");
  }

  @Test
  void includersThatDisagreeKeepALoopSerial() throws IOException {
    file("in/real.h", "#ifdef SINGLE\ntypedef float real;\n#else\ntypedef double real;\n#endif\n");
    Path header =
        file(
            "in/widen.h",
            """
            #include "real.h"
            static inline void widen(real *a, float *b) { for (int i = 0; i < 99; i++) a[i] = b[i + 1]; }
            """);
    file("in/a.c", "#include \"widen.h\"\n");
    file("in/b.c", "#define SINGLE\n#include \"widen.h\"\n");
    assertThat(outcomes(annotate("widen.h")).get("widen")).contains("no one directive suits");
    assertThat(header).content().doesNotContain("pragma");
  }

  @Test
  void onlyInputsAreEditedAndOneThatCannotBeReadIsNoError() throws IOException {
    Path header = file("lib/kernels.h", KERNELS);
    file("in/main.c", "#include \"../lib/kernels.h\"\n");
    file("in/fragment.h", "for (;;) unknown_name;\n");
    assertThat(annotate("fragment.h").get("notes").toString())
        .contains("doesn't compile by itself");
    assertThat(header).hasContent(KERNELS);
  }

  @Test
  void aTemplateStillTakesTypesThatNoIncluderGaveIt() throws IOException {
    file(
        "in/field.hpp",
        """
        #pragma once
        namespace field {
        template <class T> void add(T *out, const T *in, int n) {
          for (int i = 0; i < n; i++) out[i] += in[i];
        }
        template <class T> T sum(const T *a, int n) {
          T total = T();
          for (int i = 0; i < n; i++) total += a[i];
          return total;
        }
        template <class T> T twice(T *a, int n) { add(a, a, n); return sum(a, n); }
        template <class T> void touch(T &x) { x += 1; }
        template <class T> void touchAll(T *a, int n) { for (int i = 0; i < n; i++) touch(a[i]); }
        struct Grid {
          double *cells;
          int size;
          void clear() { for (int i = 0; i < size; i++) cells[i] = 1; }
        };
        }
        """);
    file(
        "in/a.cpp",
        """
        #include "field.hpp"
        double a(double *x, int *y) { field::touchAll(y, 99); return field::twice(x, 99); }
        """);
    file(
        "in/b.cpp",
        """
        struct Mine { long x; void operator+=(Mine o) { x += o.x; } };
        #include "field.hpp"
        int last;
        template <> void field::touch(int &x) { x += last++; }
        long b(long *x, int *y, Mine *z) { field::touchAll(y, 9); field::add(z, z, 9); return field::sum(x, 99); }
        """);
    file(
        "unseen.cpp",
        """
        #include <stdio.h>
        #include "field.hpp"
        struct Word { unsigned hash; void operator+=(const Word &o) { hash = hash * 31 + o.hash; } };
        static Word words[5000];
        static double reals[5000];
        int main() {
          for (unsigned i = 0; i < 5000; i++) words[i].hash = i;
          field::Grid{reals, 5000}.clear();
          printf("%u %g\\n", field::twice(words, 5000).hash, field::twice(reals, 5000));
        }
        """);
    String expected = run("g++", "unseen.cpp");

    Map<String, String> outcomes = outcomes(annotate("field.hpp"));
    assertThat(outcomes).containsEntry("add", "annotated").containsEntry("clear", "annotated");
    assertThat(outcomes.get("touchAll")).contains("`touch");
    assertThat(directory.resolve("in/field.hpp"))
        .content()
        .contains("if constexpr (__is_same(T, double) || __is_same(T, long))")
        .doesNotContain("Mine");
    assertThat(run("g++", "unseen.cpp", "-fopenmp")).isEqualTo(expected);
    assertThat(run("clang++-19", "unseen.cpp", "-fopenmp")).isEqualTo(expected);
    assertThat(run("g++", "unseen.cpp", "-fopenmp", "-std=c++11", "-pedantic")).isEqualTo(expected);
  }
}
