package heddle.project;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import heddle.api.Limits;
import heddle.api.Options;
import heddle.api.ProjectException;
import heddle.api.Target;
import heddle.files.RealPath;
import heddle.report.Spelling;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Finds and reads a {@code heddle.toml}. Whatever it doesn't understand is an error. */
public final class SettingsFile {
  private static final String NAME = "heddle.toml";
  private static final long VERSION = 1;
  private static final String KEYS =
      "version, paths, exclude, database, flags, target, acc-kernels, functions, min-work,"
          + " exact-float, whole-program, restructure, time-limit, memory-limit, machine and tiles";

  private final Path file;
  private final Path directory;
  private final TomlParseResult toml;
  private final Options.Builder options = Options.builder();
  private final List<Path> paths = new ArrayList<>();
  private final List<PathMatcher> excluded = new ArrayList<>();
  private Optional<Path> database = Optional.empty();
  private Duration time = Limits.DEFAULT.time();
  private long memoryBytes = Limits.DEFAULT.memoryBytes();

  private SettingsFile(Path file, TomlParseResult toml) {
    this.file = file;
    this.directory = RealPath.of(file.toAbsolutePath().resolveSibling("."));
    this.toml = toml;
  }

  /** The nearest file at or above some paths, which must be the same for all that have one. */
  public static Optional<Path> above(Collection<Path> inputs) throws ProjectException {
    List<Path> found =
        inputs.stream().flatMap(input -> above(input).stream()).distinct().sorted().toList();
    if (found.size() > 1) {
      throw new ProjectException(
          ("the inputs have different settings, in " + found.get(0) + " and " + found.get(1))
              + "; run Heddle once for each, or choose one with --config");
    }
    return found.stream().findFirst();
  }

  private static Optional<Path> above(Path input) {
    return Stream.iterate(RealPath.ofDirectoryEntry(input), Objects::nonNull, Path::getParent)
        .map(directory -> directory.resolve(NAME))
        .filter(Files::exists)
        .findFirst()
        .map(RealPath::shortened);
  }

  public static Settings read(Path file) throws ProjectException {
    TomlParseResult toml = Toml.parse(TextFile.read(file));
    if (toml.hasErrors()) {
      TomlParseError error = toml.errors().get(0);
      throw new ProjectException(
          file, error.position().line(), "not valid TOML: " + error.getMessage());
    }
    return new SettingsFile(file, toml).settings();
  }

  private Settings settings() throws ProjectException {
    // A later version may have other keys, so this is the first thing to say.
    if (!toml.contains("version")) {
      throw new ProjectException(file, 1, "it needs the line `version = " + VERSION + "`");
    }
    if (value("version", Long.class, "a number") != VERSION) {
      throw error("version", "this Heddle reads only version " + VERSION + " of " + NAME);
    }
    for (String key : toml.keySet().stream().sorted(comparingInt(this::lineOf)).toList()) {
      try {
        take(key);
      } catch (InvalidPathException e) {
        throw error(key, "'" + key + "' has a bad path: " + e.getReason());
      }
    }
    if (toml.getBoolean("acc-kernels", () -> false) && !"openacc".equals(toml.get("target"))) {
      throw error("acc-kernels", "'acc-kernels' needs `target = \"openacc\"`");
    }
    return new Settings(
        Optional.of(file),
        options.limits(new Limits(time, memoryBytes)).build(),
        List.copyOf(paths),
        database,
        new Exclusions(directory, List.copyOf(excluded)));
  }

  private void take(String key) throws ProjectException {
    switch (key) {
      case "version" -> {}
      case "paths" -> strings(key).forEach(text -> paths.add(path(text)));
      case "exclude" -> exclude(key);
      case "database" -> database = Optional.of(path(string(key)));
      case "flags" -> options.compilerFlags(flags(key));
      case "target" -> options.target(target(key));
      case "acc-kernels" -> options.accKernels(truth(key));
      case "functions" -> options.functions(strings(key));
      case "min-work" -> options.minWork(count(key));
      case "exact-float" -> options.exactFloat(truth(key));
      case "whole-program" -> options.wholeProgram(truth(key));
      case "restructure" -> options.restructure(truth(key));
      case "tiles" -> tiles(key);
      case "machine" ->
          options.machine(
              new MachineTable(file, lineOf(key), value(key, TomlTable.class, "a table")).read());
      case "time-limit" -> time = Duration.ofSeconds(limit(key));
      case "memory-limit" -> memoryBytes = limit(key) << 20;
      default -> throw error(key, "unknown key '" + key + "'; the keys are " + KEYS);
    }
  }

