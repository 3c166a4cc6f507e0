package heddle.cc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import heddle.cli.Main;
import heddle.llvm.Toolchain;
import heddle.testing.Execution;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real build tools, each of which starts {@code heddle cc} as a process. */
class BuildsTest extends Tree {
  private final Map<String, String> environment = new HashMap<>();
  private final List<Path> links = new ArrayList<>();

  /** The cache is empty but for what Heddle unpacks, which takes seconds. */
  @BeforeEach
  void install() throws IOException {
    assertThat(Toolchain.clang()).exists();
    Path own = Files.createDirectory(caches.resolve("heddle"));
    try (Stream<Path> entries = Files.list(Toolchain.cache())) {
      for (Path entry : entries.filter(each -> !each.endsWith(Cache.DIRECTORY)).toList()) {
        links.add(Files.createSymbolicLink(own.resolve(entry.getFileName()), entry));
      }
    }
    script(
        "bin/heddle",
        "exec \"$JAVA\" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC $LOG %s \"$@\""
            .formatted(Main.class.getName()));
    environment.putAll(
        Map.of(
            "JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "CLASSPATH", classPath(),
            "PATH", directory.resolve("bin") + ":" + System.getenv("PATH"),
            "XDG_CACHE_HOME", caches.toString(),
            "CCACHE_DIR", caches.resolve("ccache").toString()));
  }

  /** JUnit would warn of each. */
  @AfterEach
  void removeLinks() throws IOException {
    for (Path link : links) {
      Files.delete(link);
    }
  }

  private static String classPath() {
    return Splitter.on(':')
        .splitToStream(System.getProperty("java.class.path"))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(joining(":"));
  }

  private Execution shell(String line) {
    return Execution.of(directory, environment, List.of("sh", "-c", line));
  }

  @Test
  void makeRebuildsFromBothCaches() throws IOException {
    file("a.c", TWICE);
    file("main.c", MAIN);
    file("Makefile", "prog: a.o main.o\n\t$(CC) -o $@ $^\n");
    String make = "make -j2 CC='heddle cc --min-work 0 --report-dir loops ccache gcc' ";
    assertThat(shell(make).succeeded().err()).isEmpty();
    assertThat(outputOnThreads("prog")).isEqualTo("14\n");
    assertThat(shell("heddle report loops -o loops/all.json && heddle report loops").out())
        .contains("2 files");

    shell("rm -r a.o loops && LOG=-Xlog:class+load:file=classes " + make + "a.o").succeeded();
    assertThat(textOf("classes"))
        .contains("heddle.cc.Launcher")
        .doesNotContain("picocli.CommandLine ", "jackson", "bytedeco", "heddle.worker", "tomlj");
    assertThat(run("nm a.o").out()).contains("GOMP_parallel");
    assertThat(directory.resolve("loops").toFile().list()).hasSize(1);
    assertThat(shell("ccache --print-stats").out()).containsPattern("_cache_hit\t1\n");
  }

  @Test
  void cmakeRebuildsACallerWhenItsCalleeChanges() throws IOException {
    file(
        "CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.21)
        project(launched CXX)
        add_library(law STATIC law.cpp)
        add_executable(prog main.cpp)
        target_link_libraries(prog law)
        """);
    file("law.cpp", "double law(double x) { return 2 * x; }\n");
    file("main.cpp", "double law(double);\n" + TWICE.replace("2 * in[i]", "law(in[i])") + MAIN);
    String launcher = "_LAUNCHER='heddle;cc;--min-work=0;-p;" + directory + "/build'";
    shell(
            "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
                + (" -DCMAKE_CXX_COMPILER" + launcher + " -DCMAKE_CXX_LINKER" + launcher)
                + " && cmake --build build")
        .succeeded();
    assertThat(outputOnThreads("build/prog")).isEqualTo("14\n");

    file("law.cpp", "double law(double x) { static double sum; return sum += x; }\n");
    shell("cmake --build build").succeeded();
    assertThat(serialOutput("build/prog")).isEqualTo("28\n");
  }

  @Test
  void distccCompilesTheCopyOverLoopback() throws Exception {
    file("a.c", TWICE + MAIN);
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path log = directory.resolve("distccd.log");
    // When it is told to stop, it signals its whole process group.
    Process server =
        new ProcessBuilder(
                words(
                    "setsid distccd --daemon --no-detach --jobs 1 --log-stderr --log-level info"
                        + (" --listen 127.0.0.1 --allow 127.0.0.1 --port " + port)))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      awaitLine(server, log, "listening on");
      environment.putAll(
          Map.of(
              "DISTCC_HOSTS",
              "127.0.0.1:" + port,
              "DISTCC_FALLBACK",
              "0",
              "DISTCC_DIR",
              caches.toString()));
      shell("heddle cc --min-work 0 distcc gcc a.c").succeeded();

      assertThat(outputOnThreads("a.out")).isEqualTo("14\n");
      awaitLine(server, log, "COMPILE_OK");
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  private static void awaitLine(Process server, Path log, String text) throws Exception {
    for (int tries = 0; tries < 600 && !Files.readString(log).contains(text); tries++) {
      assertThat(server.waitFor(100, TimeUnit.MILLISECONDS)).as(Files.readString(log)).isFalse();
    }
    assertThat(log).content().contains(text);
  }

  @Test
  void probesGetTheCompilersOwnAnswers() throws IOException {
    file("wrong.c", "int main(void) { return missing; }\n");
    file("unlinked.c", "void missing(void); int main(void) { missing(); }\n");
    for (String call :
        List.of(
            "echo __GNUC__ | %s -E -P -",
            "echo 'int main(void) { return 7; }' | %s -x c - -lc -o seven && ./seven",
            "%s -c wrong.c",
            "%s -c absent.c",
            "gcc -c unlinked.c && %s unlinked.o")) {
      Execution plain = shell(call.replace("%s", "gcc"));
      Execution launched = shell(call.replace("%s", "heddle cc gcc"));

      assertThat(List.of(launched.status(), launched.out(), launched.err()))
          .isEqualTo(List.of(plain.status(), plain.out(), plain.err()));
    }
    Execution missing = shell("heddle cc no-such-compiler -c wrong.c");
    assertThat(missing.err())
        .isEqualTo("heddle: error: cannot run no-such-compiler: no such file or directory\n");
    assertThat(missing.status()).isEqualTo(127);
  }
}
