package heddle.clang;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import heddle.llvm.Bitcode;
import heddle.llvm.Toolchain;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One process of the bundled Clang, which works while its owner does something else. */
final class ClangRun {
  /** With a larger stack, Clang would survive a file that then crashes libclang. */
  private static final List<String> WITH_LIBCLANGS_STACK =
      List.of("/bin/sh", "-c", "ulimit -S -s 8192 2>/dev/null; exec \"$@\"", "clang");

  private static final int MAX_DIAGNOSTIC_BYTES = 64 << 10;
  private static final String CRASHED =
      ": error: Clang crashed on this file; its code may be nested too deeply";
  private static final String TOO_MANY_BRACKETS = "fatal error: bracket nesting level exceeded";
  private static final String UNWRITTEN =
      "fatal error: error in backend: IO failure on output stream: ";

  private final Path path;
  private final Path standIn;
  private final Path output;
  private final Path diagnostics;
  private final Process process;
  private @Nullable Bitcode bitcode;

  /** Starts Clang. Its errors name {@code path} in the place of {@code standIn}. */
  ClangRun(List<String> arguments, Path scratch, Path path, Path standIn) throws IOException {
    this.path = path;
    this.standIn = standIn;
    this.output = scratch.resolve("output.bc");
    this.diagnostics = scratch.resolve("diagnostics");
    List<String> command = new ArrayList<>(WITH_LIBCLANGS_STACK);
    command.add(Toolchain.clang().toString());
    command.addAll(List.of("-fno-color-diagnostics", "-fno-crash-diagnostics"));
    command.addAll(List.of("-o", output.toString()));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(diagnostics.toFile());
    // libclang ignores this variable, so the two views would differ.
    builder.environment().remove("CCC_OVERRIDE_OPTIONS");
    builder.environment().put("LLVM_DISABLE_SYMBOLIZATION", "1");
    process = builder.start();
    process.getOutputStream().close();
  }

  /** Waits for Clang's end. */
  Bitcode bitcode() throws CompileException, IOException {
    if (bitcode == null) {
      if (status() != 0) {
        String failure = failure().replace(standIn.toString(), path.toString());
        throw new CompileException(
            failure, failure.endsWith(CRASHED) || failure.contains(TOO_MANY_BRACKETS));
      }
      bitcode = new Bitcode(Files.readAllBytes(output));
    }
    return bitcode;
  }

  /** Waits for Clang's end, and gives what it wrote unless it failed. */
  Optional<byte[]> output() throws IOException {
    return status() == 0 ? Optional.of(Files.readAllBytes(output)) : Optional.empty();
  }

  /** Ends Clang, if it still runs. */
  void stop() {
    process.destroyForcibly().onExit().join();
  }

  private int status() throws InterruptedIOException {
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      stop();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while Clang ran");
    }
  }

  private String failure() throws IOException {
    String words =
        MoreFiles.asByteSource(diagnostics)
            .slice(0, MAX_DIAGNOSTIC_BYTES)
            .asCharSource(UTF_8)
            .read();
    int status = process.exitValue();
    // Clang fails in silence only if there is no room for its words either.
    if (words.isEmpty() && status == 1) {
      throw new IOException("No space left on device");
    }
    if (words.startsWith(UNWRITTEN)) {
      throw new IOException(words.lines().findFirst().orElseThrow().substring(UNWRITTEN.length()));
    }
    checkState(status != 126 && status != 127, "Clang can't start: %s", words);
    return status == 1 && !words.contains("Stack dump:") ? words.stripTrailing() : path + CRASHED;
  }
}
