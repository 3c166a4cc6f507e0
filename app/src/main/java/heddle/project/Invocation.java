package heddle.project;

import com.google.common.base.Splitter;
import com.google.common.base.StandardSystemProperty;
import com.google.common.collect.ImmutableSet;
import heddle.api.CompileCommand;
import heddle.files.RealPath;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Takes a compiler's command line apart, and makes flags of what the compiler's name implies. */
public final class Invocation {
  private static final ImmutableSet<String> CPP_DRIVERS =
      ImmutableSet.of("CC", "mpiCC", "mpicxx", "icpc", "icpx", "mpiicpc", "mpiicpx");

  private Invocation() {}

  static CompileCommand of(List<String> words, Path directory, Path file) {
    int first = 0;
    // Launchers such as ccache come before the compiler.
    while (first < words.size() && isProgram(words.get(first), directory, file)) {
      first++;
    }
    List<String> flags = new ArrayList<>(impliedBy(words.subList(0, first)));
    words.stream().skip(first).filter(word -> !names(word, directory, file)).forEach(flags::add);
    return new CompileCommand(directory, flags);
  }

  private static boolean isProgram(String word, Path directory, Path file) {
    return !word.startsWith("-") && !word.startsWith("@") && !names(word, directory, file);
  }

  private static boolean names(String word, Path directory, Path file) {
    return !word.startsWith("-")
        && word.endsWith(String.valueOf(file.getFileName()))
        && RealPath.ofDirectoryEntry(directory.resolve(word)).equals(file);
  }

  /** The flags that the names of a compiler and of its launchers stand for. */
  public static List<String> impliedBy(List<String> programs) {
    return programs.stream()
        .flatMap(program -> impliedBy(program.substring(program.lastIndexOf('/') + 1)).stream())
        .toList();
  }

  private static List<String> impliedBy(String program) {
    List<String> flags = new ArrayList<>();
    if (program.contains("++") || CPP_DRIVERS.contains(program)) {
      flags.add("-xc++");
    }
    // A cross compiler, such as aarch64-linux-gnu-gcc-12, has other sizes and another `char`.
    List<String> target =
        Splitter.on('-')
            .splitToStream(program)
            .takeWhile(
                part -> !List.of("gcc", "g++", "cc", "c++", "clang", "clang++").contains(part))
            .toList();
    String host = String.valueOf(StandardSystemProperty.OS_ARCH.value()).replace("amd64", "x86_64");
    String triple = String.join("-", target);
    if (target.size() >= 3 && !triple.equals(program) && !target.get(0).equals(host)) {
      flags.add("--target=" + triple);
    }
    return flags;
  }
}
