package heddle.clang;

import heddle.llvm.Toolchain;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs only the bundled Clang's preprocessor, under the flags with which {@link FrontEnd} reads.
 */
public final class Preprocessor {
  private Preprocessor() {}

  /**
   * The output, with line markers and definitions, unless the file has an error.
   *
   * @param expanded whether macros are expanded. Only then are the predefined ones listed
   */
  public static Optional<byte[]> run(Path path, List<String> flags, boolean expanded)
      throws CompileException, IOException {
    try (Compilation compilation = new Compilation(Translation.of(path, new byte[0]), flags)) {
      List<String> command = new ArrayList<>(List.of(Toolchain.clang().toString(), "-E", "-dD"));
      if (!expanded) {
        command.add("-fdirectives-only");
      }
      command.addAll(compilation.arguments());
      command.addAll(List.of("-fno-crash-diagnostics", path.toAbsolutePath().toString()));
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
      builder.environment().remove("CCC_OVERRIDE_OPTIONS");
      Process clang = builder.start();
      clang.getOutputStream().close();
      try (InputStream in = clang.getInputStream()) {
        byte[] output = in.readAllBytes();
        return clang.onExit().join().exitValue() == 0 ? Optional.of(output) : Optional.empty();
      }
    }
  }
}
