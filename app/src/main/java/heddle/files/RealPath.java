package heddle.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The one name of a file that may have several, or may not exist. */
public final class RealPath {
  private RealPath() {}

  public static Path of(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }

  /** Keeps a file's own name even if it is a link, as quoted includes resolve beside the link. */
  public static Path ofDirectoryEntry(Path path) {
    Path parent = path.toAbsolutePath().getParent();
    return parent == null || Files.isDirectory(path)
        ? of(path)
        : of(parent).resolve(path.getFileName());
  }

  /** An absolute path as people want to see it: from the current directory, if it is below that. */
  public static Path shortened(Path path) {
    Path here = of(Path.of(""));
    if (path.equals(here)) {
      return Path.of(".");
    }
    return path.startsWith(here) ? path.subpath(here.getNameCount(), path.getNameCount()) : path;
  }
}
