package heddle.clang;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.io.MoreFiles;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The part of a user's compiler flags that decides what the program means.
 *
 * <p>Flags are kept by name and all others dropped. A build's flags may be for GCC only, write
 * files or load plug-ins, and no list of those would be complete.
 *
 * @param dialects the flags that switch directives on
 * @param confinement the directory of a {@link Confinement}, if one is asked for
 */
record Flags(boolean cpp, List<String> meaning, List<String> dialects, Optional<Path> confinement) {
  private static final ImmutableSet<String> CPP_EXTENSIONS =
      words("cpp cc cxx c++ cp C CC CPP ii hpp hh hxx h++ H tcc ipp tpp inl");
  private static final ImmutableSet<String> KEPT_WITH_VALUE =
      words(
          """
          -I -D -U -include -imacros -isystem -iquote -idirafter -isysroot -iprefix -iwithprefix
          -iwithprefixbefore -ivfsoverlay --sysroot -target --std --include --include-directory
          --define-macro --undefine-macro""");
  private static final ImmutableSet<String> DROPPED_WITH_VALUE =
      words(
          """
          -o -MF -MT -MQ -MJ -L -l -T -u -z -B -Xlinker -Xassembler -mllvm --param -include-pch
          -arch -aux-info -dumpbase -dumpdir""");
  private static final ImmutableSet<String> KEPT =
      words("-ansi -pthread -nostdinc -nostdinc++ -nostdlibinc -undef -trigraphs -m32 -m64 -mx32");
  private static final ImmutableSet<String> KEPT_PREFIXES =
      words(
          """
          -std= -stdlib= --target= --gcc-toolchain= --gcc-install-dir= -march= -mlong-double-
          -fno-builtin- -fpack-struct= -ftemplate-depth= -fconstexpr-depth= -fbracket-depth=""");

  /** Each may follow {@code -f} or {@code -fno-}. */
  private static final ImmutableSet<String> FEATURES =
      words(
          """
          strict-aliasing strict-overflow wrapv wrapv-pointer signed-char unsigned-char short-enums
          short-wchar pack-struct common gnu89-inline builtin exceptions rtti ms-extensions char8_t
          asm gnu-keywords operator-names dollars-in-identifiers delete-null-pointer-checks
          access-control sized-deallocation aligned-new coroutines threadsafe-statics blocks
          PIC pic PIE pie rounding-math""");

  /** Each may follow {@code -m} or {@code -mno-}. GCC has other options that start alike. */
  private static final ImmutableSet<String> INSTRUCTION_SETS =
      words(
          """
          sse sse2 sse3 ssse3 sse4 sse4a sse4.1 sse4.2 avx avx2 avx512f avx512cd avx512dq avx512bw
          avx512vl avx512ifma avx512vbmi avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq
          avx512bf16 avx512fp16 avx512vp2intersect fma fma4 bmi bmi2 popcnt lzcnt f16c aes pclmul
          sha sha512 ms-bitfields align-double""");

  /** With a flag that starts so, the program that is built is not one that Clang can show. */
  private static final ImmutableSet<String> UNMODELLED =
      words(
          """
          -fsingle-precision-constant -funsigned-bitfields -fno-signed-bitfields -fsso-struct=
          -finstrument-functions -fnon-call-exceptions -fexec-charset= -fwide-exec-charset=
          -fsanitize-coverage=""");

  /** Those that GCC also takes from {@code #pragma GCC optimize} and its attribute. */
  private static final ImmutableSet<String> SET_IN_SOURCE =
      words("no-strict-aliasing no-strict-overflow wrapv rounding-math");

  private static ImmutableSet<String> words(String text) {
    return ImmutableSet.copyOf(Splitter.on(' ').split(text.replace('\n', ' ')));
  }

