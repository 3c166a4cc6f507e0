package heddle.cc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallTest extends Tree {
  private Call call(String line) {
    return Call.of(words(line), directory);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc",
        "gcc --version",
        "gcc -v",
        "gcc -print-file-name=libm.so",
        "gcc -E a.c",
        "gcc -M a.c",
        "gcc -c -MM a.c",
        "gcc -fsyntax-only a.c",
        "gcc -### a.c",
        "gcc all.h -o all.h.gch",
        "g++ -x c++-header -c all.cxx",
        "gcc -c a.c b.c -o both.o",
        "gcc -c a.c -o",
        "gcc -c @missing.rsp"
      })
  void whatMakesNoCodeIsPassedOn(String line) {
    assertThat(call(line).makesCode()).isFalse();
  }

  @Test
  void launchersBelongToTheCompilerAndValuesAreNoSources() throws IOException {
    file("b.o", "");
    file("flags.rsp", "-include forced.c '-DNAME=a b'");
    Call call = call("ccache /usr/bin/gcc b.o @flags.rsp -x c++ a.txt -x none c.S -lm -MMD -oprog");

    assertThat(call.compiler().words()).containsExactly("ccache", "/usr/bin/gcc");
    assertThat(call.all(Call.Role.SOURCE).stream().map(each -> each.as(each.first())))
        .containsExactly(words("-x c++ a.txt"), words("c.S"));
    assertThat(call.flags()).isEqualTo(words("-include forced.c -DNAME=a~b"));
    assertThat(call.linking(words("1.o 2.o")))
        .isEqualTo(words("b.o -include forced.c -DNAME=a~b 1.o 2.o -lm -oprog"));
  }

  @Test
  void ownOptionsEndAtTheCompiler() {
    Request request =
        Request.of(words("--min-work=0 -p build --exact-float /bin/heddle cc gcc -p -- a.c"))
            .orElseThrow();

    assertThat(request.options()).isEqualTo(words("--min-work 0 --exact-float"));
    assertThat(request.database()).contains(Path.of("build"));
    assertThat(request.command()).isEqualTo(words("gcc -p -- a.c"));
  }
}
