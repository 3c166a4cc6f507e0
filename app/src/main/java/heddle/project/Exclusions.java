package heddle.project;

import com.google.common.base.CharMatcher;
import heddle.files.RealPath;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.stream.Stream;

/**
 * Patterns for the files below a directory that aren't inputs. As in {@code .gitignore}, one with a
 * slash before its end starts from that directory, and any other matches a name at any depth.
 */
public record Exclusions(Path root, List<PathMatcher> patterns) {
  static final Exclusions NONE = new Exclusions(Path.of("/"), List.of());

  /** Throws {@link java.util.regex.PatternSyntaxException} for a bad pattern. */
  static PathMatcher pattern(String text) {
    String glob = CharMatcher.is('/').trimTrailingFrom(text);
    String rooted = glob.contains("/") ? "/" + glob.replaceFirst("^\\.?/", "") : "/**/" + glob;
    return FileSystems.getDefault().getPathMatcher("glob:" + rooted.replace("/**/", "{/,/**/}"));
  }

  public boolean cover(Path file) {
    return !patterns.isEmpty()
        && Stream.of(
                file.toAbsolutePath().normalize(),
                RealPath.ofDirectoryEntry(file),
                RealPath.of(file))
            .filter(name -> name.startsWith(root))
            .map(name -> Path.of("/").resolve(root.relativize(name)))
            .flatMap(name -> Stream.iterate(name, each -> each.getNameCount() > 0, Path::getParent))
            .anyMatch(name -> patterns.stream().anyMatch(pattern -> pattern.matches(name)));
  }
}
