package heddle.server;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The compiler flags that a request may give. None of them reads or writes a file outside the
 * request, loads code or starts the assembler, as {@code -fms-extensions} would.
 */
final class AllowedFlags {
  private static final int MAX_FLAGS = 64;
  private static final int MAX_LENGTH = 1000;
  private static final Set<String> WITH_VALUE = Set.of("-D", "-U", "-I", "-x");

  private static final Pattern ALLOWED =
      Pattern.compile(
          """
          -D[A-Za-z_]\\w*(\\([\\w,.\\x20]*\\))?(=\\P{Cntrl}*)?
          | -U[A-Za-z_]\\w*
          | -x(c|c\\+\\+)
          | -std=(c|gnu)(\\+\\+)?[0-9][0-9a-z]
          | -f(no-)?(strict-aliasing|strict-overflow|wrapv|signed-char|unsigned-char|short-enums
              |exceptions|rtti|builtin|common|gnu89-inline)
          | -m(no-)?(sse[0-9.]*|ssse3|avx2?|avx512[a-z]+|fma)
          | -O[0-3sgz]? | -W[a-z][a-z0-9=+-]* | -w | -g | -lm | -pedantic | -ansi | -pthread
          | -fopenmp | -fopenacc
          """,
          Pattern.COMMENTS);

  private final List<String> flags;

  private AllowedFlags(List<String> flags) {
    this.flags = flags;
  }

  static AllowedFlags of(List<String> words) {
    if (words.size() > MAX_FLAGS || words.stream().anyMatch(word -> word.length() > MAX_LENGTH)) {
      throw new Problem(
          Problem.Code.TOO_LARGE,
          "a request may have "
              + MAX_FLAGS
              + " flags at most, of "
              + MAX_LENGTH
              + " characters each");
    }
    List<String> flags = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      boolean split = WITH_VALUE.contains(words.get(i)) && i + 1 < words.size();
      String flag = split ? words.get(i) + words.get(++i) : words.get(i);
      if (!ALLOWED.matcher(flag).matches() && directoryOf(flag).isEmpty()) {
        throw Problem.badRequest(
            ("the flag " + Problem.quoted(flag) + " is not allowed here; use -D, -U, -std=, -x,")
                + " -I with a directory of the request, or another that the manual lists");
      }
      flags.add(flag);
    }
    return new AllowedFlags(List.copyOf(flags));
  }

  /** The flags for files that lie in a directory. */
  List<String> below(Path root) {
    return flags.stream()
        .map(flag -> directoryOf(flag).map(path -> "-I" + root.resolve(path)).orElse(flag))
        .toList();
  }

  private static Optional<String> directoryOf(String flag) {
    if (flag.equals("-I.") || flag.equals("-I./")) {
      return Optional.of("");
    }
    return flag.startsWith("-I")
        ? Optional.of(flag.replaceAll("^-I(\\./)?|/$", "")).filter(Upload::isPlainPath)
        : Optional.empty();
  }
}
