package heddle.cc;

import heddle.api.Options;
import heddle.api.ProjectException;
import heddle.files.RealPath;
import heddle.project.Settings;
import heddle.project.SettingsFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The settings of each source: its {@code heddle.toml}, under the options of the command line. */
record Configuration(Request request, Launcher.Overrides overrides) {
  Optional<Path> fileFor(Path place) throws ProjectException {
    return request.noSettings() || request.settingsFile().isPresent()
        ? request.settingsFile()
        : SettingsFile.above(List.of(place));
  }

  /** Stands for the settings, which are slow to parse. */
  String digestFor(Path source) throws ProjectException, IOException {
    Key key = new Key().add(request.options());
    Optional<Path> file = fileFor(source);
    if (file.isPresent()) {
      key.add(RealPath.of(file.get()).toString()).contents(file.get());
    }
    return key.finish();
  }

  Settings settingsFor(Path place) throws ProjectException {
    Optional<Path> file = fileFor(place);
    return file.isPresent() ? SettingsFile.read(file.get()) : Settings.NONE;
  }

  /** The build decides the flags, and a call of the compiler is never the whole program. */
  Options optionsOf(Settings settings) throws ProjectException {
    Options asked = overrides.apply(settings.options());
    return asked.toBuilder()
        .restructure(asked.restructure().orElse(true))
        .compilerFlags(List.of())
        .wholeProgram(false)
        .twoVersions(true)
        .build();
  }

  /** The directives that objects from some place may hold. */
  Dialect dialectFor(Path place) throws ProjectException {
    return request.options().contains("--target") || fileFor(place).isPresent()
        ? Dialect.of(optionsOf(settingsFor(place)).target())
        : Dialect.OPENMP;
  }
}
