package heddle.verify;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.api.FileResult;
import heddle.api.Options;
import heddle.api.Verification.Problem;
import heddle.api.VerifyOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Builds versions of the user's program, each in a copy of its directory, and runs them. */
final class Workshop {
  private static final FileTime UNWRITTEN = FileTime.fromMillis(0);

  private final Scratch scratch;
  private final Processes processes;
  private final VerifyOptions how;
  private final Tree tree;
  private final List<Source> sources = new ArrayList<>();
  private final Recipe recipe;
  private final Deque<Path> copies = new ArrayDeque<>();

  /** A version that was built, by its name in messages and its directory. */
  record Program(String name, Path directory) {}

  /** A run that succeeded, and the files that hold its results, by their names in messages. */
  record Results(double seconds, Map<String, Path> streams) {
    void discard() throws IOException {
      for (Path file : streams.values()) {
        Files.delete(file);
      }
    }
  }

  Workshop(Scratch scratch, List<FileResult> files, Options options, VerifyOptions how)
      throws IOException, Halt {
    this.scratch = scratch;
    this.how = how;
    this.processes = new Processes(scratch, how.timeout());
    this.tree = Tree.of(files.stream().map(FileResult::path).toList(), how, scratch);
    for (FileResult file : files) {
      if (file.failure().isPresent()) {
        throw Halt.unverifiable(file.path() + ": " + file.failure().get().message());
      }
      Path place =
          tree.placeOf(file.path())
              .orElseThrow(
                  () -> Halt.unverifiable(file.path() + " is not below the root, " + tree.root()));
      sources.add(Source.of(file, place));
    }
    this.recipe = new Recipe(options, how, sources, tree);
  }

  Scratch scratch() {
    return scratch;
  }

  Processes processes() {
    return processes;
  }

  List<Source> sources() {
    return sources;
  }

  Recipe recipe() {
    return recipe;
  }

  /**
   * Builds some text for each source, with more flags. A failure is a problem of the given kind.
   */
  Program build(String name, Function<Source, byte[]> text, List<String> flags, Problem.Kind kind)
      throws IOException, Halt {
    Path stage = scratch.stage();
    tree.copyTo(stage);
    for (Source source : sources) {
      Path file = stage.resolve(source.place());
      MoreFiles.createParentDirectories(file);
      Files.deleteIfExists(file);
      Files.write(file, text.apply(source));
    }
    Program program = new Program(name, Files.move(stage, scratch.fresh("-copy")));
    copies.add(program.directory());
    Recipe.Step step = recipe.build(flags);
    Exit exit = execute(program, step);
    if (exit.failure().isPresent()) {
      String command = how.build().orElse(String.join(" ", step.words()));
      throw new Halt(
          kind,
          name + " doesn't build: `" + command + "` " + exit.failure().get() + exit.lastWords());
    }
    return program;
  }

  Program buildOriginal() throws IOException, Halt {
    return build(
        "the original", source -> source.original().bytes(), List.of(), Problem.Kind.UNVERIFIABLE);
  }

  /** Deletes the programs built so far, as each is a whole copy of the user's directory. */
  void clear() throws IOException {
    while (!copies.isEmpty()) {
      MoreFiles.deleteRecursively(copies.remove(), RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** Runs a program, whatever comes of it. */
  Exit attempt(Program program, Map<String, String> environment) throws IOException {
    return execute(program, recipe.run(environment));
  }

  /** Runs a program that must succeed. A failure is a problem of the given kind. */
  @CanIgnoreReturnValue
  Exit run(Program program, Map<String, String> environment, Problem.Kind kind)
      throws IOException, Halt {
    Exit exit = attempt(program, environment);
    if (exit.failure().isPresent()) {
      throw new Halt(kind, program.name() + " " + exit.failure().get() + exit.lastWords());
    }
    return exit;
  }

  /** The same, for a program that must also write each file that is compared. */
  Results results(Program program, Problem.Kind kind) throws IOException, Halt {
    for (Path place : how.compared()) {
      Path file = program.directory().resolve(place);
      if (Files.isRegularFile(file)) {
        Files.setLastModifiedTime(file, UNWRITTEN);
      }
    }
    Exit exit = run(program, Map.of(), kind);
    Map<String, Path> streams = new LinkedHashMap<>();
    streams.put("standard output", exit.out());
    streams.put("standard error", exit.err());
    for (Path place : how.compared()) {
      Path file = program.directory().resolve(place);
      // What an earlier run left would compare equal, and show nothing.
      if (!Files.isRegularFile(file) || Files.getLastModifiedTime(file).equals(UNWRITTEN)) {
        throw new Halt(kind, program.name() + " doesn't write " + place);
      }
      streams.put(place.toString(), Files.copy(file, scratch.fresh(".file")));
    }
    return new Results(exit.seconds(), streams);
  }

  private Exit execute(Program program, Recipe.Step step) throws IOException {
    Path stage = Files.move(program.directory(), scratch.stage());
    Exit exit = processes.run(step.words(), stage, step.environment());
    Files.move(stage, program.directory());
    return exit;
  }
}
