package heddle.clang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clang runs first and would hide a leak in libclang, so each is asked by itself. */
class ConfinementTest {
  @TempDir Path directory;

  @Test
  void clangAndLibclangEachSeeAFileOutsideOnlyWithoutIt() throws Exception {
    Path outside = Files.writeString(directory.resolve("outside.h"), "#error seen\n");
    String source = "#if __has_include(\"../outside.h\")\n#include \"" + outside + "\"\n#endif\n";
    try (Compilation free = compilation(source, false)) {
      assertThatThrownBy(() -> compile(free)).hasMessageContaining("seen");
      assertThat(libclangsError(free)).get().asString().contains("seen");
    }
    try (Compilation confined = compilation(source, true)) {
      assertThat(compile(confined)).containsExactly("f");
      assertThat(libclangsError(confined)).isEmpty();
    }
  }

  @Test
  void theAssemblerRunsOnlyWithoutIt() throws Exception {
    Path outside = Files.writeString(directory.resolve("outside.s"), "marmalade 1 2\n");
    String source = "__asm__(\".include \\\"" + outside + "\\\"\");\n";
    try (Compilation free = compilation(source, false)) {
      assertThatThrownBy(() -> compile(free)).hasMessageContaining("marmalade");
    }
    try (Compilation confined = compilation(source, true)) {
      assertThat(compile(confined)).containsExactly("f");
    }
  }

  private Compilation compilation(String source, boolean confined) throws Exception {
    Path root = Files.createDirectories(directory.resolve("it's mine")).toRealPath();
    byte[] text = (source + "#include <stdio.h>\nvoid f(void) {}\n").getBytes(UTF_8);
    Path path = Files.write(root.resolve("a.c"), text);
    return new Compilation(
        Translation.of(path, text), confined ? List.of(Confinement.flagFor(root)) : List.of());
  }

  private static Set<String> compile(Compilation compilation) throws Exception {
    return Sets.filter(
        compilation.compile(compilation.translation().source().bytes()).definitions(), "f"::equals);
  }

  private static Optional<String> libclangsError(Compilation compilation) throws Exception {
    try (TranslationUnit unit =
        new TranslationUnit(
            compilation.input(),
            compilation.translation().source(),
            compilation.arguments(),
            TranslationUnit.Purpose.ERRORS)) {
      return unit.firstError();
    }
  }
}
