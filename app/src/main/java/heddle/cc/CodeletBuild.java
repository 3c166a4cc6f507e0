package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import heddle.api.CompileCommand;
import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.ProjectException;
import heddle.api.Target;
import heddle.emit.codelet.RuntimeFiles;
import heddle.project.Settings;
import heddle.report.Spelling;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One call of a compiler under {@code --target codelet}. An object carries its own plug-ins, so a
 * link needs only the run time. A source that can't be translated is compiled as it is.
 */
final class CodeletBuild {
  private static final String IMAGE =
      """
      __asm__(".pushsection .rodata\\nheddle_start_%1$d:\\n.incbin \\"%2$s\\"\\nheddle_end_%1$d:\\n.popsection");
      extern __attribute__((visibility("hidden"))) const char heddle_start_%1$d[], heddle_end_%1$d[];
      static heddle_image heddle_image_%1$d = {"%3$s", heddle_start_%1$d, heddle_end_%1$d, 0};
      __attribute__((constructor)) static void heddle_embed_%1$d(void) { heddle_embed(&heddle_image_%1$d); }
      """;

  private final Configuration configuration;
  private final Call call;
  private final Compiler compiler;
  private final Path caches;
  private final PrintStream err;

  CodeletBuild(Configuration configuration, Call call, Path caches, PrintStream err) {
    this.configuration = configuration;
    this.call = call;
    this.compiler = call.compiler();
    this.caches = caches;
    this.err = err;
  }

