package heddle.verify;

import com.google.common.collect.Iterables;
import heddle.api.Options;
import heddle.api.VerifyOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The commands that build and run the program in a copy. Only the user's own commands go through a
 * shell, and nothing is pasted into them: what they need is in their environment.
 */
final class Recipe {
  private static final String PROGRAM = "./heddle-program";
  private static final List<String> PATH_FLAGS =
      List.of("-I", "-L", "-iquote", "-isystem", "-idirafter", "-include", "-imacros");
  private static final Set<String> WORD_FLAGS = Set.of("-D", "-U", "-l", "-x");

  private final VerifyOptions how;
  private final List<Source> sources;
  private final List<String> flags = new ArrayList<>();

  /** A command, and what it adds to the environment. */
  record Step(List<String> words, Map<String, String> environment) {}

  Recipe(Options options, VerifyOptions how, List<Source> files, Tree tree)
      throws IOException, Halt {
    this.how = how;
    this.sources = files.stream().filter(file -> !file.isHeader()).toList();
    if (how.build().isEmpty() && sources.isEmpty()) {
      throw Halt.unverifiable("headers alone are no program; add its sources");
    }
    if (how.build().isEmpty() && !options.commands().isEmpty()) {
      throw Halt.unverifiable(
          "a compilation database doesn't say how to link; give --build and --run");
    }
    String previous = "";
    for (String flag : Iterables.concat(how.flags(), options.compilerFlags())) {
      flags.add(WORD_FLAGS.contains(previous) ? flag : moved(flag, tree));
      previous = flag;
    }
  }

  /** A flag as it must be in a copy, where it has to find the annotated headers. */
  private static String moved(String flag, Tree tree) throws IOException {
    String prefix = PATH_FLAGS.stream().filter(flag::startsWith).findFirst().orElse("");
    String rest = flag.substring(prefix.length());
    if (rest.isEmpty() || rest.startsWith("-") || !Files.exists(Path.of(rest))) {
      return flag;
    }
    Path path = Path.of(rest);
    return prefix + tree.placeOf(path).map(Path.of(".")::resolve).orElse(path.toAbsolutePath());
  }

  /** The compiler that links the program. */
  List<String> compiler() {
    return sources.stream().allMatch(Source::isC) ? how.cc() : how.cxx();
  }

  Step build(List<String> extraFlags) {
    if (how.build().isPresent()) {
      // Flags in CFLAGS would take the place of a Makefile's own, and so change the comparison.
      return new Step(
          shell(how.build().get()),
          Map.of(
              "CC", String.join(" ", Iterables.concat(how.cc(), extraFlags)),
              "CXX", String.join(" ", Iterables.concat(how.cxx(), extraFlags)),
              "HEDDLE_FLAGS", String.join(" ", extraFlags)));
    }
    List<String> words = new ArrayList<>(compiler());
    boolean mixed = !sources.stream().allMatch(Source::isC);
    for (Source source : sources) {
      String name = "./" + source.place();
      words.addAll(mixed && source.isC() ? List.of("-x", "c", name, "-x", "none") : List.of(name));
    }
    words.addAll(flags);
    words.addAll(extraFlags);
    words.addAll(List.of("-lm", "-o", PROGRAM));
    return new Step(words, Map.of());
  }

  Step run(Map<String, String> extraEnvironment) {
    Map<String, String> environment = new HashMap<>(extraEnvironment);
    environment.put("HEDDLE_PROGRAM", PROGRAM);
    how.threads().ifPresent(count -> environment.put("OMP_NUM_THREADS", String.valueOf(count)));
    List<String> direct = Stream.concat(Stream.of(PROGRAM), how.arguments().stream()).toList();
    return new Step(how.run().map(Recipe::shell).orElse(direct), environment);
  }

  private static List<String> shell(String command) {
    return List.of("sh", "-c", "--", command);
  }
}
