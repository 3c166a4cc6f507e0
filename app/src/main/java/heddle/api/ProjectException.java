package heddle.api;

import java.nio.file.Path;

/** A project's settings or compilation database can't be used. The message names the place. */
public final class ProjectException extends Exception {
  private static final long serialVersionUID = 1;

  public ProjectException(String message) {
    super(message);
  }

  public ProjectException(Path file, int line, String problem) {
    super(file + (line > 0 ? ":" + line : "") + ": " + problem);
  }
}
