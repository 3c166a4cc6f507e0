package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import heddle.edit.Stripped;
import heddle.files.RealPath;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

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
  private static final String EMPTY = INSERTION + "0.h";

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
    Files.createFile(folder.resolve(EMPTY));
    SourceText source = new SourceText(input);
    Numbering numbering = new Numbering(source, probe);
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
      Files.writeString(folder.resolve(name), "#pragma GCC system_header\n" + text, ISO_8859_1);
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
   * #checkIncludes} is there for.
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
      flags.addAll(0, List.of("-include", entry.resolve(FOLDER).resolve(EMPTY).toString()));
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

  /** Refuses a copy that doesn't read the same headers as the source, in the same order. */
  static void checkIncludes(Path entry, Probe probe, List<String> added) throws Refusal {
    List<String> source = probe.source().as(mainFile(entry, probe));
    List<String> arguments = Probe.preprocessing(flags(entry, probe, added), source);
    arguments.addAll(Probe.WITH_DIRECTIVES);
    Compiler.Outcome output = probe.call().compiler().ask(arguments);
    if (!output.succeeded()) {
      throw new Refusal("the compiler can't preprocess its copy with " + String.join(" ", added));
    }
    Preprocessed copy = new Preprocessed(output.text());
    Set<Path> heddles = new HashSet<>();
    for (Preprocessed.Inclusion inclusion : copy.inclusions()) {
      if (inclusion.isInside(name -> name.contains("/" + INSERTION))) {
        heddles.add(RealPath.of(probe.directory().resolve(inclusion.name())));
      }
    }
    List<Path> wanted = headersOf(probe.expanded(), probe, heddles);
    List<Path> found = headersOf(copy, probe, heddles);
    if (!wanted.equals(found)) {
      int at = Arrays.mismatch(wanted.toArray(), found.toArray());
      Path header = at < wanted.size() ? wanted.get(at) : found.get(at);
      throw new Refusal(
          "a copy of it would include other headers, from " + RealPath.shortened(header) + " on");
    }
  }

  /** An empty one doesn't count, such as the source from which CMake has a header precompiled. */
  private static List<Path> headersOf(Preprocessed text, Probe probe, Set<Path> leftOut) {
    return text.stretches().stream()
        .filter(stretch -> stretch.inclusion().includer() != null && !stretch.isPredefined())
        .filter(stretch -> !text.text().substring(stretch.start(), stretch.end()).isBlank())
        .map(stretch -> stretch.inclusion().name())
        .distinct()
        .map(name -> RealPath.of(probe.directory().resolve(name)))
        .filter(header -> !leftOut.contains(header))
        .distinct()
        .toList();
  }
}
