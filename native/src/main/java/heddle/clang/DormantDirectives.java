package heddle.clang;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.TreeMultimap;
import heddle.syntax.Range;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.clang.CXFile;

/**
 * The OpenMP and OpenACC directives in the user's files, which the IR lacks and the output's build
 * obeys. Those in skipped branches count, and names are matched without their scopes.
 */
final class DormantDirectives {
  private static final Splitter WORDS =
      Splitter.on(CharMatcher.anyOf("(),:").or(CharMatcher.whitespace())).omitEmptyStrings();

  private final Set<String> threadPrivate = new HashSet<>();

  /** By a file's name without its directory, as one file may be reached by several paths. */
  private final TreeMultimap<String, Integer> lines = TreeMultimap.create();

  DormantDirectives(TranslationUnit unit, List<Node> topLevel, Macros macros) {
    for (CXFile file : unit.usersFiles(topLevel)) {
      List<Token> tokens =
          unit.lexer()
              .tokensIf(
                  file,
                  text -> text.contains("ragma") && (text.contains("omp") || text.contains("acc")));
      for (int i = 0; i + 2 < tokens.size(); i++) {
        if (Directives.isPragma(tokens, i)) {
          add(Directives.unquote(tokens.get(i + 2)), unit, file, tokens.get(i).start());
        } else if (tokens.get(i).is("pragma")) {
          int end = tokens.get(i + 2).is("threadprivate") ? Token.closing(tokens, i + 3) : -1;
          List<Token> rest = tokens.subList(i + 1, Math.max(end, i + 2));
          List<Token> expanded = macros.expand(rest, Integer.MAX_VALUE).tokens();
          add(Token.join(rest) + " " + Token.join(expanded), unit, file, tokens.get(i).start());
        }
      }
      for (Macros.Use use : macros.usesIn(unit.numberOf(file), new Range(0, Integer.MAX_VALUE))) {
        for (int i = 0; i < use.tokens().size(); i++) {
          if (Directives.isPragma(use.tokens(), i)) {
            add(Directives.unquote(use.tokens().get(i + 2)), unit, file, use.range().start());
          }
        }
      }
    }
  }

  private void add(String pragma, TranslationUnit unit, CXFile file, int offset) {
    List<String> words = WORDS.splitToList(pragma);
    if (words.size() > 1 && (words.get(0).equals("omp") || words.get(0).equals("acc"))) {
      Map.Entry<String, Integer> place = unit.presumed(file, offset);
      lines.put(baseName(place.getKey()), place.getValue());
      if (words.get(1).equals("threadprivate")) {
        words.stream()
            .filter(word -> !word.equals("omp") && !word.equals("threadprivate"))
            .forEach(threadPrivate::add);
      }
    }
  }

  /** Clang names a static local {@code function.name} in C, and C++ puts a length before a name. */
  boolean isThreadPrivate(String linkerName) {
    return threadPrivate.stream()
        .anyMatch(
            name ->
                linkerName.startsWith("_Z")
                    ? linkerName.contains(name.length() + name)
                    : ("." + linkerName + ".").contains("." + name + "."));
  }

  boolean isOnLines(String path, int first, int last) {
    Integer next = lines.get(baseName(path)).ceiling(first);
    return next != null && next <= last;
  }

  private static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
