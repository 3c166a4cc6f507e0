package heddle.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;

/** A process that has ended, with all that it printed. */
record Command(int status, String output) {
  static Command run(Path directory, List<String> words) {
    try {
      Process process =
          new ProcessBuilder(words).directory(directory.toFile()).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(ByteStreams.toByteArray(process.getInputStream()), UTF_8);
      return new Command(statusOf(process), output);
    } catch (IOException e) {
      throw new BenchException(String.valueOf(e.getMessage()));
    }
  }

  static int statusOf(Process process) {
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      process.destroy();
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }

  /** The output, if the process succeeded. */
  String orFail(String what) {
    if (status != 0) {
      throw new BenchException(what + " failed:\n" + output);
    }
    return output;
  }
}
