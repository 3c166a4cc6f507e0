package heddle.emit.codelet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The sources of the run time, which go beside each translated program. */
public final class RuntimeFiles {
  /** Where they and the plug-ins go, from the program. */
  public static final String DIRECTORY = "codelets/";

  public static final ImmutableList<String> ALL =
      ImmutableList.<String>builder()
          .add("buffers.c", "calls.c", "directives.c", "drivers.c", "loader.c", "messages.c")
          .add("transfers.c", "workers.c")
          .add("heddle_codelet.h", "heddle_plugin.h", "heddle_cuda.h", "heddle_cuda.cuh")
          .add("internal.h", "remote.h", "bridge.c", "daemon.c", "Makefile")
          .build();

  private static final Pattern INCLUDE =
      Pattern.compile("#include \"(?:" + DIRECTORY + ")?(heddle_(?:codelet|plugin|cuda)\\.h)\"");

  private RuntimeFiles() {}

  /** Whether a path from the program is that of one of these, and not of a plug-in. */
  public static boolean has(String path) {
    return ALL.contains(path.substring(DIRECTORY.length()));
  }

  public static byte[] read(String name) {
    try {
      return Resources.toByteArray(Resources.getResource(RuntimeFiles.class, name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A text that compiles where these files aren't on disk. */
  public static String withHeaders(String text) {
    return INCLUDE
        .matcher(text)
        .replaceAll(
            line ->
                Matcher.quoteReplacement(withHeaders(new String(read(line.group(1)), ISO_8859_1))));
  }
}
