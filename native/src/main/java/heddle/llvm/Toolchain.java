package heddle.llvm;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.bytedeco.javacpp.Loader;

/**
 * The bundled Clang, its libraries and those of Z3, unpacked once into the user's cache.
 *
 * <p>JavaCPP's own loader unpacks every LLVM program and searches the jar again on each start, and
 * Z3's unpacks 35 MB every time. This takes only what Heddle runs, and later starts just test for
 * one directory.
 */
public final class Toolchain {
  private static final String VERSIONS = "llvm-20.1.7-z3-4.14.1-";
  private static final String SONAME_SUFFIX = ".20.1";
  private static final String RESOURCES = "lib/clang/20/";
  private static final List<String> VERSIONED =
      List.of("libLLVM.so", "libLTO.so", "libRemarks.so", "libclang.so", "libclang-cpp.so");
  private static final List<String> BINDINGS =
      List.of("libjnijavacpp.so", "libjniLLVM.so", "libjniclang.so");
  private static final String Z3 = "libz3.so";
  private static final String Z3_BINDING = "libz3java.so";

  private static final Supplier<Path> HOME =
      Suppliers.memoize(() -> cached(VERSIONS + Loader.Detector.getPlatform(), Toolchain::unpack));

  /** A file lock keeps out other processes only. */
  private static final Object UNPACKING = new Object();

  private static boolean loaded;
  private static volatile boolean z3Loaded;

  private Toolchain() {}

  /** Fills a new directory. */
  public interface Contents {
    void writeTo(Path directory) throws IOException;
  }

  public static Path clang() {
    return HOME.get().resolve("clang");
  }

  /** The shared library of LLVM, which has isl in it. */
  public static Path llvmLibrary() {
    return HOME.get().resolve("libLLVM.so");
  }

  /** The directory with Clang's own headers. */
  public static Path resourceDirectory() {
    return HOME.get().resolve(RESOURCES);
  }

  /** Must be called before any class of the LLVM or libclang bindings is used. */
  public static synchronized void loadLibraries() {
    if (!loaded) {
      System.setProperty("org.bytedeco.javacpp.loadLibraries", "false");
      // With a limit, JavaCPP reads the size of the process for every struct that it returns.
      System.setProperty("org.bytedeco.javacpp.maxBytes", "0");
      System.setProperty("org.bytedeco.javacpp.maxPhysicalBytes", "0");
      BINDINGS.forEach(name -> System.load(HOME.get().resolve(name).toString()));
      loaded = true;
    }
  }

  /**
   * Must be called before any class of Z3 is used. An empty {@code turnkey.xml} idles its loader.
   */
  public static void loadZ3() {
    if (!z3Loaded) {
      System.load(HOME.get().resolve(Z3_BINDING).toString());
      z3Loaded = true;
    }
  }

  /**
   * A directory in the cache, made on first use. It appears by one rename, so nobody sees it half
   * written. Of the processes that start together, one makes it and the others wait.
   */
  public static Path cached(String name, Contents contents) {
    Path directory = cache().resolve(name);
    if (!Files.isDirectory(directory)) {
      try {
        synchronized (UNPACKING) {
          make(directory, contents);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(
            "cannot unpack Clang into " + cache() + " (set XDG_CACHE_HOME to move it)", e);
      }
    }
    return directory;
  }

  private static void make(Path directory, Contents contents) throws IOException {
    Path lock = Files.createDirectories(cache()).resolve("unpacking.lock");
    Path staging = cache().resolve("unpacking");
    try (FileChannel channel = FileChannel.open(lock, CREATE, WRITE)) {
      channel.lock();
      if (Files.isDirectory(directory)) {
        return;
      }
      // A process that was killed here has left its part.
      delete(staging);
      try {
        contents.writeTo(Files.createDirectory(staging));
        Files.move(staging, directory, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        delete(staging);
      }
    }
  }

  private static void delete(Path directory) throws IOException {
    if (Files.exists(directory)) {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** Heddle's directory in the user's cache, as the launcher finds it too. It may not exist yet. */
  public static Path cache() {
    String base = Strings.nullToEmpty(System.getenv("XDG_CACHE_HOME"));
    // Java's own idea of home ignores HOME, and is "?" for a container's nameless user.
    String home = Strings.nullToEmpty(System.getenv("HOME"));
    Path caches =
        base.isEmpty()
            ? Path.of(home.isEmpty() ? System.getProperty("user.home") : home, ".cache")
            : Path.of(base);
    return caches.resolve("heddle").toAbsolutePath();
  }

  private static void unpack(Path directory) throws IOException {
    String platform = Loader.Detector.getPlatform();
    unpack("org/bytedeco/javacpp/" + platform + "/", "libjnijavacpp.so", directory);
    unpack("org/bytedeco/llvm/" + platform + "/", "clang", directory);
    unpack("com/microsoft/z3/linux/" + System.getProperty("os.arch") + "/", Z3, directory);
    for (String library : VERSIONED) {
      Files.createSymbolicLink(directory.resolve(library + SONAME_SUFFIX), Path.of(library));
    }
    if (!directory.resolve("clang").toFile().setExecutable(true, false)) {
      throw new IOException("can't make Clang executable");
    }
  }

  /** Copies what is needed from below {@code prefix}, in the jar that holds {@code landmark}. */
  private static void unpack(String prefix, String landmark, Path directory) throws IOException {
    var connection =
        (JarURLConnection)
            Resources.getResource(Toolchain.class, "/" + prefix + landmark).openConnection();
    connection.setUseCaches(false);
    try (JarFile jar = connection.getJarFile()) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.isDirectory() || !entry.getName().startsWith(prefix)) {
          continue;
        }
        String name = entry.getName().substring(prefix.length());
        if (name.equals(landmark)
            || name.equals(Z3_BINDING)
            || name.startsWith(RESOURCES)
            || VERSIONED.contains(name)
            || BINDINGS.contains(name)) {
          MoreFiles.createParentDirectories(directory.resolve(name));
          try (InputStream bytes = jar.getInputStream(entry)) {
            Files.copy(bytes, directory.resolve(name));
          }
        }
      }
    }
  }
}
