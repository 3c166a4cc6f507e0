package heddle.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import heddle.api.ProjectException;
import heddle.api.Tuning;
import heddle.files.Replacement;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;

/** Rewrites the table {@code [tiles]} of a settings file. Its other lines keep their bytes. */
public final class TilesTable {
  private static final String TABLE = "tiles";

  private TilesTable() {}

  /** Also switches restructuring on, unless the file says whether it is. */
  public static void update(Path file, List<Tuning.Winner> winners)
      throws IOException, ProjectException {
    boolean exists = Files.exists(file);
    SourceText old =
        new SourceText(exists ? Files.readAllBytes(file) : "version = 1\n".getBytes(UTF_8));
    TomlParseResult toml = Toml.parse(old.text(new Range(old.start(), old.length())));
    Map<String, Integer> tiles =
        new LinkedHashMap<>(exists ? SettingsFile.read(file).options().tiles() : Map.of());
    List<Integer> replaced =
        Stream.concat(
                Stream.of(List.of(TABLE)), tiles.keySet().stream().map(key -> List.of(TABLE, key)))
            .map(toml::inputPositionOf)
            .filter(Objects::nonNull)
            .map(TomlPosition::line)
            .toList();
    for (Tuning.Winner winner : winners) {
      winner
          .tile()
          .ifPresentOrElse(
              tile -> tiles.put(winner.function(), tile), () -> tiles.remove(winner.function()));
    }

    String end = old.at(old.lineRange(1).end()) == '\r' ? "\r\n" : "\n";
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    text.writeBytes(old.bytes(new Range(0, old.start())));
    if (!toml.contains("restructure")) {
      text.writeBytes(("restructure = true" + end).getBytes(UTF_8));
    }
    for (int line = 1; line <= old.lineCount(); line++) {
      if (!replaced.contains(line) && old.lineStart(line) < old.length()) {
        text.writeBytes(old.bytes(old.lineRange(line)));
        text.writeBytes(end.getBytes(UTF_8));
      }
    }
    StringBuilder table = new StringBuilder(tiles.isEmpty() ? "" : "[" + TABLE + "]" + end);
    tiles.forEach(
        (name, tile) ->
            table.append('"' + Toml.tomlEscape(name).toString() + "\" = " + tile + end));
    text.writeBytes(table.toString().getBytes(UTF_8));
    Replacement.write(file, text.toByteArray());
  }
}
