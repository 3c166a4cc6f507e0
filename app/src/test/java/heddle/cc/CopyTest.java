package heddle.cc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The compiler must say of the annotated copy all that it says of the source, and no more. */
class CopyTest extends Tree {
  private static final String SOURCE =
      """
      #include <stdio.h>
      #include "beside.h"
      static void mark(int n, int *lines, int *total) {
        int i;
        for (i = 0; i < n; i++) {
          int unused;
          lines[i] = __LINE__;
          *total += i;
        }
      }
      #line 700 "grammar.y"
      static void shift(int n, int *lines) {
        int i = 0;
        while (i < n) {
          lines[i] += 1000 * __LINE__;
          i++;
        }
      }
      int main(void) {
        int lines[9], total = 0, idle;
        mark(9, lines, &total);
        shift(9, lines);
        printf("%d %d %d %s %s %s\\n", lines[8], total, __LINE__, __FILE__, __BASE_FILE__, where());
        return 0;
      }
      """;

  @ParameterizedTest
  @CsvSource({"gcc,''", "gcc,my~sré/", "clang-19,''"})
  void namesAndLinesAreThoseOfTheSource(String compiler, String folder) throws Exception {
    Path source = file(folder.replace('~', ' ') + "a.c", SOURCE);
    Files.writeString(
        source.resolveSibling("beside.h"),
        "static const char *where(void) { int spare; return __FILE__; }\n");
    String call =
        (compiler + " -g -std=c89 -pedantic -Wall -Wextra -Wconversion -Wshadow -Wundef -Werror")
            + (" -Wno-error=unused-variable -I. -MMD -MP -c " + folder + "a.c -o a.o");
    String diagnostics = run(call).err();
    String dependencies = textOf("a.d");
    run(compiler + " a.o -o plain");
    Files.delete(directory.resolve("a.d"));

    assertThat(cc(call)).contains("unused", "idle", "spare").isEqualTo(diagnostics);
    assertThat(textOf("a.d")).isEqualTo(dependencies);
    assertThat(run("readelf --debug-dump=info,line a.o").out())
        .contains("a.c")
        .doesNotContain(caches.toString(), "heddle-insertion");
    cc(compiler + " a.o -o threaded");
    assertThat(outputOnThreads("threaded")).startsWith("703007 ").isEqualTo(serialOutput("plain"));
    assertThat(source).hasContent(SOURCE);
  }

  @ParameterizedTest
  @CsvSource({
    "gcc, -include all.h",
    "clang-19, -Xclang -include-pch -Xclang all.h.gch -Xclang -include -Xclang all.h"
  })
  void aPrecompiledHeaderIsReadAsText(String compiler, String flags) throws Exception {
    file("all.h", "#ifndef ALL\n#define ALL\ntypedef double real;\n#endif\n");
    file("a.c", TWICE.replace("double", "real") + MAIN);
    file("empty.c", "");
    cc(compiler + " -x c-header -include all.h empty.c -o all.h.gch");

    assertThat(cc(compiler + " -Winvalid-pch -Werror " + flags + " a.c")).isEmpty();
    assertThat(outputOnThreads("a.out")).isEqualTo("14\n");
  }

  @Test
  void rewrittenLinesAndThoseAroundStringsKeepTheirNumbers() throws Exception {
    file(
        "a.cpp",
        """
        #include <stdio.h>
        void mark(int n, int *__restrict a, long *__restrict sum, long *__restrict bits) {
          int *end = a + n;
          while (a != end) {
            *sum += __LINE__ * sizeof "ERROR";
            *bits |= __LINE__;
            *a = __LINE__ * 100 + sizeof R"x(
          )x";
            *a += __LINE__;
            *a += __LINE__;
            a++;
          }
        }
        int main() {
          int a[9];
          long sum = 0, bits = 0;
          mark(9, a, &sum, &bits);
          printf("%d %ld %ld\\n", a[8], sum, bits);
        }
        """);
    cc("g++ a.cpp");

    assertThat(outputOnThreads("a.out")).isEqualTo("723 270 6\n");
  }

  @Test
  void aCopyMayNotAdvanceTheCounter() throws Exception {
    file("a.c", "#define NEXT __COUNTER__\n" + TWICE.replace("2 *", "(2 + NEXT) *") + MAIN);

    assertThat(cc("--verbose gcc a.c")).contains("would mean something else near a.c:4");
    assertThat(serialOutput("a.out")).isEqualTo("14\n");
  }

  @Test
  void aHeaderDoesNotComeToFindAFileBesideTheSource() throws Exception {
    file("src/a.c", "#include \"outer.h\"\n" + TWICE.replace("2 *", "FACTOR *") + MAIN);
    file(
        "include/outer.h",
        "#if __has_include(\"tune.h\")\n#define FACTOR 3\n#else\n#define FACTOR 2\n#endif\n");
    assertThat(cc("--verbose gcc -Iinclude src/a.c")).contains("1 of 1 loop annotated");

    file("src/tune.h", "");
    cc("gcc -Iinclude src/a.c");
    assertThat(serialOutput("a.out")).isEqualTo("14\n");
  }

  @Test
  void aCopyHasNoDateOfItsOwn() throws Exception {
    file("a.c", "const char *saved = __TIMESTAMP__;\n" + TWICE);

    assertThat(cc("--verbose gcc -c a.c")).contains("as it is: it uses __TIMESTAMP__");
  }

  @ParameterizedTest
  @CsvSource({"gcc", "clang-19"})
  void thePreprocessorsOwnDependencyFlagNamesTheSameTarget(String compiler) throws Exception {
    file("a.c", TWICE);
    String call = compiler + " -Wp,-MMD,deps -c a.c -o other.o";
    run(call);
    String plain = textOf("deps");
    cc(call);

    assertThat(textOf("deps")).isEqualTo(plain);
  }

  @Test
  void aFileBesideTheSourceDoesNotComeToHideAHeader() throws Exception {
    file("src/a.c", "#include \"outer.h\"\n" + TWICE.replace("2 *", "FACTOR *"));
    file("include/outer.h", "#include \"factor.h\"\n");
    file("generated/factor.h", "#define FACTOR 2\n");
    file("main.c", MAIN);
    String call = "--verbose gcc -Iinclude -Igenerated src/a.c main.c";
    assertThat(cc(call)).contains("a.c: 1 of 1 loop annotated");

    file("src/factor.h", "#define FACTOR 3\n");
    assertThat(cc(call)).contains("as it is: its copy would mean something else near src/a.c:4");
    assertThat(serialOutput("a.out")).isEqualTo("14\n");
  }

  @Test
  void theSourceIsCompiledIfTheCompilerRefusesTheCopy() throws Exception {
    file("a.c", "\uFEFF" + TWICE.replace("\n", "\r\n"));
    file("main.c", MAIN);
    script(
        "picky",
        """
        case "$*" in *-E*) ;; *-fopenmp*) echo "error: no threads here" >&2; exit 1 ;; esac
        exec gcc "$@"
        """);

    assertThat(cc("--verbose ./picky a.c main.c"))
        .contains("as it is: the compiler refuses its annotated copy: error: no threads here")
        .hasLineCount(2);
    assertThat(serialOutput("a.out")).isEqualTo("14\n");
  }
}
