package heddle.cc;

import java.util.ArrayList;
import java.util.List;

/** Links objects with the library that Heddle's directives call. */
final class Link {
  private static final List<String> LIBRARY_NAMES =
      List.of("GOMP_", "GOACC_", "__kmpc_", "omp_get");

  private Link() {}

  /**
   * Any object or archive may hold directives, so every link gets the flag. If the compiler has no
   * such library, a program that needs none still links.
   */
  static Compiler.Outcome run(Call call, List<String> arguments, Dialect dialect) {
    Compiler compiler = call.compiler();
    List<String> words = call.wordsOf(Call.Role.FLAG, Call.Role.LINKER);
    boolean ownLibraries = words.contains("-nostdlib") || words.contains("-nodefaultlibs");
    if (words.contains("-r") || (ownLibraries && !words.contains("-lc"))) {
      return new Compiler.Outcome(compiler.run(arguments), "");
    }
    List<String> extended = new ArrayList<>(arguments);
    if (!words.contains(dialect.flag()) && !call.has(dialect.flag() + "=")) {
      extended.add(dialect.flag());
    }
    if (ownLibraries) {
      // Libtool links C++ so, and the flag then adds no library.
      extended.add(compiler.isClang() ? "-lomp" : "-lgomp");
    }
    if (extended.equals(arguments)) {
      return new Compiler.Outcome(compiler.run(arguments), "");
    }
    Compiler.Outcome with = compiler.attempt(extended);
    if (with.succeeded() || with.wasStopped()) {
      return with;
    }
    Compiler.Outcome without = compiler.attempt(arguments);
    return LIBRARY_NAMES.stream().anyMatch(without.text()::contains) ? with : without;
  }
}