  static Flags of(Path path, List<String> flags) throws CompileException {
    boolean cppByName = CPP_EXTENSIONS.contains(MoreFiles.getFileExtension(path));
    boolean cpp = cppByName;
    List<String> meaning = new ArrayList<>();
    List<String> dialects = new ArrayList<>();
    Optional<Path> confinement = Optional.empty();
    for (Iterator<String> rest = unwrapped(flags).iterator(); rest.hasNext(); ) {
      String flag = rest.next();
      if (flag.startsWith("@")) {
        throw new CompileException("error: pass the flags in '" + flag + "' themselves");
      } else if (flag.startsWith(Confinement.FLAG)) {
        confinement = Optional.of(Path.of(flag.substring(Confinement.FLAG.length())));
      } else if (flag.startsWith("-x")) {
        String language = flag.equals("-x") ? value(flag, rest) : flag.substring(2);
        cpp = language.equals("none") ? cppByName : language.startsWith("c++");
      } else if (flag.equals("-include")) {
        // Clang's driver would take a precompiled header from beside it, made by another version.
        meaning.addAll(List.of("-Xclang", flag, "-Xclang", value(flag, rest)));
      } else if (KEPT_WITH_VALUE.contains(flag)) {
        meaning.addAll(List.of(flag, value(flag, rest)));
      } else if (DROPPED_WITH_VALUE.contains(flag)) {
        value(flag, rest);
      } else if (flag.equals("-fopenmp") || flag.startsWith("-fopenmp=")) {
        dialects.add("-fopenmp");
      } else if (flag.equals("-fopenacc")
          || flag.equals("-fopenmp-simd")
          || flag.startsWith("-fopenmp-version=")) {
        dialects.add(flag);
      } else if (UNMODELLED.stream().anyMatch(flag::startsWith)
          && !Ascii.equalsIgnoreCase(flag, "-fexec-charset=UTF-8")) {
        throw new CompileException(
            "'" + flag + "' changes the program in a way that Heddle can't follow");
      } else if (isKept(flag)) {
        meaning.add(flag);
      }
    }
    return new Flags(cpp, List.copyOf(meaning), List.copyOf(dialects), confinement);
  }

  /**
   * The flags that a source may give GCC for some of its functions, and that Clang would ignore.
   * Each only takes an assumption away, so it does no harm where it isn't meant.
   */
  static List<String> setIn(SourceText source) {
    return source
        .text(new Range(0, source.length()))
        .lines()
        .filter(line -> line.contains("optimize") && line.contains("\""))
        .flatMap(line -> SET_IN_SOURCE.stream().filter(line::contains))
        .distinct()
        .map(name -> "-f" + name)
        .toList();
  }

  /** Whether they include a file, or change where headers are looked for. */
  boolean namesFiles() {
    return meaning.stream()
        .anyMatch(flag -> Stream.of("-I", "-i", "--i", "--sysroot").anyMatch(flag::startsWith));
  }

  /** The flags, with those that are addressed to one stage of the compiler as plain ones. */
  private static List<String> unwrapped(List<String> flags) {
    List<String> plain = new ArrayList<>();
    for (String flag : flags) {
      if (flag.startsWith("-Wp,")) {
        Splitter.on(',').split(flag.substring("-Wp,".length())).forEach(plain::add);
      } else if (!flag.equals("-Xclang") && !flag.equals("-Xpreprocessor")) {
        plain.add(flag);
      }
    }
    return plain;
  }

  private static String value(String flag, Iterator<String> rest) throws CompileException {
    if (!rest.hasNext()) {
      throw new CompileException("error: argument to '" + flag + "' is missing");
    }
    return rest.next();
  }

  private static boolean isKept(String flag) {
    String name = flag.length() < 2 ? "" : flag.substring(flag.startsWith("no-", 2) ? 5 : 2);
    return KEPT.contains(flag)
        || flag.equals("-ffreestanding")
        || KEPT_PREFIXES.stream().anyMatch(flag::startsWith)
        || KEPT_WITH_VALUE.stream().anyMatch(flag::startsWith)
        || (flag.startsWith("-f") && FEATURES.contains(name))
        || (flag.startsWith("-m") && INSTRUCTION_SETS.contains(name));
  }
}
