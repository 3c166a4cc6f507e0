package heddle.clang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import heddle.llvm.Toolchain;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Keeps a compilation of untrusted code from seeing any file but those in one directory and the
 * system's headers.
 *
 * <p>Clang and libclang get a file system that has nothing else, so every way to name a file is
 * covered at once: directives, pragmas, module maps, {@code __has_include} and {@code ..}. Only the
 * assembler goes past that file system, with {@code .include} and {@code .incbin}. Writing bitcode
 * runs it, so a confined compilation writes IR as text.
 */
public final class Confinement {
  static final String FLAG = "--confine-to=";

  /** The names under which Heddle's own headers appear, so that no message tells where they are. */
  private static final Path RESOURCES = Path.of("/heddle/clang");

  private static final Path STAND_INS = Path.of("/heddle/include");

  private static final Supplier<List<Path>> SYSTEM_HEADERS =
      Suppliers.memoize(Confinement::askForSystemHeaders);

  private final Path root;
  private final Path overlay;

  /** Writes the description of the file system, in which {@code texts} is visible too. */
  Confinement(Path root, Path texts, Path standIns, Path overlay) throws IOException {
    this.root = root;
    this.overlay = overlay;
    Map<Path, Path> visible = new LinkedHashMap<>();
    visible.put(root, root);
    visible.put(texts.toAbsolutePath().normalize(), texts.toAbsolutePath());
    visible.put(RESOURCES, Toolchain.resourceDirectory());
    visible.put(STAND_INS, standIns);
    // The overlay takes ".." out of a path before it looks, whatever links lie on the way.
    SYSTEM_HEADERS.get().forEach(directory -> visible.put(directory.normalize(), directory));
    Files.writeString(
        overlay,
        visible.entrySet().stream()
            .map(
                each ->
                    ("{type: directory-remap, name: " + quoted(each.getKey()))
                        + (", external-contents: " + quoted(each.getValue()) + "}"))
            .collect(
                joining(
                    ",\n",
                    "{version: 0, redirecting-with: redirect-only, use-external-names: false, roots: [\n",
                    "]}\n")));
  }

  /** The flag that confines a run to a directory, given by its real path. It must hold no links. */
  public static String flagFor(Path root) {
    return FLAG + root;
  }

  /** In the place of the arguments that name Heddle's own headers. */
  List<String> arguments() {
    return List.of(
        "-resource-dir",
        RESOURCES.toString(),
        "-isystem",
        STAND_INS.toString(),
        "-ivfsoverlay",
        overlay.toString(),
        // Without this, libclang finds the C++ headers by another path than Clang does.
        "-ccc-install-dir",
        Toolchain.clang().resolveSibling(".").toString(),
        "-fmacro-prefix-map=" + root + "/=",
        "-Xclang",
        "-disable-pragma-debug-crash");
  }

  /** Keeps the order of each value's uses, as bitcode does, since LLVM's passes depend on it. */
  static List<String> toText() {
    return List.of("-S", "-Xclang", "-emit-llvm-uselists");
  }

  private static String quoted(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  /** Where Clang looks for C++, which takes in where it looks for C. */
  private static List<Path> askForSystemHeaders() {
    ProcessBuilder builder =
        new ProcessBuilder(
                Toolchain.clang().toString(),
                "--no-default-config",
                "-nobuiltininc",
                "-fsyntax-only",
                "-v",
                "-xc++",
                "/dev/null")
            .redirectErrorStream(true);
    // These would add directories that aren't the system's.
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("CPATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"));
    try (InputStream output = builder.start().getInputStream()) {
      return new String(output.readAllBytes(), UTF_8)
          .lines()
          .dropWhile(line -> !line.startsWith("#include <...> search starts here"))
          .skip(1)
          .takeWhile(line -> line.startsWith(" /"))
          .map(line -> Path.of(line.substring(1)))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
