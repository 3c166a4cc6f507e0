package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.Resources;
import heddle.edit.Stripped;
import heddle.files.RealPath;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The annotated text of a source, as files that a compiler takes for the source itself.
 *
 * <p>The main file is the user's text with its own name, lines and columns. Each insertion is a
 * system header that it includes, so that neither a guard nor the second version of a loop adds a
 * warning. There, too, each line of a loop has the number that it has in the source.
 */
final class Copy {
  private static final String FOLDER = "copy";
  private static final String INSERTION = "heddle-insertion-";
  private static final String SYSTEM_HEADER = "#pragma GCC system_header\n";

  /** What GCC includes before the copy, if the build doesn't switch the directives on itself. */
  private static final String FIRST = INSERTION + "0.h";

  /** GCC puts nothing before the name of a header beside {@code a.c}, but -iquote needs a name. */
  private static final String HERE = "././";

  private Copy() {}

  /**
   * Writes the files into an entry of the cache.
   *
   * @param hidden the macro that Heddle's own helpers test, if the user's code is to go without it
   */
  static void write(Path entry, Probe probe, byte[] input, byte[] output, Optional<String> hidden)
      throws IOException, Refusal {
    Path folder = Files.createDirectory(entry.resolve(FOLDER));
    SourceText source = new SourceText(input);
    Numbering numbering = new Numbering(source, probe);
    String first = Resources.toString(Resources.getResource(Copy.class, "first.h"), ISO_8859_1);
    Files.writeString(
        folder.resolve(FIRST), SYSTEM_HEADER + numbering.directiveFor(1) + first, ISO_8859_1);
    String original = new String(input, ISO_8859_1);
    StringBuilder main = new StringBuilder(numbering.directiveFor(1));
    int done = source.start();
    int count = 0;
    for (Map.Entry<Integer, String> insertion : insertionsIn(output).entrySet()) {
      int offset = Math.max(insertion.getKey(), done);
      String text = numbering.numbered(insertion.getValue(), source.line(offset));
      if (hidden.isPresent() && text.contains("#define heddle_")) {
        text = withMacro(text, hidden.get());
      }
      String name = INSERTION + ++count + ".h";
      Files.writeString(folder.resolve(name), SYSTEM_HEADER + text, ISO_8859_1);
      main.append(original, done, offset)
          .append("\n#include \"" + name + "\"\n")
          .append(numbering.directiveFor(source.line(offset)))
          .append(" ".repeat(source.column(offset) - 1));
      done = offset;
    }
    main.append(original, done, original.length());
    Files.writeString(folder.resolve(probe.source().baseName()), main, ISO_8859_1);
  }

  /** The inserted text, by its offset in the source. */
  private static SortedMap<Integer, String> insertionsIn(byte[] output) {
    SortedMap<Integer, String> insertions = new TreeMap<>();
    int inserted = 0;
    try {
      for (Range span : Stripped.of(new SourceText(output)).removed()) {
        String text = new String(output, span.start(), span.end() - span.start(), ISO_8859_1);
        insertions.merge(span.start() - inserted, text, String::concat);
        inserted += text.length();
      }
    } catch (Stripped.EditedException e) {
      throw new IllegalStateException(e);
    }
    return insertions;
  }

  private static String withMacro(String text, String macro) {
    return String.join(
        "\n",
        "#pragma push_macro(\"" + macro + "\")",
        "#undef " + macro,
        "#define " + macro + " 201511",
        text,
        "#pragma pop_macro(\"" + macro + "\")\n");
  }

  /** The main file in an entry. */
  static String mainFile(Path entry, Probe probe) {
    return entry.resolve(FOLDER).resolve(probe.source().baseName()).toString();
  }

