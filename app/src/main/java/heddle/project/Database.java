package heddle.project;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import heddle.api.CompileCommand;
import heddle.api.ProjectException;
import heddle.files.Cause;
import heddle.files.Inputs;
import heddle.files.RealPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a {@code compile_commands.json}. Entries for other languages are passed over. */
public final class Database {
  public static final String NAME = "compile_commands.json";

  private final Path path;
  private final JsonParser json;
  private final List<Entry> entries = new ArrayList<>();

  /** One run of a compiler: where, on which source, and with its whole command line. */
  public record Entry(Path directory, Path source, List<String> words) {}

  private Database(Path path, JsonParser json) {
    this.path = path;
    this.json = json;
  }

  /** The commands of each source, from a database or from the directory that holds one. */
  public static Map<Path, List<CompileCommand>> read(Path place) throws ProjectException {
    Map<Path, List<CompileCommand>> commands = new LinkedHashMap<>();
    for (Entry entry : entriesOf(place)) {
      commands
          .computeIfAbsent(entry.source(), unused -> new ArrayList<>())
          .add(Invocation.of(entry.words(), entry.directory(), entry.source()));
    }
    return commands;
  }

  /** The same, as the build runs them. */
  public static List<Entry> entriesOf(Path place) throws ProjectException {
    Path path = Files.isDirectory(place) ? place.resolve(NAME) : place;
    if (!Files.isRegularFile(path)) {
      throw new ProjectException(
          path,
          0,
          "no such file; CMake writes a compilation database with"
              + " -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, Meson always, and Make under `bear -- make`");
    }
    try (InputStream in = Files.newInputStream(path);
        JsonParser json = new JsonFactory().createParser(in)) {
      return new Database(path, json).entries();
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
      String problem = e instanceof JsonEOFException ? "it ends too early" : e.getOriginalMessage();
      throw new ProjectException(path, line, "not valid JSON: " + problem);
    } catch (IOException e) {
      throw new ProjectException(path, 0, Cause.of(e));
    }
  }

  private List<Entry> entries() throws IOException, ProjectException {
    require(json.nextToken() == JsonToken.START_ARRAY, "a compilation database is a JSON array");
    while (json.nextToken() != JsonToken.END_ARRAY) {
      require(json.currentToken() == JsonToken.START_OBJECT, "an entry must be a JSON object");
      entry();
    }
    require(json.nextToken() == null, "there is more after the end of the array");
    if (entries.isEmpty()) {
      throw new ProjectException(
          path, 0, "it lists no C or C++ source; Bear records only what a build compiles anew");
    }
    return entries;
  }

  private void entry() throws IOException, ProjectException {
    int line = line();
    Map<String, String> fields = new HashMap<>();
    List<String> words = new ArrayList<>();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String key = json.currentName();
      json.nextToken();
      switch (key) {
        case "directory", "file", "command" -> fields.put(key, string("'" + key + "'"));
        case "arguments" -> {
          require(json.currentToken() == JsonToken.START_ARRAY, "'arguments' must be an array");
          while (json.nextToken() != JsonToken.END_ARRAY) {
            words.add(string("each of the 'arguments'"));
          }
        }
        default -> json.skipChildren();
      }
    }
    try {
      add(fields, words);
    } catch (ProjectException | InvalidPathException e) {
      throw new ProjectException(path, line, "cannot use this entry: " + e.getMessage());
    }
  }

  private void add(Map<String, String> fields, List<String> arguments) throws ProjectException {
    Path directory = RealPath.of(path).resolveSibling(field(fields, "directory"));
    Path file = directory.resolve(field(fields, "file"));
    if (!Inputs.isCompiled(file)) {
      return;
    }
    List<String> words =
        arguments.isEmpty() ? Words.SHELL.split(field(fields, "command")) : arguments;
    // Bear also records the process that Clang's driver starts.
    if (!words.contains("-cc1")) {
      entries.add(new Entry(directory, RealPath.ofDirectoryEntry(file), List.copyOf(words)));
    }
  }

  private static String field(Map<String, String> fields, String key) throws ProjectException {
    String value = fields.getOrDefault(key, "");
    if (value.isEmpty()) {
      throw new ProjectException(
          "it has no '" + key + (key.equals("command") ? "' or 'arguments'" : "'"));
    }
    return value;
  }

  private String string(String what) throws IOException, ProjectException {
    require(json.currentToken() == JsonToken.VALUE_STRING, what + " must be a string");
    return json.getText();
  }

  private void require(boolean holds, String problem) throws ProjectException {
    if (!holds) {
      throw new ProjectException(path, line(), problem);
    }
  }

  private int line() {
    return json.currentTokenLocation().getLineNr();
  }
}
