package heddle.cc;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Directories of files by key, shared by any number of processes without a lock.
 *
 * <p>An entry appears and goes by one rename, and has a checksum, so a damaged one is just missing.
 * The keys fall into 16 shards. A shard that outgrows its share loses the entries that were used
 * longest ago, but none that a compiler may still be reading.
 */
final class Cache {
  /** Names the format. */
  static final String DIRECTORY = "cc-1";

  static final long BYTES = 1L << 30;
  private static final int SHARDS = 16;
  private static final int BLOCK = 4096;
  private static final String CHECKSUM = "checksum";
  private static final Duration IN_USE = Duration.ofMinutes(10);

  private final Path root;
  private final long bytes;

  Cache(Path root, long bytes) {
    this.root = root;
    this.bytes = bytes;
  }

  /** Fills a new directory. */
  interface Contents {
    void writeTo(Path directory) throws IOException;
  }

  private Path placeOf(String key) {
    return root.resolve(key.substring(0, 1)).resolve(key);
  }

  Optional<Path> find(String key) {
    Path entry = placeOf(key);
    try {
      if (Files.isDirectory(entry)
          && Files.readString(entry.resolve(CHECKSUM)).equals(checksumOf(entry))) {
        touch(entry);
        return Optional.of(entry);
      }
    } catch (IOException | UncheckedIOException damagedOrJustRemoved) {
      // The next store replaces it.
    }
    return Optional.empty();
  }

  /** Adds an entry, unless another process has meanwhile. */
  Path store(String key, Contents contents) throws IOException {
    Path entry = placeOf(key);
    Path shard = Files.createDirectories(entry.resolveSibling(""));
    Path staging = Files.createTempDirectory(shard, "new");
    try {
      contents.writeTo(staging);
      Files.writeString(staging.resolve(CHECKSUM), checksumOf(staging));
      if (Files.exists(entry) && find(key).isEmpty()) {
        remove(entry);
      }
      Files.move(staging, entry, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (find(key).isEmpty()) {
        throw e;
      }
    } finally {
      remove(staging);
    }
    trim(shard);
    return entry;
  }

  /** A directory whose files change. Like any entry, it goes when it has long been unused. */
  Path workplace(String key) throws IOException {
    Path place = Files.createDirectories(placeOf(key));
    touch(place);
    return place;
  }

  private static void touch(Path entry) {
    // A cache that is read-only can still be used.
    boolean unused = entry.toFile().setLastModified(System.currentTimeMillis());
  }

  private static String checksumOf(Path entry) throws IOException {
    Key key = new Key();
    for (Path file : filesOf(entry)) {
      if (!file.equals(entry.resolve(CHECKSUM))) {
        key.add(entry.relativize(file).toString()).contents(file);
      }
    }
    return key.finish();
  }

  private static List<Path> filesOf(Path entry) throws IOException {
    try (Stream<Path> files = Files.walk(entry)) {
      return files.sorted().toList();
    }
  }

  private void trim(Path shard) throws IOException {
    record Use(Path entry, long millis) {}
    List<Use> uses;
    try (Stream<Path> entries = Files.list(shard)) {
      uses =
          entries
              .map(entry -> new Use(entry, entry.toFile().lastModified()))
              .sorted(Comparator.comparingLong(Use::millis).reversed())
              .toList();
    }
    long recently = Instant.now().minus(IN_USE).toEpochMilli();
    long total = 0;
    for (Use use : uses) {
      total += sizeOf(use.entry());
      if (total > bytes / SHARDS && use.millis() < recently) {
        remove(use.entry());
      }
    }
  }

  private static long sizeOf(Path entry) {
    try {
      return filesOf(entry).stream()
          .mapToLong(file -> (file.toFile().length() + BLOCK - 1) / BLOCK * BLOCK)
          .sum();
    } catch (IOException | UncheckedIOException justRemoved) {
      return 0;
    }
  }

  private static void remove(Path entry) {
    Path doomed = entry.resolveSibling("old" + UUID.randomUUID());
    try {
      Files.move(entry, doomed, StandardCopyOption.ATOMIC_MOVE);
      MoreFiles.deleteRecursively(doomed, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException goneAlready) {
      // What is left goes with a later trim.
    }
  }
}
