package heddle.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.api.Statistics;
import heddle.api.Target;
import heddle.calls.Linker;
import heddle.clang.CompileException;
import heddle.clang.FrontEnd;
import heddle.clang.Problem;
import heddle.clang.Translation;
import heddle.codelets.Codelet;
import heddle.codelets.Offloads;
import heddle.directives.Constructs.Mistake;
import heddle.edit.Stripped;
import heddle.emit.codelet.HostProgram;
import heddle.emit.codelet.Plugin;
import heddle.emit.codelet.RuntimeFiles;
import heddle.ir.Unit;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Translates one compiled file for the target {@code codelet}. Each plug-in is a small file of its
 * own, which goes through the {@link Driver} once for each back end.
 */
final class CodeletStage {
  /** The flags with which a plug-in must be built, if the program is. */
  private static final Pattern MEANING =
      Pattern.compile(
          "-std=\\w+|-f(no-strict-aliasing|wrapv|no-strict-overflow|(no-)?(un)?signed-char|short-enums)");

  private final Path path;
  private final Options options;
  private final Driver.View view;
  private final SourceText input;
  private final Stripped stripped;
  private final int threads;
  private final List<String> notes = new ArrayList<>();
  private final Map<String, byte[]> files = new TreeMap<>();
  private final Map<Integer, LoopResult> loops = new TreeMap<>();

  CodeletStage(
      Path path,
      Options options,
      Driver.View view,
      SourceText input,
      Stripped stripped,
      int threads) {
    this.path = path;
    this.options = options;
    this.view = view;
    this.input = input;
    this.stripped = stripped;
    this.threads = threads;
  }

  FileResult translate(List<String> remarks) {
    notes.addAll(remarks);
    Unit unit = view.unit();
    if (!HmppReading.isNeeded(unit.syntax())) {
      return resultOf(input.bytes(), 0);
    }
    if (unit.syntax().header()) {
      notes.add("left as it is: the directives of codelets must be in a source file");
      return resultOf(input.bytes(), 0);
    }
    HmppReading reading = HmppReading.of(view.translation(), view.flags(), unit);
    String errors = reading.errors(this::describe);
    if (!errors.isEmpty()) {
      return FileResult.failed(path, input.bytes(), Failure.badInput(errors));
    }
    Offloads offloads = reading.offloads();
    offloads.remarks().forEach(each -> note(each.directive().start(), "warning: " + each.text()));
    if (offloads.codelets().isEmpty()) {
      return resultOf(input.bytes(), 0);
    }
    String stem =
        MoreFiles.getNameWithoutExtension(path).replaceAll("[^\\w-]", "_").replaceFirst("^-", "_");
    List<String> flags = flags().stream().filter(MEANING.asMatchPredicate()).toList();
    List<Plugin> plugins = new ArrayList<>();
    for (Codelet codelet : offloads.codelets()) {
      for (int at = 0; at < codelet.variants().size(); at++) {
        plugins.add(new Plugin(stem, codelet, at, reading.text(), unit.source(), flags));
      }
    }
    String name = SourceText.encode(path.toString());
    String program = HostProgram.of(name, unit, reading.text(), offloads, plugins);
    String whole = RuntimeFiles.withHeaders(program);
    List<Problem> problems =
        FrontEnd.check(view.translation().with(whole.getBytes(ISO_8859_1)), view.flags());
    if (!problems.isEmpty()) {
      Problem first = problems.get(0);
      String message =
          "line "
              + lineOf(whole, first.offset())
              + ": a directive doesn't compile: "
              + first.message();
      return FileResult.failed(path, input.bytes(), Failure.badInput(message));
    }
    plugins.stream()
        .filter(each -> each.codelet().function().definition().isPresent())
        .forEach(this::generate);
    RuntimeFiles.ALL.forEach(
        file -> files.put(RuntimeFiles.DIRECTORY + file, RuntimeFiles.read(file)));
    return resultOf(program.getBytes(ISO_8859_1), offloads.directives().size());
  }

  private FileResult resultOf(byte[] output, int directives) {
    return FileResult.annotated(
            path,
            input.bytes(),
            output,
            notes,
            List.copyOf(loops.values()),
            new Statistics(0, 0, directives, 0))
        .withCompanions(files);
  }

  private String describe(Mistake mistake) {
    return input.placed(stripped.inputOffset(mistake.offset()), mistake.message());
  }

  private void note(int offset, String text) {
    notes.add("line " + input.line(stripped.inputOffset(offset)) + ": " + text);
  }

  /** The line of an offset, as {@code #line} has numbered it. */
  private static int lineOf(String text, int offset) {
    int line = 0;
    for (String each : Splitter.on('\n').split(text.substring(0, Math.max(0, offset)))) {
      line =
          each.matches("#line \\d{1,9}( .*)?")
              ? Integer.parseInt(each.split(" ", 3)[1]) - 1
              : line + 1;
    }
    return line;
  }

