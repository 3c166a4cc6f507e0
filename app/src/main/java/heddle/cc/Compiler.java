package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import heddle.files.Cause;
import heddle.files.UserLocale;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs the user's compiler.
 *
 * @param words the program, after any launchers such as ccache
 */
record Compiler(List<String> words, Path directory) {
  /** These only cache or spread real compilations, and would count each question as a failure. */
  private static final Set<String> LAUNCHERS = Set.of("ccache", "sccache", "distcc", "icecc");

  private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    // A build tool that gives up signals only its own child.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Process::destroy)));
  }

  /** The program isn't there, or can't be run. */
  static final class MissingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MissingException(String program, IOException cause) {
      super("cannot run " + program + ": " + reasonOf(cause), cause);
    }

    private static String reasonOf(IOException failure) {
      String message = String.valueOf(failure.getMessage());
      return Cause.of(new IOException(message.substring(message.lastIndexOf(", ") + 1).strip()));
    }
  }

  /** An exit status, and what was caught of the output, with one char for each byte. */
  record Outcome(int status, String text) {
    boolean succeeded() {
      return status == 0;
    }

    /** Whether SIGHUP, SIGINT or SIGTERM ended it, so that nobody wants a second try. */
    boolean wasStopped() {
      return status == 129 || status == 130 || status == 143;
    }
  }

  /** Runs it on Heddle's own streams. */
  int run(List<String> arguments) {
    return await(builder(words, arguments).inheritIO(), false).status();
  }

  /** The same, but holds back the diagnostics. */
  Outcome attempt(List<String> arguments) {
    return await(builder(words, arguments).inheritIO().redirectError(Redirect.PIPE), true);
  }

  /** Gives its standard output. */
  Outcome ask(List<String> arguments) {
    return await(builder(bare(), arguments).redirectError(Redirect.DISCARD), false);
  }

  /** Gives the version, and the commands that it would run, with all that a wrapper adds. */
  Outcome plan(List<String> arguments) {
    ProcessBuilder builder = builder(bare(), arguments).redirectErrorStream(true);
    builder.command().add("-###");
    return await(builder, false);
  }

  boolean isClang() {
    return ask(List.of("-E", "-dM", "-x", "c", "/dev/null")).text().contains("#define __clang__ ");
  }

  private List<String> bare() {
    int first = 0;
    while (first + 1 < words.size()
        && LAUNCHERS.contains(words.get(first).substring(words.get(first).lastIndexOf('/') + 1))) {
      first++;
    }
    return words.subList(first, words.size());
  }

  private ProcessBuilder builder(List<String> program, List<String> arguments) {
    List<String> command = new ArrayList<>(program);
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    if (!directory.toString().isEmpty()) {
      builder.directory(directory.toFile());
    }
    UserLocale.restore(builder.environment());
    return builder;
  }

  private static Outcome await(ProcessBuilder builder, boolean errors) {
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new MissingException(builder.command().get(0), e);
    }
    RUNNING.add(process);
    try (InputStream in = errors ? process.getErrorStream() : process.getInputStream()) {
      process.getOutputStream().close();
      String text = new String(in.readAllBytes(), ISO_8859_1);
      return new Outcome(process.waitFor(), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } finally {
      process.destroy();
      RUNNING.remove(process);
    }
  }
}
