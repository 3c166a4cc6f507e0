package heddle.cc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shapes that a call of a compiler takes. */
class LauncherTest extends Tree {
  @Test
  void severalSourcesAreCompiledAndLinkedThroughAnArchive() throws Exception {
    file("a.c", TWICE);
    file("main.c", MAIN);
    file("b.s", ".section .note.GNU-stack,\"\",@progbits\n");

    assertThat(cc("--verbose gcc -fPIC -c a.c b.s main.c"))
        .isEqualTo(
            """
            heddle: a.c: 1 of 1 loop annotated
            heddle: b.s: not a file of C or C++
            heddle: main.c: no loops
            """);
    run("ar rc liba.a a.o b.o");
    file("link.rsp", "main.o -L. -la");
    cc("gcc @link.rsp -o static");
    assertThat(outputOnThreads("static")).isEqualTo("14\n");

    cc("gcc main.c liba.a -o at-once");
    assertThat(outputOnThreads("at-once")).isEqualTo("14\n");

    file("a.h", "void twice(int, double *, const double *);\n");
    cc("gcc main.c a.o a.h -o with-header");
    assertThat(outputOnThreads("with-header")).isEqualTo("14\n");

    cc("gcc -shared -nostdlib a.o -lc -Wl,--no-undefined -o libtool.so");
    cc("gcc -r a.o b.o -o partial.o");
    assertThat(run("nm partial.o").out()).contains("U GOMP_parallel");

    cc("gcc -fPIC -S a.c");
    assertThat(textOf("a.s")).contains("GOMP_parallel");
  }

  @Test
  void aPlugInCanBeUnloadedWhileTheThreadsLibraryStays() throws Exception {
    file("a.c", TWICE);
    file(
        "host.c",
        """
        #include <dlfcn.h>
        #include <stdio.h>
        int main(void) {
          double in[8] = {0, 1, 2, 3, 4, 5, 6, 7}, out[8];
          void *plugin = dlopen("./a.so", RTLD_NOW);
          ((void (*)(int, double *, double *))dlsym(plugin, "twice"))(8, out, in);
          dlclose(plugin);
          printf("%g %d %d\\n", out[7], !!dlopen("./a.so", RTLD_NOW | RTLD_NOLOAD),
                 !!dlopen("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD));
        }
        """);
    cc("g++ -x c -O2 -fPIC -shared -Wall -Wextra -pedantic -Werror a.c -o a.so");
    run("gcc host.c -o host");

    assertThat(outputOnThreads("host")).isEqualTo("14 0 1\n");
  }

  @Test
  void oneStepLeavesTheFilesThatTheCompilerDoes() throws Exception {
    file("src/a.c", TWICE + MAIN);
    Files.createDirectory(directory.resolve("plain"));
    Files.createDirectory(directory.resolve("threaded"));
    run("gcc --coverage -MMD src/a.c -o plain/prog");
    cc("gcc --coverage -MMD src/a.c -o threaded/prog");

    assertThat(outputOnThreads("threaded/prog")).isEqualTo(serialOutput("plain/prog"));
    assertThat(directory.resolve("threaded").toFile().list())
        .containsExactlyInAnyOrder(directory.resolve("plain").toFile().list());
    assertThat(textOf("threaded/prog.d")).isEqualTo("threaded/prog: src/a.c\n");
  }

  @Test
  void aSourceThatTellsTheTimeIsCachedAndStillTellsIt() throws Exception {
    file("a.c", "const char *built = __DATE__ \" \" __TIME__;\n" + TWICE);
    Files.writeString(directory.resolve("now"), "0");
    script("clocked", "SOURCE_DATE_EPOCH=$(cat now) exec gcc \"$@\"");
    cc("./clocked -S -pedantic-errors a.c");
    Files.writeString(directory.resolve("now"), "90001");
    cc("./clocked -S -pedantic-errors a.c");

    assertThat(textOf("a.s")).contains("GOMP_parallel", "Jan  2 1970 01:00:01");
    try (Stream<Path> files = Files.walk(caches)) {
      assertThat(files.filter(file -> file.endsWith(Entry.FINDING))).hasSize(1);
    }
  }

  @Test
  void aCacheThatCannotBeWrittenGivesAWarningAndAnObject() throws Exception {
    file("main.c", MAIN);
    Files.writeString(caches.resolve(Cache.DIRECTORY), "in the way");

    assertThat(cc("gcc -c main.c"))
        .contains("warning: main.c is compiled as it is: cannot work in");
    assertThat(directory.resolve("main.o")).exists();
  }

  @Test
  void whatClangCannotCompileIsCompiledAsItIs() throws Exception {
    file("a.c", TWICE + "int outer(void) { int inner(void) { return 1; } return inner(); }\n");

    assertThat(cc("--verbose gcc -c a.c")).contains("compiled as it is: ", "a.c:5:", "error: ");
    assertThat(run("nm a.o").out()).contains("outer").doesNotContain("GOMP");
  }
}
