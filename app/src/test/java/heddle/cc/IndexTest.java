package heddle.cc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Calls into other sources of a build. */
class IndexTest extends Tree {
  private static final String COUNTING =
      "double f(double x) { static int calls; return x + calls++; }\n";

  @BeforeEach
  void writeSources() throws IOException {
    file("a.c", "double f(double);\n" + TWICE.replace("2 * in[i]", "f(in[i])"));
    file("f.c", "double g(double);\ndouble f(double x) { return g(x); }\n");
    file("g.c", "#include <g.h>\ndouble g(double x) { return BODY; }\n");
    file("system/g.h", "#define BODY 2 * x\n");
    file("heddle.toml", "version = 1\ndatabase = \".\"\n");
  }

  private void database(String... sources) throws IOException {
    file(
        "compile_commands.json",
        Stream.of(sources)
            .map(
                "{\"directory\": \".\", \"file\": \"%1$s\", \"command\": \"gcc -isystem system -c %1$s\"}"
                    ::formatted)
            .collect(joining(",", "[", "]")));
  }

  @Test
  void anObjectDependsOnTheFilesThatItReliesOn() throws Exception {
    database("a.c", "f.c", "g.c", "not-yet-generated.c");

    assertThat(cc("--verbose gcc -c a.c")).contains("0 of 1 loop annotated");
    assertThat(cc("--verbose gcc -MD -c a.c")).contains("1 of 1 loop annotated");
    assertThat(textOf("a.d")).contains(" f.c", " g.c", "system/g.h", "/compile_commands.json");

    file("system/g.h", "double last;\n#define BODY last += x\n");
    assertThat(cc("--verbose gcc -MD -c a.c")).contains("0 of 1 loop annotated");
    assertThat(textOf("a.d")).doesNotContain("g.c");
  }

  @Test
  void aFunctionThatMayHaveASecondDefinitionIsNotFollowed() throws Exception {
    file("f.c", "double f(double x) { return 2 * x; }\n");
    file("other.c", COUNTING);
    database("a.c", "f.c", "other.c");
    assertThat(cc("--verbose gcc -MD -c a.c")).contains("0 of 1 loop annotated");

    file("other.c", "#include \"not-yet-generated.h\"\n" + COUNTING);
    assertThat(cc("--verbose gcc -MD -c a.c")).contains("0 of 1 loop annotated");

    file("other.c", COUNTING.replace(" f(", " __wrap_f("));
    assertThat(cc("--verbose gcc -MD -c a.c")).contains("0 of 1 loop annotated");

    file("other.c", "#include \"not-yet-generated.h\"\n");
    assertThat(cc("--verbose gcc -MD -c a.c")).contains("1 of 1 loop annotated");
  }

  @Test
  void sourcesThatAreLinkedInOneCallNeedNoDatabase() throws Exception {
    file("main.c", MAIN);
    cc("gcc -Isystem a.c f.c g.c main.c");

    assertThat(outputOnThreads("a.out")).isEqualTo("14\n");

    file("wrap.c", COUNTING.replace(" f(", " __wrap_f("));
    cc("gcc -Isystem a.c f.c g.c main.c wrap.c -Wl,--wrap=f");
    assertThat(serialOutput("a.out")).isEqualTo("14\n");
  }
}
