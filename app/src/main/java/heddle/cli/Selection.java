package heddle.cli;

import heddle.api.Options;
import heddle.api.Project;
import heddle.files.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The files that a command works on. A file that is named on the command line always is one. Those
 * in a directory aren't if the settings exclude them, or if the build doesn't compile them.
 *
 * @param partial whether the settings exclude a source, which may call the others
 */
record Selection(Inputs inputs, boolean partial) {
  static Selection of(List<Path> given, Project project, Terminal terminal) {
    // Java takes an empty path for the current directory, and an unset shell variable gives one.
    if (given.contains(Path.of(""))) {
      throw new UsageException("a path is empty");
    }
    List<Path> paths = given.isEmpty() ? project.paths() : given;
    if (paths.isEmpty()) {
      if (project.files().isEmpty()) {
        throw new UsageException(
            project.excludesCompiledFile()
                ? allExcluded(project)
                : "no input files; give a PATH or -p BUILD_DIR, or set 'paths' in heddle.toml");
      }
      // How many files a database has must not decide where the output goes.
      Inputs listed = Inputs.find(project.files(), terminal::error);
      return new Selection(
          new Inputs(listed.files(), listed.root(), false), project.excludesCompiledFile());
    }
    Inputs found = Inputs.find(paths, terminal::error);
    if (found.files().isEmpty()) {
      throw new UsageException("found no file that ends in " + String.join(", ", Inputs.SUFFIXES));
    }
    Set<Path> named = Set.copyOf(paths);
    List<Path> kept = new ArrayList<>();
    List<Path> unbuilt = new ArrayList<>();
    boolean partial = false;
    for (Path file : found.files()) {
      if (named.contains(file) || !(project.excludes(file) || project.neverCompiles(file))) {
        kept.add(file);
      } else if (project.excludes(file)) {
        partial |= !Inputs.isHeader(file) && !project.neverCompiles(file);
      } else {
        unbuilt.add(file);
      }
    }
    if (!unbuilt.isEmpty()) {
      String others = unbuilt.size() > 1 ? " and " + (unbuilt.size() - 1) + " more" : "";
      terminal.say(
          "heddle: note: passed over what the database doesn't list: " + unbuilt.get(0) + others);
    }
    if (kept.isEmpty()) {
      throw new UsageException(
          unbuilt.isEmpty() ? allExcluded(project) : "the database lists none of the inputs");
    }
    return new Selection(new Inputs(kept, found.root(), found.single()), partial);
  }

  private static String allExcluded(Project project) {
    return project.settingsFile().orElseThrow() + " excludes every input";
  }

  /** The options, without a promise that these files can't keep. */
  Options narrow(Options options, Terminal terminal) {
    if (!partial || !options.wholeProgram()) {
      return options;
    }
    terminal.say("heddle: note: --whole-program is off, as an excluded source may call the others");
    return options.toBuilder().wholeProgram(false).build();
  }
}