  /** A plug-in has no use for the user's macros and headers. */
  private List<String> flags() {
    try {
      return FrontEnd.meaningOf(path, view.flags()).stream()
          .filter(flag -> flag.matches("(-std=|-f|-m|--confine).*") && !flag.startsWith("-fopen"))
          .toList();
    } catch (CompileException e) {
      throw new IllegalStateException(e);
    }
  }

  private Translation translationOf(Plugin plugin, String text) {
    return Translation.of(path.resolveSibling(plugin.name() + ".c"), text.getBytes(ISO_8859_1));
  }

  private Optional<String> errorIn(Plugin plugin, String text) {
    return FrontEnd.check(translationOf(plugin, RuntimeFiles.withHeaders(text)), flags()).stream()
        .map(problem -> "it doesn't compile apart from the file (" + problem.message() + ")")
        .findFirst();
  }

  private void lacks(Plugin plugin, String what, String why) {
    note(
        plugin.variant().directive().start(),
        "`" + plugin.codelet().directive().label() + "` gets no " + what + ": " + why);
  }

  private void generate(Plugin plugin) {
    boolean specialized =
        plugin.canSpecialize() && errorIn(plugin, plugin.function(true)).isEmpty();
    String function = plugin.function(specialized);
    Optional<String> obstacle =
        plugin.obstacle().or(() -> errorIn(plugin, plugin.forThreads(function)));
    if (obstacle.isPresent()) {
      lacks(plugin, "plug-in", obstacle.get());
      return;
    }
    FileResult onHost =
        annotate(plugin, function, options.toBuilder().target(Target.OPENMP).twoVersions(true));
    add(plugin.name() + ".openmp.c", plugin.forThreads(new String(onHost.output(), ISO_8859_1)));
    record(plugin, onHost);
    if (plugin.variant().backends().contains("cuda")
        || plugin.variant().backends().contains("mpi")) {
      // The user has said that the codelet is worth a device.
      Options.Builder cuda =
          options.toBuilder().target(Target.CUDA).keepsName(true).restructure(false);
      addCuda(plugin, annotate(plugin, function, cuda.minWork(options.minWork().orElse(0))));
    }
  }

  private void addCuda(Plugin plugin, FileResult result) {
    if (result.kernels().isEmpty()) {
      String why =
          result.loops().stream()
              .flatMap(loop -> loop.reason().stream())
              .findFirst()
              .map(reason -> "no loop becomes a kernel (" + reason.message() + ")")
              .orElse("it has no loop");
      lacks(plugin, "CUDA plug-in", why);
      return;
    }
    String half = plugin.forCuda(new String(result.output(), ISO_8859_1));
    Optional<String> error = errorIn(plugin, half);
    if (error.isPresent()) {
      lacks(plugin, "CUDA plug-in", error.get());
      return;
    }
    add(plugin.name() + ".cuda.c", half);
    add(
        plugin.name() + ".kernels.cu",
        Plugin.withLoans(new String(result.kernels().get(), ISO_8859_1)));
    record(plugin, result);
  }

  private void add(String name, String text) {
    files.put(RuntimeFiles.DIRECTORY + name, text.getBytes(ISO_8859_1));
  }

  private FileResult annotate(Plugin plugin, String function, Options.Builder builder) {
    Options own = builder.functions(List.of()).wholeProgram(false).build();
    Backend backend = Backend.of(own);
    Translation translation = translationOf(plugin, function);
    try {
      Unit unit =
          FrontEnd.read(translation, backend.analysisFlags(flags()), FrontEnd.Order.CLANG_FIRST);
      Driver.View whole =
          new Driver.View(translation, flags(), new Linker(List.of(unit), false).link(unit));
      return new Driver(translation.root(), own, backend, List.of(whole))
          .annotate(
              unit.source(),
              new Stripped(unit.source(), List.of()),
              List.of(),
              threads,
              regions -> List.of());
    } catch (CompileException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Gives the codelet's own loops their results in a plug-in. One that got a directive keeps its.
   */
  private void record(Plugin plugin, FileResult result) {
    String function = plugin.codelet().function().name();
    Streams.forEachPair(
        view.unit().syntax().functions().stream()
            .filter(each -> each.name().equals(function))
            .flatMap(each -> each.loops().stream())
            .flatMap(SourceLoop::andDescendants),
        result.loops().stream().filter(loop -> loop.function().equals(function)),
        (loop, found) -> {
          int offset = stripped.inputOffset(loop.range().start());
          loops.merge(
              offset,
              at(offset, found),
              (old, fresh) -> fresh.action() == LoopResult.Action.LEFT ? old : fresh);
        });
  }

  private LoopResult at(int offset, LoopResult loop) {
    return new LoopResult(
        input.line(offset),
        input.column(offset),
        loop.function(),
        loop.verdict(),
        loop.action(),
        loop.reason(),
        List.of(),
        loop.notes(),
        loop.conditions(),
        loop.clauses(),
        loop.bounds(),
        loop.accessesSeen(),
        loop.accessesBounded(),
        loop.internalFault(),
        loop.assumed(),
        loop.transfers(),
        loop.restructured());
  }
}
