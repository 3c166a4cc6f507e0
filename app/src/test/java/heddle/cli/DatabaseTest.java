package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -p}, with databases in the shapes that CMake, Meson and Bear write. */
class DatabaseTest extends Workspace {
  private static final String SHIFT =
      """
      void NAME(int n, int *a) {
        for (int i = 0; i < n; i++) a[AT] += 1;
      }
      void clear(int n, int *a) {
        for (int i = 0; i < n; i++) a[i] = 0;
      }
      """;

  private Map<String, Object> entry(String source, Object command) {
    return Map.of(
        "directory",
        directory.resolve("build").toString(),
        "file",
        "../" + source,
        command instanceof String ? "command" : "arguments",
        command);
  }

  private Path database(Object... entries) throws IOException {
    return file("build/compile_commands.json", new ObjectMapper().writeValueAsBytes(entries));
  }

  private String annotated(Path source, Object... entries) throws IOException {
    Execution run = heddle(source, "-p", database(entries), "--min-work", 0);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out();
  }

  @Test
  void eachSourceGetsItsOwnFlagsAndABadOneStopsNoOther() throws IOException {
    file("my inc/réel.h", "typedef double real;\n");
    file("build/config.h", "#define CONFIGURED\n");
    file("build/config.h.pch", "another compiler's");
    file("build/flags.rsp", "-I'../my inc'\r\n@more.rsp\r\n");
    file("build/more.rsp", "\uFEFF-include config.h");
    Path c =
        file("src/a b.c", "#include HEADER\n_Static_assert(sizeof TEXT == 5, \"\");\n" + SOURCE);
    Path cpp = file("src/b.c", "#include <réel.h>\nclass X { CONFIGURED };\n" + SOURCE);
    Path unlisted = file("src/unlisted.c", SOURCE);
    file("src/late.c", SOURCE);
    Path build =
        database(
                entry(
                    "src/a b.c",
                    "ccache gcc -I \"../my inc\" -DHEADER=\\\"réel.h\\\" '-DTEXT=\"a \\tb\"'"
                        + " -fno-tree-vrp -mavx256-split-unaligned-load --param x=1 -MD -MF a.d"
                        + " -o a.o -c \"../src/a b.c\""),
                entry("src/b.c", List.of("/usr/bin/g++", "@flags.rsp", "-c", "../src/b.c")),
                entry("src/late.c", "cc @unwritten.rsp -c ../src/late.c"),
                entry("src/start.S", "cc -c ../src/start.S"))
            .getParent();

    Execution run = heddle("-p", build, "--in-place");

    assertThat(run.err())
        .contains("late.c: error: cannot use the response file", "in 2 files; 1 error");
    assertThat(run.status()).isEqualTo(2);
    assertThat(c).content(UTF_8).contains(DIRECTIVE);
    assertThat(cpp).content(UTF_8).contains(DIRECTIVE);
    assertThat(unlisted).hasContent(SOURCE);
    assertThat(build.resolve("a.d")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "-DNAME=f -DAT=i, -DNAME=f -DAT=i -fPIC -DSHARED, 2",
    "-DNAME=f -DAT=i, -DNAME=g -DAT=i, 2",
    "-DNAME=f -DAT=i, -DNAME=f -DAT=a[i], 1",
    "-DNAME=f -DAT=a[i], -DNAME=g -DAT=i, 1"
  })
  void aFileThatIsCompiledTwiceGetsWhatIsRightBothTimes(String first, String second, int directives)
      throws IOException {
    String output =
        annotated(
            file("a.c", SHIFT),
            entry("a.c", "cc " + first + " -c ../a.c"),
            entry("a.c", "cc " + second + " -c ../a.c"));
    assertThat(output.lines().filter(line -> line.contains(DIRECTIVE))).hasSize(directives);
  }

  @Test
  void aLoopThatOnlyOneBuildCompilesIsAnnotated() throws IOException {
    Path source = file("a.c", "#ifdef WIDE\n" + SOURCE + "#endif\nint x;\n");
    assertThat(annotated(source, entry("a.c", "cc ../a.c"), entry("a.c", "cc -DWIDE ../a.c")))
        .containsOnlyOnce(DIRECTIVE);
  }

  @Test
  void aCalleeThatIsCompiledTwiceLinksOnlyIfItMeansTheSame() throws IOException {
    file("f.c", "int count;\nint f(int x) { return VALUE; }\n");
    file(
        "a.c",
        """
        int f(int);
        void g(int n) {
          static int a[99];
          for (int i = 0; i < n; i++) a[i] = f(i);
        }
        """);
    for (String value : List.of("x", "count++")) {
      Path database =
          database(
              entry("a.c", "cc ../a.c"),
              entry("f.c", "cc -DVALUE=x ../f.c"),
              entry("f.c", "cc -fPIC -DVALUE=" + value + " ../f.c"));
      Execution run = heddle("-p", database, "--diff", "--min-work", 0);
      assertThat(run.out().contains(DIRECTIVE)).as(run.err()).isEqualTo(value.equals("x"));
    }
  }

  @Test
  void aHeaderSuitsEachWayThatItsIncluderIsCompiled() throws IOException {
    Path header =
        file(
            "src/fill.h",
            """
            static void fill(int *n, float *a) {
              for (int i = 0; i < *n; i++) a[i] = 0;
            }
            """);
    file("src/a.c", "#include \"fill.h\"\nvoid f(int n, float *a) { fill(&n, a); }\n");
    file("src/windows.c", "#include <windows.h>\n");
    Map<String, Object> strict = entry("src/a.c", "cc ../src/a.c");
    Map<String, Object> loose = entry("src/a.c", "cc -fno-strict-aliasing ../src/a.c");

    Execution once = heddle(header.getParent(), "-p", database(strict), "--diff");
    Execution twice = heddle(header.getParent(), "-p", database(strict, loose), "--diff");

    assertThat(once.err()).contains("passed over", "windows.c");
    assertThat(once.status()).isZero();
    assertThat(once.out()).contains(DIRECTIVE);
    assertThat(twice.out()).isEmpty();
  }

  @Test
  void anUnlistedFileBorrowsFlagsAndTheCommandLineWins() throws IOException {
    file("theirs/at.h", "#error\n");
    Path mine = file("mine/at.h", "").getParent();
    Path source = file("src/new.c", "#include <at.h>\n" + SHIFT);
    Path database =
        database(
            entry("far/b.c", "cc -include missing.h ../far/b.c"),
            entry("src/a.c", "cc -I../theirs -DNAME=f -DAT=a[i] ../src/a.c"));

    Execution run = heddle(source, "-p", database, "-I", mine, "-DAT=i");

    assertThat(run.err()).contains("got the flags of", "src/a.c", "annotated 2 of 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                               | :2: a compilation database is a JSON array
          []                                               | lists no C or C++ source
          [{"file": "a.c",                                 | not valid JSON
          [{"file": "a.c", "command": "cc"}]               | :2: cannot use this entry: it has no 'directory'
          [{"file": "a.c", "directory": "."}]              | no 'command' or 'arguments'
          [{"arguments": "cc a.c"}]                        | must be an array
          [{"file":"a.c","directory":".","command":"cc `x`"}] | from another command
          """)
  void aBadDatabaseIsRefusedWithItsLine(String json, String cause) throws IOException {
    file("compile_commands.json", "\uFEFF\r\n" + json);
    assertRefused(heddle("-p", directory, "--diff"), cause);
  }

  @Test
  void aMissingDatabaseSaysHowToGetOne() {
    assertRefused(heddle("-p", directory, "--diff"), "CMAKE_EXPORT_COMPILE_COMMANDS");
  }
}
