package heddle.project;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import heddle.api.ProjectException;
import heddle.files.RealPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Makes compiler flags mean the same from any directory, and ranks flags from several places. */
public final class Arguments {
  private static final int MAX_NESTING = 16;

  /** The flags that take a path. Each comes before any other that it starts with. */
  private static final ImmutableList<String> WITH_PATH =
      ImmutableList.of(
          "-I",
          "-iquote",
          "-isystem",
          "-idirafter",
          "-isysroot",
          "-ivfsoverlay",
          "-include-pch",
          "-include",
          "-imacros",
          "--include-directory",
          "--include",
          "--sysroot",
          "--gcc-toolchain",
          "--gcc-install-dir");

  private static final ImmutableSet<String> WITH_HEADER =
      ImmutableSet.of("-include", "--include", "-imacros");

  /** A flag with its value, if that is a path; any other argument has an empty {@code name}. */
  private record Argument(String name, String value) {
    List<String> words() {
      if (name.isEmpty() || name.equals("-I")) {
        return List.of(name + value);
      }
      return name.startsWith("--") ? List.of(name + "=" + value) : List.of(name, value);
    }

    boolean isSearched() {
      return name.equals("-I") || name.equals("-iquote");
    }
  }

  private Arguments() {}

  /** The flags of a compiler that runs in a directory, with no response file or relative path. */
  public static List<String> anchored(List<String> flags, Path directory) throws ProjectException {
    List<Argument> all = parse(expanded(flags, directory));
    return wordsOf(
        all.stream().map(each -> new Argument(each.name(), anchored(each, directory, all))));
  }

  /** The flags with the contents of each {@code @file} in its place. */
  public static List<String> expanded(List<String> flags, Path directory) throws ProjectException {
    return expanded(flags, directory, 0);
  }

  /** Two lists as one, in which the second wins: a compiler obeys the first -I, but the last -D. */
  public static List<String> overridden(List<String> weak, List<String> strong) {
    if (weak.isEmpty()) {
      return strong;
    }
    List<Argument> winners = parse(strong);
    return ImmutableList.<String>builder()
        .addAll(wordsOf(winners.stream().filter(Argument::isSearched)))
        .addAll(weak)
        .addAll(wordsOf(winners.stream().filter(each -> !each.isSearched())))
        .build();
  }

  private static List<String> expanded(List<String> flags, Path directory, int depth)
      throws ProjectException {
    List<String> plain = new ArrayList<>();
    for (String flag : flags) {
      if (!flag.startsWith("@")) {
        plain.add(flag);
      } else if (depth == MAX_NESTING) {
        throw new ProjectException("the response file " + flag.substring(1) + " includes itself");
      } else {
        plain.addAll(expanded(wordsIn(directory.resolve(flag.substring(1))), directory, depth + 1));
      }
    }
    return plain;
  }

  private static List<String> wordsIn(Path file) throws ProjectException {
    String place = "cannot use the response file ";
    try {
      String text = TextFile.read(file);
      place += file + ": ";
      if (text.indexOf(TextFile.NOT_UTF_8) >= 0) {
        throw new ProjectException("it isn't UTF-8");
      }
      return Words.RESPONSE_FILE.split(text);
    } catch (ProjectException e) {
      throw new ProjectException(place + e.getMessage());
    }
  }

  private static List<Argument> parse(List<String> flags) {
    Deque<String> rest = new ArrayDeque<>();
    for (String flag : flags) {
      if (flag.startsWith("-Wp,")) {
        Splitter.on(',').split(flag.substring("-Wp,".length())).forEach(rest::add);
      } else if (!flag.equals("-Xclang") && !flag.equals("-Xpreprocessor")) {
        rest.add(flag);
      }
    }
    List<Argument> all = new ArrayList<>();
    while (!rest.isEmpty()) {
      String flag = rest.remove();
      String name = WITH_PATH.stream().filter(each -> takes(flag, each)).findFirst().orElse("");
      if (!flag.equals(name) || name.isEmpty()) {
        all.add(
            new Argument(name, flag.substring(name.length() + (name.startsWith("--") ? 1 : 0))));
      } else {
        all.add(rest.isEmpty() ? new Argument("", flag) : new Argument(name, rest.remove()));
      }
    }
    return all;
  }

  private static boolean takes(String flag, String name) {
    return flag.equals(name) || flag.startsWith(name.startsWith("--") ? name + "=" : name);
  }

  private static String anchored(Argument argument, Path directory, List<Argument> all) {
    String value = argument.value();
    // These start from the system root, and -I- names no directory.
    if (argument.name().isEmpty()
        || value.startsWith("=")
        || value.startsWith("$SYSROOT")
        || value.equals("-")) {
      return value;
    }
    if (!WITH_HEADER.contains(argument.name())) {
      return RealPath.of(directory.resolve(value)).toString();
    }
    // A forced header is looked for in the compiler's directory, and then like any other.
    Stream<Path> searched =
        Stream.of("-iquote", "-I")
            .flatMap(name -> all.stream().filter(each -> each.name().equals(name)))
            .map(each -> directory.resolve(each.value()));
    return Stream.concat(Stream.of(directory), searched)
        .map(each -> each.resolve(value))
        .filter(Files::isRegularFile)
        .findFirst()
        .map(header -> RealPath.ofDirectoryEntry(header).toString())
        .orElse(value);
  }

  private static List<String> wordsOf(Stream<Argument> arguments) {
    return arguments.flatMap(each -> each.words().stream()).toList();
  }
}
