package heddle.verify;

import heddle.api.VerifyOptions;
import heddle.files.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The user's directory, of which each build gets a copy.
 *
 * <p>Nothing in a copy leads back out: a link within the directory points into the copy, and any
 * other is replaced by what it points to.
 */
final class Tree {
  private static final long MAX_GIB = 2;
  private static final int MAX_ENTRIES = 200_000;
  private static final Set<String> HISTORIES = Set.of(".git", ".hg", ".svn");

  /** A configured build directory names the user's sources and itself by absolute paths. */
  private static final List<String> CONFIGURED = List.of("CMakeCache.txt", "meson-private");

  private final Path root;
  private final Path scratch;
  private final boolean rebuilt;
  private final List<Path> directories = new ArrayList<>();
  private final List<Path> files = new ArrayList<>();
  private final Map<Path, Path> links = new HashMap<>();

  /** The real directories that are outside the root, by their places in a copy. */
  private final Map<Path, Path> linkedIn = new HashMap<>();

  private long bytes;

  private Tree(Path root, Path scratch, boolean rebuilt) {
    this.root = root;
    this.scratch = scratch;
    this.rebuilt = rebuilt;
  }

  static Tree of(List<Path> inputs, VerifyOptions how, Scratch scratch) throws IOException, Halt {
    Path root = how.root().orElseGet(() -> rootOf(inputs));
    if (!Files.isDirectory(root)) {
      throw Halt.unverifiable("the root is not a directory: " + root);
    }
    Tree tree = new Tree(root.toRealPath(), scratch.path(), how.build().isPresent());
    if (tree.isConfigured(tree.root)) {
      throw Halt.unverifiable(
          tree.root
              + " is itself a build directory of CMake or Meson, and a build in its copy would write to it");
    }
    tree.list(Path.of(""));
    return tree;
  }

  private static Path rootOf(List<Path> inputs) {
    Path current = Path.of("").toAbsolutePath();
    Path common = Inputs.find(inputs, (path, cause) -> {}).root();
    return common.startsWith(current) ? current : common;
  }

  /** Where a file or directory is in a copy, if it is there. */
  Optional<Path> placeOf(Path path) throws IOException {
    Path absolute = path.toAbsolutePath().normalize();
    return Stream.of(Files.exists(path) ? path.toRealPath() : absolute, absolute)
        .filter(each -> each.startsWith(root))
        .map(root::relativize)
        .findFirst();
  }

  Path root() {
    return root;
  }

  /** Files keep their times, so that Make rebuilds no more than it would have. */
  void copyTo(Path copy) throws IOException {
    Files.createDirectory(copy);
    for (Path directory : directories) {
      Files.createDirectory(copy.resolve(directory));
    }
    for (Path file : files) {
      Scratch.checkInterrupt();
      Files.copy(root.resolve(file), copy.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
    }
    for (Map.Entry<Path, Path> link : links.entrySet()) {
      Path place = copy.resolve(link.getKey());
      Path target = place.resolve("..").normalize().relativize(copy.resolve(link.getValue()));
      Files.createSymbolicLink(place, Path.of(".").resolve(target));
    }
  }

  private void list(Path directory) throws IOException, Halt {
    List<Path> entries;
    try (Stream<Path> found = Files.list(root.resolve(directory))) {
      entries = found.filter(Files::isReadable).sorted().toList();
    }
    for (Path entry : entries) {
      Scratch.checkInterrupt();
      add(root.relativize(entry), entry.toRealPath());
      if (bytes > MAX_GIB << 30 || files.size() + directories.size() > MAX_ENTRIES) {
        throw Halt.unverifiable(
            root
                + " is too large to copy, with over "
                + MAX_GIB
                + " GiB or "
                + MAX_ENTRIES
                + " files; choose a smaller directory with --root");
      }
    }
  }

  private void add(Path place, Path real) throws IOException, Halt {
    if (real.startsWith(root) && !real.equals(root.resolve(place))) {
      links.put(place, root.relativize(real));
    } else if (Files.isRegularFile(real)) {
      files.add(place);
      bytes += Files.size(real);
    } else if (Files.isDirectory(real) && !isLeftOut(place, real)) {
      // A directory that is reached twice may be part of a circle.
      Path earlier = real.startsWith(root) ? null : linkedIn.putIfAbsent(real, place);
      if (earlier == null) {
        directories.add(place);
        list(place);
      } else {
        links.put(place, earlier);
      }
    }
  }

  private boolean isLeftOut(Path place, Path real) {
    return real.equals(scratch)
        || HISTORIES.contains(String.valueOf(place.getFileName()))
        || isConfigured(real);
  }

  private boolean isConfigured(Path directory) {
    return rebuilt && CONFIGURED.stream().map(directory::resolve).anyMatch(Files::exists);
  }
}
