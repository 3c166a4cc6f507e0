package heddle.clang;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The system headers with which files start, precompiled for this process. They take nine tenths of
 * the time that a small file needs to parse.
 *
 * <p>Precompiling costs more than one parse, so it waits for the second file that asks.
 */
final class Preambles {
  private static final long MOST_BYTES = 32 << 20;
  private static final int MOST_KEYS = 256;

  /** A name that can't lead out of the directory in which it is looked up. */
  private static final Pattern HEADER = Pattern.compile("<([\\w+-]+/)*[\\w+-]+(\\.h)?>");

  private static final Cache<Key, Boolean> SEEN =
      CacheBuilder.newBuilder().maximumSize(MOST_KEYS).build();

  private static final Cache<Key, byte[]> BUILT =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MOST_BYTES)
          .<Key, byte[]>weigher((key, bytes) -> (int) (bytes.length + MOST_BYTES / MOST_KEYS))
          .build();

  private record Key(
      List<String> headers, boolean cpp, boolean confined, ImmutableList<String> flags) {}

  /** Precompiles the headers. It gives no bytes if they have an error. */
  interface Builder {
    byte[] build() throws IOException;
  }

  private Preambles() {}

  /** {@code headers} are as written, in angle brackets. */
  static Optional<byte[]> of(List<String> headers, Flags flags, Builder builder)
      throws IOException {
    // Only the system's own directories are the same for all files, and don't change meanwhile.
    if (headers.isEmpty()
        || !headers.stream().allMatch(HEADER.asMatchPredicate())
        || flags.namesFiles()) {
      return Optional.empty();
    }
    Key key =
        new Key(
            headers,
            flags.cpp(),
            flags.confinement().isPresent(),
            ImmutableList.<String>builder()
                .addAll(flags.meaning())
                .addAll(flags.dialects())
                .build());
    byte[] bytes = BUILT.getIfPresent(key);
    if (bytes == null && SEEN.asMap().putIfAbsent(key, true) != null) {
      bytes = builder.build();
      BUILT.put(key, bytes);
    }
    return Optional.ofNullable(bytes).filter(built -> built.length > 0);
  }
}