  private Path path(String text) {
    return RealPath.shortened(RealPath.ofDirectoryEntry(directory.resolve(text)));
  }

  private void exclude(String key) throws ProjectException {
    for (String text : strings(key)) {
      if (text.startsWith("!") || text.startsWith("../") || text.contains("\\")) {
        throw error(
            key, "the pattern '" + text + "' can't start with '!' or '../', or hold a backslash");
      }
      try {
        excluded.add(Exclusions.pattern(text));
      } catch (PatternSyntaxException e) {
        throw error(key, "bad pattern '" + text + "': " + e.getDescription());
      }
    }
  }

  private void tiles(String key) throws ProjectException {
    Map<String, Integer> tiles = new LinkedHashMap<>();
    for (Map.Entry<String, Object> each : value(key, TomlTable.class, "a table").entrySet()) {
      if (!(each.getValue() instanceof Long edge)) {
        throw error(key, "the tile of '" + each.getKey() + "' must be a whole number");
      }
      tiles.put(each.getKey(), Ints.saturatedCast(edge));
    }
    try {
      options.tiles(tiles);
    } catch (IllegalArgumentException e) {
      throw error(key, String.valueOf(e.getMessage()));
    }
  }

  private List<String> flags(String key) throws ProjectException {
    List<String> flags = strings(key);
    for (String flag : flags) {
      if (isSeveralWords(flag)) {
        throw error(key, "give each word of '" + flag + "' as a string of its own");
      }
    }
    try {
      return Arguments.anchored(flags, directory);
    } catch (ProjectException e) {
      throw error(key, String.valueOf(e.getMessage()));
    }
  }

  /** A path or a macro's value may hold a space, but a flag's name can't. */
  private static boolean isSeveralWords(String flag) {
    return Stream.of(" -D", " -U", " -I", " -f", " -std").anyMatch(flag::contains)
        || Stream.of("-I ", "-D ", "-U ", "-x ", "-include ", "-isystem ")
            .anyMatch(flag::startsWith);
  }

  private Target target(String key) throws ProjectException {
    Map<String, Target> targets = Maps.uniqueIndex(List.of(Target.values()), Spelling::of);
    Target target = targets.get(string(key));
    if (target == null) {
      throw error(
          key,
          "unknown target '"
              + string(key)
              + "'; choose from "
              + String.join(", ", Maps.filterValues(targets, Target::isAnnotatable).keySet()));
    }
    if (!target.isAnnotatable()) {
      throw error(
          key,
          "the target '"
              + string(key)
              + "' is only for 'heddle translate --target "
              + string(key)
              + "'");
    }
    return target;
  }

  private boolean truth(String key) throws ProjectException {
    return value(key, Boolean.class, "true or false, without quotes");
  }

  private long count(String key) throws ProjectException {
    long count = value(key, Long.class, "a whole number, without quotes");
    if (count < 0) {
      throw error(key, "'" + key + "' must be 0 or more");
    }
    return count;
  }

  private long limit(String key) throws ProjectException {
    long limit = value(key, Long.class, "a whole number, without quotes");
    if (limit < 1 || limit > Integer.MAX_VALUE) {
      throw error(key, "'" + key + "' must be from 1 to " + Integer.MAX_VALUE);
    }
    return limit;
  }

  private String string(String key) throws ProjectException {
    return checked(key, value(key, String.class, "a string"));
  }

  private List<String> strings(String key) throws ProjectException {
    String wanted = "a list of strings, such as [\"a\", \"b\"]";
    List<String> strings = new ArrayList<>();
    for (Object element : value(key, TomlArray.class, wanted).toList()) {
      if (!(element instanceof String text)) {
        throw error(key, "'" + key + "' must be " + wanted);
      }
      strings.add(checked(key, text));
    }
    return strings;
  }

  private String checked(String key, String text) throws ProjectException {
    if (text.isEmpty()) {
      throw error(key, "'" + key + "' has an empty string");
    }
    if (text.indexOf(TextFile.NOT_UTF_8) >= 0) {
      throw error(key, "'" + key + "' isn't UTF-8; save the file as UTF-8");
    }
    return text;
  }

  private <T> T value(String key, Class<T> type, String wanted) throws ProjectException {
    Object value = toml.get(List.of(key));
    if (value == null || !type.isInstance(value)) {
      throw error(key, "'" + key + "' must be " + wanted);
    }
    return type.cast(value);
  }

  private ProjectException error(String key, String problem) {
    return new ProjectException(file, lineOf(key), problem);
  }

  private int lineOf(String key) {
    TomlPosition position = toml.inputPositionOf(List.of(key));
    return position == null ? 0 : position.line();
  }
}
