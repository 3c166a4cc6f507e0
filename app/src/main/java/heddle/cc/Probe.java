package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import heddle.files.RealPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * A source as the user's compiler sees it.
 *
 * @param plan what the compiler says that it would run
 * @param digest covers the compiler, its flags, the preprocessed text, and the bytes of the user's
 *     files, whose comments and layout count too
 */
record Probe(Call call, Call.Argument source, String plan, Preprocessed expanded, String digest) {
  /** These change what {@code -E} writes, or where. */
  private static final Set<String> IN_THE_WAY = Set.of("-P", "-C", "-CC", "-dM", "-dD", "-v", "-H");

  private static final Pattern HAS_INCLUDE =
      Pattern.compile("__has_include\\s*\\(\\s*\"([ -~&&[^\"\\\\]]*\")");

  /** Stands for the date of a file, which a copy doesn't share. */
  static final String TIMESTAMP = "\"Thu Jan  1 00:00:01 1970\"";

  /** The text must not change by the second. The object still gets the real values. */
  static final List<String> WITHOUT_CLOCK =
      List.of(
          "-Wno-builtin-macro-redefined",
          "-D__DATE__=\"Jan  1 1970\"",
          "-D__TIME__=\"00:00:00\"",
          "-D__TIMESTAMP__=" + TIMESTAMP);

  /**
   * {@code more} are flags that change nothing in the text, such as those for a dependency file.
   */
  static Probe of(Call call, Call.Argument source, List<String> more) throws Refusal, IOException {
    List<String> arguments = preprocessing(call.flags(), source.as(source.first()));
    Compiler.Outcome plan = call.compiler().plan(arguments);
    arguments.addAll(List.of("-dD", "-dI"));
    arguments.addAll(WITHOUT_CLOCK);
    arguments.addAll(more);
    Compiler.Outcome output = call.compiler().ask(arguments);
    Preprocessed expanded = new Preprocessed(output.text());
    if (!plan.succeeded() || !output.succeeded() || expanded.stretches().isEmpty()) {
      throw new Refusal("the compiler doesn't preprocess it as GCC and Clang do");
    }
    Path directory = call.compiler().directory();
    Path path = directory.resolve(source.first());
    Key key = new Key().add(RealPath.of(directory).toString()).add(source.first());
    key.add(plan.text()).add(output.text());
    Set<String> quoted = new TreeSet<>(expanded.linesAfter("#include \""));
    Set<String> files = new LinkedHashSet<>(List.of(source.first()));
    files.addAll(expanded.files(false));
    for (String name : files) {
      Path file = directory.resolve(name);
      byte[] bytes = Files.isRegularFile(file) ? Files.readAllBytes(file) : new byte[0];
      key.add(bytes);
      quoted.addAll(soughtIn(new String(bytes, ISO_8859_1)));
    }
    // A new file beside the source may come to hide a header from the copy. See Copy.flags.
    for (String rest : quoted) {
      String name = Preprocessed.unquote(rest.substring(0, Math.max(0, rest.indexOf('"'))));
      key.add(Files.exists(path.resolveSibling(name)) ? name : "");
    }
    return new Probe(call, source, plan.text(), expanded, key.finish());
  }

  /** The quoted names whose existence a text tests, each with its closing quote. */
  private static List<String> soughtIn(String text) {
    return text.contains("__has_include")
        ? HAS_INCLUDE.matcher(text).results().map(test -> test.group(1)).toList()
        : List.of();
  }

  /** The arguments that only preprocess some source. */
  static List<String> preprocessing(List<String> flags, List<String> source) {
    List<String> arguments = new ArrayList<>();
    for (String flag : flags) {
      if (!IN_THE_WAY.contains(flag) && !Call.startsWithAny(flag, "-save-temps", "--save-temps")) {
        arguments.add(flag);
      }
    }
    arguments.addAll(List.of("-E", "-w"));
    arguments.addAll(source);
    return arguments;
  }

  Path directory() {
    return call.compiler().directory();
  }

  Path path() {
    return RealPath.ofDirectoryEntry(directory().resolve(source.first()));
  }

  /** The source and the user's headers, or else the system's headers. */
  List<Path> files(boolean system) {
    return expanded.files(system).stream()
        .map(name -> RealPath.ofDirectoryEntry(directory().resolve(name)))
        .filter(Files::isRegularFile)
        .toList();
  }

  /** All files that it reads. Make knows a file that it generates only by the build's own name. */
  List<Path> prerequisitesFrom(Path here) {
    Path own = RealPath.of(directory());
    return expanded.inclusions().stream()
        .map(inclusion -> Path.of(inclusion.name()))
        .filter(name -> Files.isRegularFile(own.resolve(name)))
        .map(name -> own.equals(RealPath.of(here)) ? name : own.resolve(name))
        .toList();
  }

  boolean isClang() {
    return plan.contains(" \"-cc1\" ");
  }

  /** Whether nothing has been edited since. */
  boolean isCurrent() throws Refusal, IOException {
    return of(call, source, List.of()).digest().equals(digest);
  }
}
