package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Progress;
import heddle.files.Cause;
import heddle.files.RealPath;
import heddle.report.Remark;
import heddle.report.Spelling;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** The two output streams of a run, and the exit status that its messages add up to. */
final class Terminal {
  private static final int FOUND_FAULT = 1;
  private static final int BAD_INPUT = 2;
  private static final int INTERNAL_FAULT = 3;

  private final OutputStream out;
  private final PrintStream err;
  private final boolean interactive;
  private boolean outFailed;
  private boolean silent;
  private int status;
  private int errors;

  Terminal(OutputStream out, OutputStream err) {
    this(out, err, err.equals(System.err) && errorsGoToAScreen());
  }

  /** {@code interactive} says whether a person watches {@code err}, whose lines can be redrawn. */
  Terminal(OutputStream out, OutputStream err, boolean interactive) {
    this.interactive = interactive;
    this.out = out;
    this.err = new PrintStream(err, true, UTF_8);
  }

  /** {@code System.console()} tells only of standard input and output. */
  static boolean errorsGoToAScreen() {
    String device = RealPath.of(Path.of("/dev/stderr")).toString();
    return (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"))
        && !"dumb".equals(System.getenv("TERM"));
  }

  /** Does some work on files, under a progress bar if they are several and someone is watching. */
  <T> T withProgress(int files, Function<Progress, T> work) {
    if (!interactive || files < 2) {
      return work.apply(Progress.NONE);
    }
    try (Bar bar = new Bar(files, err::print)) {
      return work.apply(bar);
    }
  }

  int status() {
    return status;
  }

  int errors() {
    return errors;
  }

  /** Writes exact bytes to standard output. */
  void emit(byte[] bytes) {
    if (outFailed) {
      return;
    }
    try {
      out.write(bytes);
      out.flush();
    } catch (IOException e) {
      outFailed = true;
      error("cannot write to standard output: " + Cause.of(e));
    }
  }

  /** Writes one line to standard error, with control characters made visible. */
  synchronized void say(String line) {
    if (!silent) {
      err.println(Spelling.printable(line));
    }
  }

  /** Says why the process ends, and nothing of the failures that its end then causes. */
  synchronized void sayLast(String line) {
    if (interactive) {
      err.println();
    }
    say(line);
    silent = true;
  }

  /** Says that a check of the user's program didn't pass. */
  void found(String line) {
    fail(FOUND_FAULT, line);
  }

  void error(String message) {
    fail(BAD_INPUT, "heddle: error: " + message);
  }

  void error(Path path, String message) {
    fail(BAD_INPUT, path + ": error: " + message);
  }

  void fault(Throwable cause) {
    fail(INTERNAL_FAULT, "heddle: internal error: " + cause);
  }

  /** Shows a file's failure and notes, and each of its loops that met a fault in Heddle. */
  void troubles(FileResult file) {
    file.failure().ifPresent(failure -> failure(file.path(), failure));
    file.notes().forEach(note -> say(file.path() + ": note: " + note));
    for (LoopResult loop : file.loops()) {
      if (loop.internalFault()) {
        fail(INTERNAL_FAULT, Remark.headline(file.path(), loop));
      }
    }
  }

  private void failure(Path path, Failure failure) {
    List<String> lines = failure.message().lines().toList();
    String cause = lines.isEmpty() ? "" : lines.get(0);
    switch (failure.kind()) {
      case BAD_INPUT, LIMIT, SYSTEM -> error(path, cause);
      case INTERNAL -> fail(INTERNAL_FAULT, path + ": internal error: " + cause);
    }
    lines.stream().skip(1).forEach(this::say);
  }

  private void fail(int newStatus, String line) {
    errors++;
    status = Math.max(status, newStatus);
    say(line);
  }
}
