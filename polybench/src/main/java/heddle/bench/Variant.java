package heddle.bench;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One column of the results.
 *
 * @param sources a directory of transformed sources, laid out like the suite, to take as they are
 * @param heddle more options for Heddle
 * @param flags more flags for the compiler, which Heddle also sees
 */
record Variant(
    String name,
    Toolchain toolchain,
    Optional<Path> sources,
    List<String> heddle,
    List<String> flags) {
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  /** Reads {@code NAME[;like=TOOLCHAIN][;from=DIR][;heddle=OPTIONS][;flags=FLAGS]}. */
  static Variant parse(String text) {
    List<String> parts = Splitter.on(';').trimResults().splitToList(text);
    String name = Suite.checkedName(parts.get(0));
    Map<String, String> keys = new HashMap<>();
    for (String part : parts.subList(1, parts.size())) {
      List<String> pair = Splitter.on('=').limit(2).splitToList(part);
      if (pair.size() < 2 || !List.of("like", "from", "heddle", "flags").contains(pair.get(0))) {
        throw new BenchException(
            "variant "
                + name
                + ": '"
                + part
                + "' starts with none of like=, from=, heddle=, flags=");
      }
      keys.put(pair.get(0), pair.get(1));
    }
    Variant variant =
        new Variant(
            name,
            Toolchain.named(keys.getOrDefault("like", name)),
            Optional.ofNullable(keys.get("from")).map(from -> Path.of(from).toAbsolutePath()),
            WORDS.splitToList(keys.getOrDefault("heddle", "")),
            WORDS.splitToList(keys.getOrDefault("flags", "")));
    if (variant.sources.filter(from -> !Files.isDirectory(from)).isPresent()) {
      throw new BenchException("variant " + name + ": " + keys.get("from") + " is no directory");
    }
    if (variant.target().isEmpty() && !variant.heddle.isEmpty()) {
      throw new BenchException("variant " + name + " has options for Heddle, but doesn't run it");
    }
    return variant;
  }

  /** The target that Heddle annotates the suite for, unless the sources are taken as they are. */
  Optional<String> target() {
    return toolchain.target().filter(target -> sources.isEmpty());
  }
}
