package heddle.cc;

import heddle.api.ProjectException;
import heddle.project.Arguments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A command line of GCC or Clang, taken apart far enough to compile each source by itself.
 *
 * @param original the arguments as they were given, with their response files
 */
record Call(Compiler compiler, List<String> original, List<Argument> arguments) {
  private static final Set<String> WITH_VALUE =
      words(
          """
          -o -x -I -D -U -A -B -F -L -l -T -u -e -z -MF -MT -MQ -MJ -include -imacros -isystem -iquote
          -idirafter -isysroot -iprefix -iwithprefix -iwithprefixbefore -imultilib -ivfsoverlay
          -include-pch -cxx-isystem --sysroot -target --std --include --include-directory --output
          --define-macro --undefine-macro --language -Xlinker -Xassembler -Xpreprocessor -Xclang
          -Xopenmp-target -mllvm --param -arch -aux-info -dumpbase -dumpbase-ext -dumpdir -specs
          -wrapper -rpath -framework -resource-dir --config --serialize-diagnostics""");
  private static final Set<String> NO_CODE =
      words("-E -M -MM -fsyntax-only -### --precompile --analyze --version --help -dumpversion");
  private static final Set<String> FOR_DEPENDENCIES = words("-MD -MMD -MP -MF -MT -MQ");
  private static final Set<String> FOR_LINKER =
      words("-Xlinker -T -u -e -z -s -shared -static -rdynamic -pie -no-pie -rpath -framework");
  private static final Set<String> C_AND_CPP = words("c cc cp cxx cpp c++ C CC CPP");
  private static final Set<String> OTHER_LANGUAGES =
      words("i ii s S sx m mm M cu hip f for ftn F FOR f90 f95 f03 f08 F90 F95 F03 F08 ll bc");
  private static final Set<String> HEADERS = words("h hh hpp hxx H h++ tcc");

  /** Intel's compilers name processors with {@code -x} too. */
  private static final Pattern LANGUAGE =
      Pattern.compile("-x(|none|c|c\\+\\+|cuda|f\\d\\d|.*(assembler|objective|header|cpp).*)");

  enum Role {
    SOURCE,
    /** One to precompile, which GCC also lets stand in a link. */
    HEADER,
    /** A file for the linker. */
    OBJECT,
    /** {@code -c} or {@code -S}. */
    STAGE,
    OUTPUT,
    LANGUAGE,
    DEPENDENCIES,
    LINKER,
    FLAG
  }

  /**
   * An operand, or an option with its value.
   *
   * @param language for a source, the {@code -x} that is in force, or empty
   */
  record Argument(Role role, List<String> words, String language) {
    String first() {
      return words.get(0);
    }

    /** The value of an option whose name has some length. */
    String value(int nameLength) {
      return words.size() > 1 ? words.get(1) : first().substring(nameLength);
    }

    /** Whether it is a source in C or C++ that can be read more than once. */
    boolean isAnnotatable(Path directory) {
      return (language.isEmpty()
              ? C_AND_CPP.contains(extensionOf(first()))
              : language.equals("c") || language.equals("c++"))
          && !first().equals("-")
          && !first().startsWith("/dev/")
          && Files.isRegularFile(directory.resolve(first()));
    }

    /** A source's words, with its language and under another name. */
    List<String> as(String name) {
      return language.isEmpty() ? List.of(name) : List.of("-x", language, name);
    }

    /** The file's name without its directory. */
    String baseName() {
      return first().substring(first().lastIndexOf('/') + 1);
    }
  }

  private static Set<String> words(String text) {
    return Set.of(text.replace('\n', ' ').split(" ", -1));
  }

  static Call of(List<String> command, Path directory) {
    int first = 1;
    while (first < command.size() && isProgram(command.get(first), directory)) {
      first++;
    }
    Compiler compiler = new Compiler(command.subList(0, first), directory);
    List<String> original = command.subList(first, command.size());
    try {
      return new Call(
          compiler, original, parse(Arguments.expanded(original, directory), directory));
    } catch (ProjectException e) {
      // The compiler says what is wrong with the response file, or else can read it.
      return new Call(compiler, original, List.of());
    }
  }

  /** In {@code ccache gcc a.o}, the second word is still part of the compiler. */
  private static boolean isProgram(String word, Path directory) {
    if (word.startsWith("-") || word.startsWith("@") || isSource(word)) {
      return false;
    }
    Path file = directory.resolve(word);
    return !Set.of("o", "obj", "a", "so").contains(extensionOf(word))
        && !word.contains(".so.")
        && (!Files.isRegularFile(file) || Files.isExecutable(file));
  }

