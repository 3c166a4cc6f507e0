package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import heddle.api.ProjectException;
import heddle.clang.CompileException;
import heddle.clang.Preprocessor;
import heddle.files.RealPath;
import heddle.project.Arguments;
import heddle.project.Invocation;
import heddle.project.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;

/**
 * Finds the flags under which the bundled Clang reads the program that the user's compiler builds.
 *
 * <p>They are those that the compiler's driver passes on, so a wrapper hides none. Predefined
 * macros get the compiler's values: at first only those that the user's files name, since system
 * headers are best read under Clang's own, and then all that say which compiler this is. Flags
 * count only if both preprocessors then select the same code.
 */
final class Likeness {
  private static final Set<String> WITH_VALUE =
      Set.of(
          "-I",
          "-D",
          "-U",
          "-include",
          "-imacros",
          "-isystem",
          "-iquote",
          "-idirafter",
          "-isysroot",
          "-iprefix",
          "-iwithprefix",
          "-iwithprefixbefore");

  /** If these differ, the two compilers make code for different machines. */
  private static final List<String> LAYOUT =
      List.of(
          "__SIZEOF_INT__",
          "__SIZEOF_LONG__",
          "__SIZEOF_POINTER__",
          "__SIZEOF_LONG_DOUBLE__",
          "__SIZEOF_WCHAR_T__",
          "__CHAR_UNSIGNED__",
          "__BYTE_ORDER__");

  /** What glibc expects of a newer GCC, and Clang lacks. */
  private static final List<String> GCC_TYPES =
      List.of(
          "-D_Float32=float",
          "-D_Float64=double",
          "-D_Float32x=double",
          "-D_Float64x=long double",
          "-D_Float128=__float128");

  private final Probe probe;
  private final SortedMap<String, String> theirs;
  private final boolean cpp;

  private Likeness(Probe probe) {
    this.probe = probe;
    this.theirs = probe.expanded().predefined();
    this.cpp = theirs.containsKey("__cplusplus");
  }

  /** The flags, with absolute paths. */
  static List<String> flagsOf(Probe probe) throws Refusal, IOException {
    try {
      return new Likeness(probe).search();
    } catch (CompileException | ProjectException e) {
      throw new Refusal(String.valueOf(e.getMessage()));
    }
  }

  private List<String> search() throws Refusal, IOException, CompileException, ProjectException {
    if (!probe.isClang() && changesItsOwnFlags()) {
      throw new Refusal(
          "it has `#pragma GCC target` or `optimize`, whose macros GCC's preprocessor doesn't show");
    }
    List<String> given = Arguments.anchored(driverFlags(), RealPath.of(probe.directory()));
    Selection wanted = selectionOfCompiler();
    SortedMap<String, String> ours = predefinedOfClang(given);
    for (String macro : LAYOUT) {
      if (!Objects.equals(ours.get(macro), theirs.get(macro))) {
        throw new Refusal("the compiler and Clang disagree on " + macro + "; give it --target=");
      }
    }
    Set<String> named = namedIn(given);
    Refusal refusal = new Refusal("Clang can't preprocess it under the compiler's macros");
    for (Predicate<String> imitated :
        List.<Predicate<String>>of(
            named::contains, macro -> named.contains(macro) || namesTheCompiler(macro))) {
      List<String> flags = new ArrayList<>(given);
      flags.addAll(imitation(ours, imitated));
      Optional<byte[]> output = Preprocessor.run(probe.path(), flags, false);
      if (output.isPresent()) {
        Optional<String> place =
            wanted.firstDifference(new Selection(new String(output.get(), ISO_8859_1)), probe);
        if (place.isEmpty()) {
          return flags;
        }
        refusal =
            new Refusal(
                "the compiler and Heddle's Clang take different branches of an #if near "
                    + place.get());
      }
    }
    throw refusal;
  }

  private boolean changesItsOwnFlags() {
    return probe.expanded().stretches().stream()
        .filter(Preprocessed.Stretch::isUsers)
        .flatMap(stretch -> probe.expanded().linesOf(stretch).stream())
        .anyMatch(
            line -> Call.startsWithAny(line.strip(), "#pragma GCC target", "#pragma GCC optimize"));
  }

  private Selection selectionOfCompiler() throws Refusal {
    List<String> arguments =
        Probe.preprocessing(probe.call().flags(), probe.source().as(probe.source().first()));
    arguments.addAll(List.of("-dD", "-fdirectives-only", "-Wno-unused-macros"));
    Compiler.Outcome output = probe.call().compiler().ask(arguments);
    if (!output.succeeded()) {
      throw new Refusal(
          "the compiler fails on it under -fdirectives-only, which Clang has from 15");
    }
    return new Selection(output.text());
  }

