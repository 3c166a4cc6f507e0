package heddle.cc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
  private static final int ENTRY_BYTES = 100_000;

  @TempDir Path root;

  private static Path store(Cache cache, String key) {
    try {
      return cache.store(key, entry -> Files.write(entry.resolve("x"), new byte[ENTRY_BYTES]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void age(Path entry, int hours) {
    long then = System.currentTimeMillis() - Duration.ofHours(hours).toMillis();
    assertThat(entry.toFile().setLastModified(then)).isTrue();
  }

  @Test
  void aFullShardLosesWhatWasUsedLongestAgo() {
    Cache cache = new Cache(root, 16 * (ENTRY_BYTES * 5 / 2));
    age(store(cache, "a1"), 3);
    age(store(cache, "a2"), 2);
    assertThat(cache.find("a1")).isPresent();
    store(cache, "a3");

    assertThat(root.resolve("a").toFile().list()).containsOnly("a1", "a3");
  }

  @Test
  void aDamagedEntryIsMissingAndThenReplaced() throws IOException {
    Cache cache = new Cache(root, Cache.BYTES);
    Files.write(store(cache, "a1").resolve("x"), new byte[7]);

    assertThat(cache.find("a1")).isEmpty();
    assertThat(store(cache, "a1").resolve("x")).hasSize(ENTRY_BYTES);
  }

  @Test
  void manyWritersOfOneKeyLeaveOneWholeEntry() {
    Cache cache = new Cache(root, Cache.BYTES);

    IntStream.range(0, 32)
        .parallel()
        .forEach(i -> assertThat(store(cache, "a" + i / 4).resolve("x")).hasSize(ENTRY_BYTES));
    assertThat(root.resolve("a").toFile().list()).hasSize(8);
  }
}
