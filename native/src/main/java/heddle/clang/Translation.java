package heddle.clang;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import heddle.syntax.SourceText;
import java.nio.file.Path;

/**
 * What to compile, and which file of it to describe. In this package, that one is the main file.
 *
 * @param root the file that the compiler is given, which need not exist. Quoted includes resolve
 *     beside it, and its extension gives the language unless the flags have {@code -x}
 * @param file the root, or a header that it includes
 * @param header whether {@code file} is a header, which it may also be as the root
 * @param texts what is compiled in place of some files, among them the root and {@code file}
 * @param watched the real paths of the headers to list in {@link Syntax#inclusions}
 */
public record Translation(
    Path root,
    Path file,
    boolean header,
    ImmutableMap<Path, SourceText> texts,
    ImmutableSet<Path> watched) {

  /** A source file, with its headers as they are on disk. */
  public static Translation of(Path path, byte[] source) {
    return new Translation(
        path, path, false, ImmutableMap.of(path, new SourceText(source)), ImmutableSet.of());
  }

  /** The same compilation, seen from one of its headers. */
  public Translation into(Path path, SourceText text) {
    return new Translation(root, path, true, textsWith(path, text), watched);
  }

  /** The same compilation, with another text for the file that it describes. */
  public Translation with(byte[] source) {
    return new Translation(root, file, header, textsWith(file, new SourceText(source)), watched);
  }

  SourceText source() {
    return requireNonNull(texts.get(file));
  }

  private ImmutableMap<Path, SourceText> textsWith(Path path, SourceText text) {
    return ImmutableMap.<Path, SourceText>builder()
        .putAll(texts)
        .put(path, text)
        .buildKeepingLast();
  }
}