  private static List<Argument> parse(List<String> words, Path directory) {
    List<Argument> arguments = new ArrayList<>();
    String language = "";
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      boolean pair = WITH_VALUE.contains(word);
      if (pair && at + 1 == words.size()) {
        return List.of();
      }
      Argument argument =
          new Argument(
              roleOf(word, language, directory),
              pair ? List.of(word, words.get(++at)) : List.of(word),
              language);
      if (argument.role() == Role.LANGUAGE) {
        language = argument.value(2).equals("none") ? "" : argument.value(2);
      }
      arguments.add(argument);
    }
    return arguments;
  }

  private static Role roleOf(String word, String language, Path directory) {
    if (word.equals("-") || !word.startsWith("-")) {
      if (language.isEmpty() && HEADERS.contains(extensionOf(word))) {
        return Role.HEADER;
      }
      if (isSource(word) || !language.isEmpty()) {
        return Role.SOURCE;
      }
      // What is no file is the value of an option that isn't listed here.
      return Files.isRegularFile(directory.resolve(word)) ? Role.OBJECT : Role.FLAG;
    } else if (word.equals("-c") || word.equals("-S")) {
      return Role.STAGE;
    } else if (word.startsWith("-o") || word.equals("--output") || word.startsWith("--output=")) {
      return Role.OUTPUT;
    } else if ((word.startsWith("-x") && LANGUAGE.matcher(word).matches())
        || word.equals("--language")) {
      return Role.LANGUAGE;
    } else if (FOR_DEPENDENCIES.contains(word)
        || startsWithAny(word, "-MF", "-MT", "-MQ", "-Wp,-MD,", "-Wp,-MMD,")) {
      return Role.DEPENDENCIES;
    }
    return FOR_LINKER.contains(word) || startsWithAny(word, "-l", "-L", "-Wl,", "-static-lib")
        ? Role.LINKER
        : Role.FLAG;
  }

  static boolean startsWithAny(String word, String... prefixes) {
    for (String prefix : prefixes) {
      if (word.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSource(String name) {
    String extension = extensionOf(name);
    return C_AND_CPP.contains(extension)
        || OTHER_LANGUAGES.contains(extension)
        || HEADERS.contains(extension);
  }

  private static String extensionOf(String name) {
    int dot = name.lastIndexOf('.');
    return dot > name.lastIndexOf('/') ? name.substring(dot + 1) : "";
  }

  static String withoutExtension(String name) {
    int dot = name.lastIndexOf('.');
    return dot > name.lastIndexOf('/') ? name.substring(0, dot) : name;
  }

  List<Argument> all(Role role) {
    return arguments.stream().filter(each -> each.role() == role).toList();
  }

  List<String> wordsOf(Role... roles) {
    List<String> words = new ArrayList<>();
    for (Argument argument : arguments) {
      if (List.of(roles).contains(argument.role())) {
        words.addAll(argument.words());
      }
    }
    return words;
  }

  /** Whether an option, as against the value of one, starts with any of some prefixes. */
  boolean has(String... prefixes) {
    return arguments.stream().anyMatch(each -> startsWithAny(each.first(), prefixes));
  }

  Optional<String> output() {
    List<Argument> outputs = all(Role.OUTPUT);
    if (outputs.isEmpty()) {
      return Optional.empty();
    }
    Argument last = outputs.get(outputs.size() - 1);
    return Optional.of(last.value(last.first().startsWith("--") ? "--output=".length() : 2));
  }

  boolean links() {
    return all(Role.STAGE).isEmpty();
  }

  /** Whether it makes code from something, as a query, a header or a mistaken call doesn't. */
  boolean makesCode() {
    for (Argument argument : arguments) {
      boolean header =
          argument.role() == Role.HEADER
              ? !links()
              : argument.role() == Role.SOURCE && argument.language().endsWith("-header");
      if (header || NO_CODE.contains(argument.first())) {
        return false;
      }
    }
    int sources = all(Role.SOURCE).size();
    return links()
        ? sources > 0
            || !all(Role.OBJECT).isEmpty()
            || (all(Role.HEADER).isEmpty() && has("-l", "-Wl,", "-Xlinker"))
        : sources == 1 || (sources > 1 && output().isEmpty());
  }

  /** Whether it links anything that Heddle may have compiled in another call. */
  boolean linksOtherCode() {
    return !all(Role.OBJECT).isEmpty()
        || wordsOf(Role.LINKER).stream()
            .anyMatch(word -> startsWithAny(word, "-l", "-Wl,", "-Xlinker") && !word.equals("-lm"));
  }

  /** Whether the linker may send a call to another function than the one that it names. */
  boolean redirectsSymbols() {
    return wordsOf(Role.LINKER).stream()
        .anyMatch(word -> word.contains("-wrap") || word.contains("-defsym"));
  }

  /** The options under which each source is compiled. */
  List<String> flags() {
    return links() ? wordsOf(Role.FLAG) : wordsOf(Role.FLAG, Role.LINKER, Role.OBJECT);
  }

  /** The arguments that link the same program, with an object in the place of each source. */
  List<String> linking(List<String> objects) {
    Iterator<String> next = objects.iterator();
    List<String> words = new ArrayList<>();
    for (Argument argument : arguments) {
      switch (argument.role()) {
        case SOURCE -> words.add(next.next());
        case LANGUAGE, DEPENDENCIES -> {}
        default -> words.addAll(argument.words());
      }
    }
    return words;
  }
}
