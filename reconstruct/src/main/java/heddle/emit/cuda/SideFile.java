package heddle.emit.cuda;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import heddle.directives.Conditionals;
import heddle.syntax.Closure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The kernels of a file of C, with copies of all that they need. A namespace keeps the user's names
 * from CUDA's, and macros give C's words their meaning.
 */
final class SideFile {
  /** Words of C++ that C may use as names, and that Heddle's own text does without. */
  private static final ImmutableSet<String> KEYWORDS =
      ImmutableSet.copyOf(
          Conditionals.wordsOf(
              """
              alignas alignof bool catch char16_t char32_t char8_t class concept const_cast consteval
              constexpr constinit decltype delete dynamic_cast explicit export false friend mutable
              namespace new noexcept nullptr operator private protected public reinterpret_cast
              requires static_assert static_cast template this throw true try typeid typename using
              virtual"""));

  private static final ImmutableMap<String, String> WORDS_OF_C =
      ImmutableMap.of(
          "restrict", "__restrict__",
          "register", "",
          "__auto_type", "auto",
          "_Bool", "bool",
          "_Alignof", "alignof",
          "_Static_assert", "static_assert");

  /** The types and macros of these need no copy. */
  private static final ImmutableList<String> HEADERS =
      ImmutableList.of("float", "limits", "math", "stddef", "stdint");

  private final List<String> lines = new ArrayList<>();
  private final Map<String, String> defined = new HashMap<>();

  private SideFile() {}

  /** With one char for each byte. */
  static String of(List<Launcher> launchers, String namespace) {
    SideFile file = new SideFile();
    List<Closure.Extract> extracts =
        launchers.stream().map(own -> own.closure().extract()).toList();
    Set<String> seen = new HashSet<>();
    extracts.stream()
        .flatMap(extract -> extract.pieces().stream())
        .filter(piece -> seen.add(piece.text()))
        .sorted(Comparator.comparingLong(Closure.Piece::order))
        .forEachOrdered(
            piece -> {
              String text = (piece.onDevice() ? "__device__ " : "") + piece.text();
              file.add(List.of(text + "\n"), piece.macros());
            });
    for (Launcher launcher : launchers) {
      file.add(launcher.definitions("extern \"C\""), launcher.closure().extract().macros());
      file.lines.add("");
    }
    String code = String.join("\n", file.lines).replace("\r\n", "\n");
    List<String> words = Conditionals.wordsOf(code);
    List<String> head = new ArrayList<>();
    HEADERS.forEach(name -> head.add("#include <" + name + ".h>"));
    head.addAll(List.of("", "namespace " + namespace + " {", ""));
    WORDS_OF_C.forEach(
        (word, meaning) -> {
          if (words.contains(word)) {
            head.add(("#define " + word + " " + meaning).strip());
          }
        });
    extracts.stream()
        .flatMap(extract -> extract.names().stream())
        .filter(KEYWORDS::contains)
        .distinct()
        .forEach(word -> head.add("#define " + word + " heddle_" + word));
    return String.join("\n", head) + "\n" + code + "\n}";
  }

  /** Any other word of the text was no macro where the user wrote it, or is now a parameter. */
  private void add(List<String> text, List<Closure.Macro> macros) {
    Stream.concat(text.stream(), macros.stream().map(Closure.Macro::definition))
        .flatMap(line -> Conditionals.wordsOf(line).stream())
        .filter(word -> macros.stream().noneMatch(macro -> macro.name().equals(word)))
        .forEachOrdered(this::undefine);
    for (Closure.Macro macro : macros) {
      if (!macro.definition().equals(defined.put(macro.name(), macro.definition()))) {
        lines.add("#undef " + macro.name());
        lines.add("#define " + macro.definition());
      }
    }
    lines.addAll(text);
  }

  private void undefine(String name) {
    if (defined.remove(name) != null) {
      lines.add("#undef " + name);
    }
  }
}
