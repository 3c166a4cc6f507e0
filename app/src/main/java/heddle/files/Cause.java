package heddle.files;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Words for a failed file operation, without the path or the name of an exception. */
public final class Cause {
  private Cause() {}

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
