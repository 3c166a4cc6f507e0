package heddle.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Writes a file so that a reader sees all of the old contents or all of the new. A JVM that is told
 * to exit finishes the file in hand and starts no other, so no temporary file stays.
 */
public final class Replacement {
  private static final int MAX_LINKS = 40;

  private static boolean exiting;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(Replacement::refuseMore));
    } catch (IllegalStateException alreadyExiting) {
      exiting = true;
    }
  }

  private Replacement() {}

  private static synchronized void refuseMore() {
    exiting = true;
  }

  /** Writes through symbolic links, and keeps an existing file's permissions. */
  public static void write(Path path, byte[] contents) throws IOException {
    boolean exists = Files.exists(path);
    if (exists && !Files.isRegularFile(path)) {
      // A rename would put a plain file in the place of a device such as /dev/null.
      Files.write(path, contents, StandardOpenOption.WRITE);
      return;
    }
    // A rename asks only the directory, and would get past a read-only file.
    if (exists && !Files.isWritable(path)) {
      throw new AccessDeniedException(path.toString());
    }
    replace(destination(path), contents, exists);
  }

  private static synchronized void replace(Path target, byte[] contents, boolean exists)
      throws IOException {
    if (exiting) {
      throw new InterruptedIOException("interrupted");
    }
    // The umask narrows these permissions to those of any new file.
    Path temporary =
        Files.createTempFile(
            target.getParent(),
            ".heddle",
            ".tmp",
            PosixFilePermissions.asFileAttribute(
                PosixFilePermissions.fromString(exists ? "rw-------" : "rw-rw-rw-")));
    try {
      Files.write(temporary, contents);
      if (exists) {
        // Some file systems find out only now that they are full, and a crash may follow the move.
        try (FileChannel written = FileChannel.open(temporary, StandardOpenOption.WRITE)) {
          written.force(false);
        }
        copyAccess(target, temporary);
      }
      Files.move(temporary, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  /** The absolute path, free of links, of the file that a write creates or replaces. */
  public static Path destination(Path path) throws IOException {
    Path target = path.toAbsolutePath();
    for (int links = 0; Files.isSymbolicLink(target); links++) {
      if (links == MAX_LINKS) {
        throw new IOException("too many levels of symbolic links");
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    Path parent = target.getParent();
    if (parent == null || Files.exists(target)) {
      return target.toRealPath();
    }
    // Once the missing directories exist, `missing/..` can lead back to a link.
    Path below = destination(parent).resolve(target.getFileName());
    return below.equals(below.normalize()) ? below : destination(below.normalize());
  }

  private static void copyAccess(Path from, Path to) throws IOException {
    PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
    PosixFileAttributeView fresh = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    fresh.setPermissions(old.permissions());
    try {
      fresh.setGroup(old.group());
      fresh.setOwner(old.owner());
    } catch (FileSystemException notPermitted) {
      // Only root may give a file away; anyone else becomes its owner, as with an editor.
    }
  }
}
