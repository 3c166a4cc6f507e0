package heddle.files;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** Words for a failed file operation, without the path or the name of an exception. */
public final class Cause {
  private Cause() {}

  /**
   * Why work on a file failed, if its surroundings are to blame: a full disk, say. An {@link
   * UncheckedIOException} may say what was tried. Otherwise that was to use a temporary file.
   */
  public static Optional<String> inChainOf(Throwable failure) {
    String attempt = "cannot work in the temporary directory (set TMPDIR to move it)";
    for (Throwable link : Throwables.getCausalChain(failure)) {
      if (link instanceof IOException cause) {
        return Optional.of(attempt + ": " + of(cause));
      }
      if (link instanceof UncheckedIOException
          && !String.valueOf(link.getCause()).equals(link.getMessage())) {
        attempt = String.valueOf(link.getMessage());
      }
    }
    return Optional.empty();
  }

  public static String of(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    }
    String reason =
        failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
    String words = requireNonNullElse(reason, "input/output error");
    return words.isEmpty() ? words : Ascii.toLowerCase(words.charAt(0)) + words.substring(1);
  }
}
