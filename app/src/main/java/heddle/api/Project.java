package heddle.api;

import static java.util.Comparator.naturalOrder;

import heddle.files.Inputs;
import heddle.files.RealPath;
import heddle.project.Database;
import heddle.project.Settings;
import heddle.project.SettingsFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a project says about itself in {@code heddle.toml} and {@code compile_commands.json}.
 * Immutable.
 *
 * <pre>{@code
 * Project project = Project.find(List.of(), Optional.of(Path.of("build")));
 * List<FileResult> results = Heddle.annotateAll(project.files(), project.options());
 * }</pre>
 */
public final class Project {
  /** Has no settings and no database. */
  public static final Project NONE = new Project(Settings.NONE, Map.of());

  private final Settings settings;
  private final Options options;
  private final List<Path> compiled;

  private Project(Settings settings, Map<Path, List<CompileCommand>> commands) {
    this.settings = settings;
    this.options = settings.options().toBuilder().commands(commands).build();
    this.compiled = commands.keySet().stream().sorted(naturalOrder()).toList();
  }

  /**
   * The project of some inputs, whose {@code heddle.toml} is the nearest one at or above them. With
   * no inputs, the search starts from the database's files, or else from the current directory.
   *
   * @param database a {@code compile_commands.json} or its directory, in place of the settings' own
   */
  public static Project find(List<Path> inputs, Optional<Path> database) throws ProjectException {
    if (database.isEmpty()) {
      return read(SettingsFile.above(inputs.isEmpty() ? List.of(Path.of("")) : inputs), database);
    }
    Map<Path, List<CompileCommand>> commands = Database.read(database.get());
    return new Project(
        settingsIn(SettingsFile.above(inputs.isEmpty() ? commands.keySet() : inputs)), commands);
  }

  /** The project with the settings in a given file, or with none. */
  public static Project read(Optional<Path> settingsFile, Optional<Path> database)
      throws ProjectException {
    Settings settings = settingsIn(settingsFile);
    Optional<Path> chosen = database.or(settings::database);
    return new Project(settings, chosen.isPresent() ? Database.read(chosen.get()) : Map.of());
  }

  private static Settings settingsIn(Optional<Path> file) throws ProjectException {
    return file.isPresent() ? SettingsFile.read(file.get()) : Settings.NONE;
  }

  /** The settings' defaults, with the database's commands. */
  public Options options() {
    return options;
  }

  /** The settings file, if there is one. */
  public Optional<Path> settingsFile() {
    return settings.file();
  }

  /** The files and directories that the settings name as inputs, if any. */
  public List<Path> paths() {
    return settings.paths();
  }

  /** The database's C and C++ sources that aren't excluded, sorted. */
  public List<Path> files() {
    return compiled.stream().filter(file -> !excludes(file)).map(RealPath::shortened).toList();
  }

  /** Whether the settings exclude one of the database's sources. */
  public boolean excludesCompiledFile() {
    return compiled.stream().anyMatch(this::excludes);
  }

  /** Whether the settings exclude a file, or a directory that it is in. */
  public boolean excludes(Path file) {
    return settings.exclusions().cover(file);
  }

  /** Whether there is a database, and the file is a source that it doesn't list. */
  public boolean neverCompiles(Path file) {
    return !compiled.isEmpty()
        && !Inputs.isHeader(file)
        && !options.commands().containsKey(RealPath.of(file));
  }
}
