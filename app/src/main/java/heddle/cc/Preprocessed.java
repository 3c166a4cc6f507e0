package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The output of GCC's or Clang's preprocessor, cut at its line markers. One char is one byte. */
final class Preprocessed {
  /** One reading of a file. The source itself has no includer. */
  record Inclusion(String name, boolean system, @Nullable Inclusion includer) {
    boolean isInside(Predicate<String> file) {
      return file.test(name) || (includer != null && includer.isInside(file));
    }
  }

  /**
   * The text between two markers.
   *
   * @param name the file's name as {@code #line} has left it
   */
  record Stretch(Inclusion inclusion, String name, int line, int start, int end) {
    /** Whether it holds the compiler's own definitions, or those of the command line. */
    boolean isPredefined() {
      return name.startsWith("<");
    }

    boolean isUsers() {
      return !isPredefined() && !inclusion.system();
    }
  }

  private final String text;
  private final List<Inclusion> inclusions = new ArrayList<>();
  private final List<Stretch> stretches = new ArrayList<>();

  Preprocessed(String text) {
    this.text = text;
    Inclusion open = null;
    int at = markerFrom(0);
    while (at < text.length()) {
      int end = endOfLine(at);
      int first = text.indexOf('"', at);
      int last = text.lastIndexOf('"', end);
      String name = unquote(text.substring(first + 1, last));
      String flags = text.substring(last + 1, end);
      if (open == null || flags.contains("1")) {
        open = new Inclusion(name, flags.contains("3"), open);
        inclusions.add(open);
      } else if (flags.contains("2")) {
        open = requireNonNullElse(open.includer(), open);
      }
      int next = markerFrom(end);
      int line = Integer.parseInt(text, at + 2, first - 1, 10);
      stretches.add(new Stretch(open, name, line, Math.min(end + 1, next), next));
      at = next;
    }
  }

  private int markerFrom(int from) {
    for (int at = text.indexOf("# ", from); at >= 0; at = text.indexOf("# ", at + 1)) {
      int after = at + 2;
      while (after < Math.min(text.length(), at + 11) && Character.isDigit(text.charAt(after))) {
        after++;
      }
      if ((at == 0 || text.charAt(at - 1) == '\n')
          && after > at + 2
          && text.startsWith(" \"", after)
          && text.lastIndexOf('"', endOfLine(at)) > after + 1) {
        return at;
      }
    }
    return text.length();
  }

  private int endOfLine(int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }

  /** A file's name from the inside of a string literal, in which Clang writes bytes in octal. */
  static String unquote(String literal) {
    String bytes = literal;
    try {
      bytes = literal.translateEscapes();
    } catch (IllegalArgumentException notFromACompiler) {
      // A raw string of the user's looks like a marker.
    }
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  String text() {
    return text;
  }

  List<Stretch> stretches() {
    return stretches;
  }

  List<String> linesOf(Stretch stretch) {
    return Splitter.on('\n').splitToList(text.substring(stretch.start(), stretch.end()));
  }

  /** Each reading of a file, in order. */
  List<Inclusion> inclusions() {
    return inclusions.stream().filter(each -> !each.name().startsWith("<")).toList();
  }

  /** The source and its headers, or else the system's headers, each once. */
  List<String> files(boolean system) {
    return inclusions().stream()
        .filter(each -> each.system() == system)
        .map(Inclusion::name)
        .distinct()
        .toList();
  }

  /** The rest of each line that starts with some text. */
  List<String> linesAfter(String start) {
    List<String> rests = new ArrayList<>();
    String sought = "\n" + start;
    for (int at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + 1)) {
      rests.add(text.substring(at + sought.length(), endOfLine(at + 1)));
    }
    return rests;
  }

  /** The macros that the source starts with: for each name, its parameters and its value. */
  SortedMap<String, String> predefined() {
    SortedMap<String, String> macros = new TreeMap<>();
    for (Stretch stretch : stretches) {
      for (String line : stretch.isPredefined() ? linesOf(stretch) : List.<String>of()) {
        String name = macroOf(line);
        if (line.startsWith("#define ")) {
          macros.put(name, line.substring("#define ".length() + name.length()).stripTrailing());
        } else {
          macros.remove(name);
        }
      }
    }
    return macros;
  }

  /** The macro that a line defines or undefines, or nothing. */
  static String macroOf(String line) {
    return line.startsWith("#define ") || line.startsWith("#undef ")
        ? Iterables.get(wordsOf(line), 1, "")
        : "";
  }

  /** The identifiers and numbers of some text, also those in its comments and strings. */
  static Iterable<String> wordsOf(String text) {
    return Splitter.on(CharMatcher.forPredicate(Character::isJavaIdentifierPart).negate())
        .omitEmptyStrings()
        .split(text);
  }

  /** Whether the code of some stretches, without their directives, has one of some words. */
  boolean mentions(Predicate<Stretch> where, Set<String> words) {
    return stretches.stream()
        .filter(where)
        .flatMap(stretch -> linesOf(stretch).stream())
        .anyMatch(line -> !line.startsWith("#") && Iterables.any(wordsOf(line), words::contains));
  }
}