  int run() throws ProjectException, IOException {
    Path scratch = Files.createTempDirectory("heddle");
    try {
      List<String> objects = new ArrayList<>();
      int status = 0;
      for (Call.Argument source : call.all(Call.Role.SOURCE)) {
        Path own = Files.createDirectory(scratch.resolve(String.valueOf(objects.size())));
        objects.add(own + ".o");
        List<String> stage =
            call.links()
                ? List.of("-c", "-o", own + ".o")
                : call.wordsOf(Call.Role.STAGE, Call.Role.OUTPUT);
        status = Math.max(status, compile(source, own, stage));
      }
      if (status != 0 || !call.links()) {
        return status;
      }
      List<String> arguments = call.linking(objects);
      arguments.addAll(List.of(library().toString(), "-pthread", "-ldl"));
      return compiler.run(arguments);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private int compile(Call.Argument source, Path scratch, List<String> stage)
      throws ProjectException, IOException {
    List<String> dependencies =
        DependencyFile.of(call, source).map(DependencyFile::flags).orElse(List.of());
    Optional<Path> copy = Optional.empty();
    try {
      copy = translate(source, scratch, dependencies);
    } catch (Refusal e) {
      say("heddle: warning: " + source.first() + " is compiled as it is: " + e.reason());
    }
    List<String> arguments = new ArrayList<>();
    if (copy.isPresent()) {
      String beside = source.first().substring(0, source.first().lastIndexOf('/') + 1);
      arguments.addAll(List.of("-iquote", beside.isEmpty() ? "." : beside));
    }
    arguments.addAll(call.flags());
    // The images' labels and files are the assembler's, and must stay in this object.
    arguments.addAll(copy.isPresent() ? List.of("-fno-lto") : dependencies);
    arguments.addAll(stage);
    arguments.addAll(source.as(copy.map(Path::toString).orElse(source.first())));
    return compiler.run(arguments);
  }

  private Optional<Path> translate(Call.Argument source, Path scratch, List<String> dependencies)
      throws ProjectException, IOException, Refusal {
    if (!source.isAnnotatable(compiler.directory())
        || !Ascii.toLowerCase(
                Files.readString(compiler.directory().resolve(source.first()), ISO_8859_1))
            .contains("hmpp")) {
      return Optional.empty();
    }
    Probe probe = Probe.of(call, source, dependencies);
    Settings settings = configuration.settingsFor(probe.path());
    if (settings.exclusions().cover(probe.path())) {
      return Optional.empty();
    }
    Path path = compiler.directory().resolve(source.first());
    Options options =
        configuration.optionsOf(settings).toBuilder()
            .target(Target.CODELET)
            .commands(
                Map.of(
                    path, List.of(new CompileCommand(probe.directory(), Likeness.flagsOf(probe)))))
            .build();
    FileResult result = Heddle.translate(path, options);
    if (result.failure().isPresent()) {
      throw new Refusal(String.join("; ", result.failure().get().message().lines().toList()));
    }
    result.notes().stream()
        .filter(note -> configuration.request().verbose() || note.contains(": warning: "))
        .forEach(note -> say("heddle: " + source.first() + ": " + note));
    if (result.companions().isEmpty()) {
      return Optional.empty();
    }
    Path plugins = Files.createDirectory(scratch.resolve(RuntimeFiles.DIRECTORY));
    for (Map.Entry<String, byte[]> file : result.companions().entrySet()) {
      Files.write(scratch.resolve(file.getKey()), file.getValue());
    }
    Path copy = Files.write(scratch.resolve(source.baseName()), result.output());
    if (!call.wordsOf(Call.Role.STAGE).contains("-S")) {
      Files.writeString(copy, imagesOf(source, plugins), StandardOpenOption.APPEND);
    }
    return Optional.of(copy);
  }

  /** Builds the plug-ins, and gives the C that embeds those that built. */
  private String imagesOf(Call.Argument source, Path plugins) throws IOException {
    Compiler.Outcome outcome = make(plugins, "-k", "plugins");
    if (!outcome.succeeded()) {
      say(
          "heddle: warning: a plug-in of "
              + source.first()
              + " doesn't build: "
              + firstErrorOf(outcome));
    }
    List<Path> built;
    try (Stream<Path> files = Files.list(plugins)) {
      built = files.filter(file -> file.toString().endsWith(".so")).sorted().toList();
    }
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < built.size(); at++) {
      text.append(IMAGE.formatted(at, forAssembler(built.get(at)), built.get(at).getFileName()));
      if (configuration.request().verbose()) {
        say("heddle: " + source.first() + ": embeds " + built.get(at).getFileName());
      }
    }
    return text.toString();
  }

  /** For a string of the assembler's, inside one of C. */
  private static String forAssembler(Path file) {
    StringBuilder text = new StringBuilder();
    for (byte each : file.toAbsolutePath().toString().getBytes(UTF_8)) {
      text.append("\\\\%03o".formatted(each & 0xff));
    }
    return text.toString();
  }

  /** For one word of the shell's, inside a variable of Make. */
  private static String forRecipe(String word) {
    return "'" + word.replace("'", "'\\''").replace("$", "$$") + "'";
  }

  /** The flags of a build that runs Heddle are for its own targets. */
  private Compiler.Outcome make(Path directory, String... goals) {
    List<String> words =
        compiler.words().stream()
            .map(
                word ->
                    word.contains("/")
                        ? compiler.directory().resolve(word).toAbsolutePath().toString()
                        : word)
            .map(CodeletBuild::forRecipe)
            .toList();
    List<String> arguments =
        new ArrayList<>(List.of("-s", "CC=" + String.join(" ", words), "CFLAGS=-O3"));
    arguments.addAll(List.of(goals));
    return new Compiler(List.of("env", "-u", "MAKEFLAGS", "-u", "MFLAGS", "make"), directory)
        .attempt(arguments);
  }

  private static String firstErrorOf(Compiler.Outcome outcome) {
    return outcome
        .text()
        .lines()
        .filter(line -> line.contains("error"))
        .findFirst()
        .orElse(outcome.text().strip());
  }

  /** The run time, built once for each compiler. */
  private Path library() throws IOException {
    Key key = new Key().add(compiler.words()).add(compiler.ask(List.of("--version")).text());
    RuntimeFiles.ALL.forEach(name -> key.add(RuntimeFiles.read(name)));
    Cache cache = new Cache(caches.resolve(Cache.DIRECTORY), Cache.BYTES);
    String name = key.finish();
    Optional<Path> known = cache.find(name);
    return (known.isPresent() ? known.get() : cache.store(name, this::buildLibrary))
        .resolve("libheddle.a");
  }

  private void buildLibrary(Path directory) throws IOException {
    for (String name : RuntimeFiles.ALL) {
      Files.write(directory.resolve(name), RuntimeFiles.read(name));
    }
    Compiler.Outcome outcome = make(directory, "libheddle.a");
    if (!outcome.succeeded()) {
      throw new IOException(firstErrorOf(outcome));
    }
  }

  private void say(String line) {
    err.writeBytes((Spelling.printable(line) + "\n").getBytes(UTF_8));
  }
}
