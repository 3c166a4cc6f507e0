package heddle.cc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.calls.Linker;
import heddle.clang.Preprocessor;
import heddle.edit.Stripped;
import heddle.ir.Unit;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Collects all that a result depends on, into 128 bits. */
final class Key {
  // SHA-256 has no fast code in the JVM's first compiler, and nobody attacks their own cache.
  private final Hasher hasher = Hashing.murmur3_128().newHasher();

  /** The contents of this build of Heddle, found through one class of each module. */
  static String ofHeddle() throws IOException {
    Key key = new Key();
    Set<Path> places = new LinkedHashSet<>();
    for (Class<?> type :
        List.of(Unit.class, Preprocessor.class, Linker.class, Stripped.class, Key.class)) {
      try {
        places.add(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
      } catch (URISyntaxException e) {
        throw new IOException(e);
      }
    }
    for (Path place : places) {
      try (Stream<Path> files = Files.walk(place)) {
        for (Path file : files.sorted().toList()) {
          key.contents(file);
        }
      }
    }
    return key.finish();
  }

  @CanIgnoreReturnValue
  Key add(byte[] bytes) {
    hasher.putInt(bytes.length).putBytes(bytes);
    return this;
  }

  @CanIgnoreReturnValue
  Key add(String text) {
    return add(text.getBytes(UTF_8));
  }

  @CanIgnoreReturnValue
  Key add(List<String> words) {
    hasher.putInt(words.size());
    words.forEach(this::add);
    return this;
  }

  /** A file's bytes, or that it has none. */
  @CanIgnoreReturnValue
  Key contents(Path file) throws IOException {
    return Files.isRegularFile(file) ? add(Files.readAllBytes(file)) : add(List.of("", ""));
  }

  /** Changes whenever a build tool would take the file for changed. */
  static String stampOf(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return attributes.size() + " " + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    } catch (IOException e) {
      return "";
    }
  }

  String finish() {
    return hasher.hash().toString();
  }
}