  private SortedMap<String, String> predefinedOfClang(List<String> flags)
      throws CompileException, IOException, Refusal {
    Path empty = Path.of("/dev/null");
    List<String> alone = new ArrayList<>();
    for (Iterator<String> rest = flags.iterator(); rest.hasNext(); ) {
      String flag = rest.next();
      if (flag.equals("-include") || flag.equals("-imacros")) {
        rest.next();
      } else {
        alone.add(flag);
      }
    }
    byte[] output =
        Preprocessor.run(empty, alone, true)
            .orElseThrow(() -> new Refusal("Clang refuses the compiler's -march, -std or target"));
    return new Preprocessed(new String(output, ISO_8859_1)).predefined();
  }

  /** The flags of the compiler proper, and those that Clang's driver has turned into others. */
  private List<String> driverFlags() throws Refusal, ProjectException {
    List<String> flags = new ArrayList<>(Invocation.impliedBy(probe.call().compiler().words()));
    flags.addAll(List.of(standard(), "-U_OPENMP", "-U_OPENACC"));
    for (Call.Argument flag : probe.call().all(Call.Role.FLAG)) {
      if (Call.startsWithAny(
          flag.first(),
          "-f",
          "-m",
          "--target",
          "-target",
          "--sysroot",
          "-stdlib=",
          "--gcc-",
          "-nostd")) {
        flags.addAll(flag.words());
      }
    }
    for (Iterator<String> rest = compilerProper().iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (WITH_VALUE.contains(word) && rest.hasNext()) {
        flags.addAll(List.of(word, rest.next()));
      } else if (word.equals("-relaxed-aliasing")) {
        flags.add("-fno-strict-aliasing");
      } else if (Call.startsWithAny(word, "-f", "-m", "-std=", "-ansi", "-I", "-D", "-U")) {
        flags.add(word);
      }
    }
    for (String macro : List.of("_OPENMP", "_OPENACC")) {
      if (theirs.containsKey(macro)) {
        flags.add(definitionOf(macro));
      }
    }
    // An `optimize` attribute may name these for one function, and Clang would ignore it.
    for (String option : List.of("no-strict-aliasing", "wrapv")) {
      if (probe.expanded().text().contains(option)) {
        flags.add("-f" + option);
      }
    }
    flags.add(cpp ? "-xc++" : "-xc");
    return flags;
  }

  private List<String> compilerProper() throws Refusal, ProjectException {
    String plan = new String(probe.plan().getBytes(ISO_8859_1), UTF_8);
    for (String line : Splitter.on('\n').split(plan)) {
      if (line.startsWith(" ") && line.contains("cc1")) {
        return Words.RESPONSE_FILE.split(line);
      }
    }
    throw new Refusal("the compiler is neither GCC nor Clang");
  }

  /** Compilers differ in the standard that they take by default. A flag that names one wins. */
  private String standard() {
    long date = numberOf(cpp ? "__cplusplus" : "__STDC_VERSION__");
    List<Integer> dates =
        cpp
            ? List.of(199711, 201103, 201402, 201703, 202002)
            : List.of(199409, 199901, 201112, 201710);
    List<String> names =
        cpp
            ? List.of("++98", "++11", "++14", "++17", "++20", "++23")
            : List.of("89", "99", "11", "17", "23");
    return "-std=gnu" + names.get((int) dates.stream().filter(each -> each < date).count());
  }

  private long numberOf(String macro) {
    String digits = CharMatcher.inRange('0', '9').retainFrom(theirs.getOrDefault(macro, ""));
    return digits.isEmpty() ? 0 : Long.parseLong(digits);
  }

  private Set<String> namedIn(List<String> flags) throws IOException {
    Set<String> words = new HashSet<>();
    Preprocessed.wordsOf(String.join(" ", flags)).forEach(words::add);
    for (Path file : probe.files(false)) {
      Preprocessed.wordsOf(Files.readString(file, ISO_8859_1)).forEach(words::add);
    }
    return words;
  }

  private static boolean namesTheCompiler(String macro) {
    return Call.startsWithAny(
        macro, "__GNUC", "__GNUG", "__clang", "__llvm", "__OPTIMIZE", "__NO_INLINE", "__FAST_MATH");
  }

  private List<String> imitation(SortedMap<String, String> ours, Predicate<String> imitated) {
    List<String> flags = new ArrayList<>();
    for (String macro : Sets.union(ours.keySet(), theirs.keySet())) {
      if (imitated.test(macro) && !Objects.equals(ours.get(macro), theirs.get(macro))) {
        flags.add("-U" + macro);
        if (theirs.containsKey(macro)) {
          flags.add(definitionOf(macro));
        }
      }
    }
    if (flags.contains("-U__GNUC__")) {
      flags.add("-D__malloc__(...)=__malloc__");
      if (numberOf("__GNUC__") >= (cpp ? 13 : 7)) {
        flags.addAll(GCC_TYPES);
      }
    }
    return flags;
  }

  private String definitionOf(String macro) {
    String rest = new String(requireNonNull(theirs.get(macro)).getBytes(ISO_8859_1), UTF_8);
    int value = rest.startsWith("(") ? rest.indexOf(')') + 1 : 0;
    return "-D" + macro + rest.substring(0, value) + "=" + rest.substring(value).strip();
  }
}
