package heddle.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The files that the paths on a command line stand for.
 *
 * @param files each file once, in the order given, with a directory's files sorted
 * @param root the deepest directory that holds or is every given path
 * @param single whether the paths name one file and no directory
 */
public record Inputs(List<Path> files, Path root, boolean single) {
  private static final List<String> SOURCES = List.of(".c", ".cpp", ".cc", ".cxx");
  private static final List<String> HEADERS =
      List.of(".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp", ".tpp", ".tcc");

  /** A database may list these too, but a search finds too much else under such names. */
  private static final List<String> RARE_SOURCES = List.of(".C", ".c++", ".cp", ".CC", ".CPP");

  public static final List<String> SUFFIXES =
      Stream.concat(SOURCES.stream(), HEADERS.stream()).toList();

  public Inputs {
    files = List.copyOf(files);
  }

  /** Searches the directories among some paths, and passes on each that fails, with the cause. */
  public static Inputs find(List<Path> paths, BiConsumer<Path, String> failures) {
    Map<Path, Path> files = new LinkedHashMap<>();
    Path root = directoryOf(paths.get(0));
    for (Path path : paths) {
      List<Path> found = Files.isDirectory(path) ? search(path, failures) : List.of(path);
      found.forEach(file -> files.putIfAbsent(absolute(file), file));
      while (!directoryOf(path).startsWith(root)) {
        root = root.resolve("..").normalize();
      }
    }
    boolean single = paths.size() == 1 && !Files.isDirectory(paths.get(0));
    return new Inputs(List.copyOf(files.values()), root, single);
  }

  public static boolean isHeader(Path path) {
    return HEADERS.stream().anyMatch(path.toString()::endsWith);
  }

  /** Whether a compiler takes a file for a source in C or C++. */
  public static boolean isCompiled(Path path) {
    return Stream.concat(SOURCES.stream(), RARE_SOURCES.stream())
        .anyMatch(path.toString()::endsWith);
  }

  /** Whether the name of a source or a header says that it is C++. */
  public static boolean isCpp(Path path) {
    return !path.toString().endsWith(".c") && !path.toString().endsWith(".h");
  }

  /** A file's path below {@link #root}. */
  public Path belowRoot(Path file) {
    return root.relativize(absolute(file));
  }

  private static List<Path> search(Path directory, BiConsumer<Path, String> failures) {
    List<Path> found = new ArrayList<>();
    for (Path entry : entries(directory, failures)) {
      // A link to a directory could lead in a circle.
      if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        found.addAll(search(entry, failures));
      } else if (SUFFIXES.stream().anyMatch(entry.toString()::endsWith)) {
        found.add(entry);
      }
    }
    return found;
  }

  private static List<Path> entries(Path directory, BiConsumer<Path, String> failures) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    } catch (IOException e) {
      failures.accept(directory, Cause.of(e));
    } catch (UncheckedIOException e) {
      failures.accept(directory, Cause.of(requireNonNull(e.getCause())));
    }
    return List.of();
  }

  private static Path directoryOf(Path path) {
    return absolute(Files.isDirectory(path) ? path : path.resolve(".."));
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