  /**
   * The flags under which the copy compiles as the source would. A quoted include is looked for in
   * the source's directory first. But that then holds for those in headers too, which {@link
   * #check} is there for.
   */
  static List<String> flags(Path entry, Probe probe, List<String> added) {
    String name = probe.source().first();
    String directory = name.substring(0, name.lastIndexOf('/') + 1);
    String searched = !directory.isEmpty() ? directory : probe.isClang() ? "." : HERE;
    // GCC would drop the last -iquote if it named the same directory as the first -I.
    List<String> flags = new ArrayList<>(List.of("-iquote", searched, "-iquote", entry.toString()));
    flags.addAll(added.isEmpty() ? probe.call().flags() : withoutPrecompiled(entry, probe));
    flags.addAll(added);
    for (String kind : List.of("debug", "macro")) {
      String map = "-f" + kind + "-prefix-map=";
      flags.add(map + entry.resolve(FOLDER) + "/=" + mapped(directory, map, probe.call()));
    }
    if (searched.equals(HERE)) {
      flags.add("-ffile-prefix-map=" + HERE + "=");
    } else if (probe.isClang()
        && !probe.call().has("-ffile-prefix-map", "-fmacro-prefix-map", "-ffile-reproducible")) {
      // A map implies the opposite, which takes the dots out of __FILE__.
      flags.add("-fno-file-reproducible");
    }
    return flags;
  }

  /**
   * A header that was precompiled without the added flags is refused by Clang, and crashes GCC. The
   * latter takes one only as the first include.
   */
  private static List<String> withoutPrecompiled(Path entry, Probe probe) {
    List<String> flags = new ArrayList<>(probe.call().flags());
    if (!probe.isClang()) {
      flags.addAll(0, List.of("-include", entry.resolve(FOLDER).resolve(FIRST).toString()));
    }
    int at = flags.indexOf("-include-pch");
    if (at >= 0) {
      // CMake has -Xclang before the option and before its value.
      int wrapped = at > 0 && flags.get(at - 1).equals("-Xclang") ? 1 : 0;
      flags.subList(at - wrapped, Math.min(flags.size(), at + 2 + wrapped)).clear();
    }
    return flags;
  }

  /** What the user's own maps make of a directory. A compiler applies only one map to a name. */
  private static String mapped(String directory, String option, Call call) {
    String result = directory;
    for (String flag : call.flags()) {
      int from = flag.indexOf('=') + 1;
      int to = flag.lastIndexOf('=');
      if (Call.startsWithAny(flag, option, "-ffile-prefix-map=")
          && to >= from
          && directory.startsWith(flag.substring(from, to))) {
        result = flag.substring(to + 1) + directory.substring(to - from);
      }
    }
    return result;
  }

  /** A compiler's diagnostics for the copy, with the headers named as for the source. */
  static String restored(String diagnostics, Probe probe) {
    return probe.source().first().contains("/") ? diagnostics : diagnostics.replace(HERE, "");
  }

  /**
   * Refuses a copy that, without its insertions, doesn't expand to the same code as the source. It
   * may find another header, or its second version of a loop may advance {@code __COUNTER__}.
   */
  static void check(Path entry, Probe probe, List<String> added) throws Refusal {
    List<String> source = probe.source().as(mainFile(entry, probe));
    List<String> arguments = Probe.preprocessing(flags(entry, probe, added), source);
    arguments.addAll(Probe.WITHOUT_CLOCK);
    Compiler.Outcome output = probe.call().compiler().ask(arguments);
    if (!output.succeeded()) {
      throw new Refusal("the compiler can't preprocess its copy with " + String.join(" ", added));
    }
    Preprocessed copy = new Preprocessed(output.text());
    Map<String, Path> real = new HashMap<>();
    Function<Preprocessed.Inclusion, Path> fileOf =
        inclusion ->
            real.computeIfAbsent(
                inclusion.name(), name -> RealPath.of(probe.directory().resolve(name)));
    Set<Path> heddles =
        copy.inclusions().stream()
            .filter(inclusion -> inclusion.isInside(name -> name.contains("/" + INSERTION)))
            .map(fileOf)
            .collect(Collectors.toSet());
    Predicate<Preprocessed.Stretch> compared =
        stretch -> !stretch.isPredefined() && !heddles.contains(fileOf.apply(stretch.inclusion()));
    Lines code = new Lines(probe.expanded(), compared).code();
    if (code.all().stream().anyMatch(line -> line.text().contains(Probe.TIMESTAMP))) {
      throw new Refusal("it uses __TIMESTAMP__, and its copy has another date");
    }
    Optional<String> place = code.firstDifference(new Lines(copy, compared).code());
    if (place.isPresent()) {
      throw new Refusal(
          "its copy would mean something else near "
              + place.get()
              + ", through __COUNTER__ or a header that is also beside the source");
    }
  }
}
