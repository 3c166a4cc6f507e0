package heddle.cc;

import heddle.files.RealPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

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

  /** The text must not change by the second. The object still gets the real values. */
  static final List<String> WITHOUT_CLOCK =
      List.of(
          "-Wno-builtin-macro-redefined",
          "-D__DATE__=\"Jan  1 1970\"",
          "-D__TIME__=\"00:00:00\"",
          "-D__TIMESTAMP__=\"Thu Jan  1 00:00:00 1970\"");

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
    Key key = new Key().add(RealPath.of(directory).toString()).add(source.first()).contents(path);
    key.add(plan.text()).add(output.text());
    for (String file : expanded.files(false)) {
      if (!file.equals(source.first())) {
        key.contents(directory.resolve(file));
      }
    }
    // A new file beside the source may come to hide a header from the copy. See Copy.arguments.
    for (String include : new TreeSet<>(expanded.linesAfter("#include \""))) {
      String name = Preprocessed.unquote(include.substring(0, Math.max(0, include.indexOf('"'))));
      key.add(Files.exists(path.resolveSibling(name)) ? name : "");
    }
    return new Probe(call, source, plan.text(), expanded, key.finish());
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

  boolean isClang() {
    return plan.contains(" \"-cc1\" ");
  }

  /** Whether nothing has been edited since. */
  boolean isCurrent() throws Refusal, IOException {
    return of(call, source, List.of()).digest().equals(digest);
  }
}
