package heddle.server;

import static heddle.server.Client.TWICE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import heddle.server.Client.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request reaches only its own files and the system's headers. The others are this test's. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SandboxTest {
  private static final String SECRET = "marmalade";
  private static final Hosted SERVER = new Hosted();
  private static final Client CLIENT = SERVER.client();

  @TempDir static Path directory;
  private static Path outside;

  @BeforeAll
  static void writeAFileOutside() throws IOException {
    outside = Files.writeString(directory.resolve("outside.h"), SECRET + " 1 2\n");
  }

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#include \"@\"",
        "#include <@>",
        "#include \"../../../../../../../..@\"",
        "#include <../../../../../../../..@>",
        "#include_next <../../../../../../../..@>",
        "#import \"@\"",
        "#define NAME \"@\"\n#include NAME",
        "char a[] = {\n#embed \"@\"\n};",
        "#pragma GCC dependency \"@\"",
        "#pragma clang module build m\nmodule m { header \"@\" }\n#pragma clang module endbuild"
      })
  void aFileOutsideIsNotFound(String source) {
    Reply reply = CLIENT.annotate("a.c", source.replace("@", outside.toString()) + "\n");
    reply.assertProblem(422, "bad-input", "not found");
    assertThat(reply.body()).doesNotContain(SECRET);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#if __has_include(\"@\") || __has_include_next(<@>) || __has_embed(\"@\")\n#error\n#endif",
        "__asm__(\".include \\\"@\\\"\");",
        "__asm__(\".incbin \\\"@\\\"\");",
        "void f(void) { __asm__(\".incbin \\\"@\\\"\"); }",
        "#line 1 \"@\"\nint broken = ;",
        "# 1 \"@\" 1\nint broken = ;",
        "#pragma clang module build m\nextern module m \"@\"\n#pragma clang module endbuild"
      })
  void theAnswerIsTheSameWhetherAFileOutsideExistsOrNot(String source) {
    String missing = directory.resolve("missing.h").toString();
    Reply there = CLIENT.annotate("a.c", source.replace("@", outside.toString()) + "\n");
    Reply notThere = CLIENT.annotate("a.c", source.replace("@", missing) + "\n");
    assertThat(there.body().replace(outside.toString(), missing)).isEqualTo(notThere.body());
  }

  @Test
  void anotherRequestsFileIsNotFoundWhileThatRequestRuns() {
    Stall other = Stall.on(CLIENT, "theirs.h", SECRET + " 1 2\n");
    Path theirs = other.file().resolveSibling("theirs.h");
    assertThat(theirs).content().contains(SECRET);
    for (String path :
        List.of(
            "theirs.h",
            theirs.toString(),
            "../" + theirs.getParent().getFileName() + "/theirs.h")) {
      Reply reply = CLIENT.annotate("a.c", "#include \"" + path + "\"\n");
      reply.assertProblem(422, "bad-input", "not found");
      assertThat(reply.body()).doesNotContain(SECRET);
    }
    other.release();
    assertThat(theirs.getParent()).doesNotExist();
  }

  @Test
  void ownFilesAndSystemHeadersAreFound() {
    ObjectNode request =
        Client.request(
            "src/a.c",
            """
            #include <math.h>
            #include <omp.h>
            #include <stddef.h>
            #include <size.h>
            #include "../table.inc"
            char bytes[] = {
            #embed "data.txt"
            };
            _Static_assert(sizeof bytes == SIZE + ROWS, "");
            """
                + TWICE,
            "include/size.h",
            "#define SIZE 2\n",
            "table.inc",
            "#define ROWS 1\n",
            "src/data.txt",
            "abc");
    request.putArray("flags").add("-I").add("./include/");
    CLIENT.annotate(request).assertAnnotated();
  }

  @Test
  void noPathOfTheServerShows() {
    Reply reply =
        CLIENT.annotate(
            Client.request(
                "sub/a.c",
                """
                _Static_assert(sizeof __FILE__ == sizeof "sub/a.c", "long name");
                #define size_t 1
                #define omp_get_num_threads 1
                #include <stddef.h>
                #include <omp.h>
                #include "b.h"
                """,
                "sub/b.h",
                "#error mine\n"));
    assertThat(reply.json().at("/report/files/0/failure/message").textValue())
        .contains("/heddle/clang/include/", "/heddle/include/omp.h:", "\nsub/b.h:1:2: error: mine")
        .doesNotContain("long name");
    assertThat(reply.body())
        .doesNotContain("heddle-request", "llvm-", System.getProperty("java.io.tmpdir") + "/");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@/new.c",
        "../new.c",
        "a/../../new.c",
        "./a.c",
        "a//b.c",
        "",
        "a\\b.c",
        "a;b.c",
        "a\n.c",
        "a\0.c"
      })
  void aNameMustStayInside(String name) {
    CLIENT
        .annotate(name.replace("@", directory.toString()), TWICE)
        .assertProblem(400, "bad-request", "files[0].name can't be");
    assertThat(directory.resolve("new.c")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-I%",
        "-I..",
        "-Ia/../..",
        "-I",
        "-include%",
        "@%",
        "-Wp,-include,%",
        "-Xclang",
        "-fplugin=%",
        "-fms-extensions",
        "-fmodules",
        "-ivfsoverlay%",
        "--sysroot=%",
        "--confine-to=%",
        "-o%",
        "-xassembler",
        "-DA=1\n#include <%>",
        "-std=c99 -I%"
      })
  void aFlagMustBeOnTheList(String flag) {
    ObjectNode request = Client.request("a.c", TWICE);
    request.putArray("flags").add(flag.replace("%", directory.toString()));
    CLIENT.annotate(request).assertProblem(400, "bad-request", "is not allowed");
  }
}
