package heddle.driver;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.Options;
import heddle.api.Statistics;
import heddle.api.Target;
import heddle.calls.Linker;
import heddle.clang.CompileException;
import heddle.clang.FrontEnd;
import heddle.clang.Translation;
import heddle.edit.Stripped;
import heddle.edit.TrailingBraces;
import heddle.files.Inputs;
import heddle.files.RealPath;
import heddle.ir.Unit;
import heddle.races.Callers;
import heddle.syntax.SourceText;
import heddle.syntax.Syntax;
import heddle.z3.Z3Solver;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/**
 * Files that are annotated together, and so may call and include each other. Each step is taken for
 * all files, on any threads, before the next: load, compile, annotate.
 *
 * <p>A source is read once for each list of flags that it is compiled with. Everything is compiled
 * against the stripped headers. A header is read once more for each reading that includes it, and
 * by itself if none does. It is never linked, since files that aren't in the run may include it
 * too.
 */
public final class Run {
  private static final String NOT_COMPILED =
      "left as it is: it doesn't compile by itself, and Heddle couldn't read it through a source file";

  private record Loaded(SourceText input, Stripped stripped) {}

  private record Reading(Translation translation, List<String> flags) {}

  private final Task task;
  private final Options options;
  private final Backend backend;
  private final Map<Path, Loaded> files = new ConcurrentSkipListMap<>();
  private final FlagSets flagSets;
  private final Map<Reading, Probing> probings = new ConcurrentHashMap<>();
  private final Map<Path, List<Driver.View>> sources = new ConcurrentSkipListMap<>();

  /** The paths of the headers as they were given, by their real ones. */
  private final Map<Path, Path> headers = new ConcurrentSkipListMap<>();

  private final Supplier<Double> allBytes =
      Suppliers.memoize(() -> files.values().stream().mapToDouble(f -> f.input().length()).sum());
  private final Supplier<Linker> linker = Suppliers.memoize(this::linkAll);

  private final boolean complete;
  private final int threads;
  private final FrontEnd.Order order;

  /** The files that have not compiled, whatever the cause. */
  private final Set<Path> lost = ConcurrentHashMap.newKeySet();

  /**
   * Starts a run that has no file yet.
   *
   * @param complete false if a file that the user named won't be loaded
   * @param hasty whether to save time in a way that lets a file crash the process
   */
  public Run(Task task, Options options, boolean complete, int threads, boolean hasty) {
    this.task = task;
    this.order = hasty ? FrontEnd.Order.AT_ONCE : FrontEnd.Order.CLANG_FIRST;
    this.threads = threads;
    this.complete = complete;
    this.options = options;
    this.backend = Backend.of(options);
    this.flagSets = new FlagSets(options);
  }

  /** Starts to load what the analysis will need, while Clang runs. */
  public static void preload() {
    Z3Solver.preload();
  }

  public static FileResult strip(Path path, byte[] input) {
    try {
      return FileResult.stripped(path, input, Stripped.of(new SourceText(input)).source().bytes());
    } catch (Stripped.EditedException e) {
      return badInput(path, input, e);
    }
  }

  /** Strips a file. The result is the file as it stands, or why it can't be annotated. */
  public FileResult load(Path path, SourceText text) {
    byte[] input = text.bytes();
    lost.add(path);
    try {
      SourceText code = task == Task.ANNOTATE ? text : TrailingBraces.of(text).source();
      // What Heddle wrote is checked like the rest.
      files.put(
          path,
          new Loaded(text, task == Task.CHECK ? new Stripped(code, List.of()) : Stripped.of(code)));
      if (Inputs.isHeader(path)) {
        headers.merge(RealPath.of(path), path, BinaryOperator.minBy(Comparator.naturalOrder()));
      }
      return FileResult.stripped(path, input, input);
    } catch (Stripped.EditedException e) {
      return badInput(path, input, e);
    }
  }

  /** Compiles a file that was loaded, unless it is a header. The result is as for loading. */
  public FileResult compile(Path path) {
    byte[] input = loaded(path).input().bytes();
    try {
      if (!Inputs.isHeader(path)) {
        sources.put(path, read(path));
      }
      lost.remove(path);
      return FileResult.stripped(path, input, input);
    } catch (CompileException e) {
      return badInput(path, input, e);
    }
  }

  /** Annotates a file that was compiled. */
  public FileResult annotate(Path path) {
    if (Inputs.isHeader(path)) {
      return annotateHeader(path);
    }
    IdentityHashMap<Unit, Unit> linked = new IdentityHashMap<>();
    List<Driver.View> views = requireNonNull(sources.get(path));
    List<Driver.View> joined =
        views.stream()
            .map(
                view ->
                    new Driver.View(
                        view.translation(),
                        view.flags(),
                        linked.computeIfAbsent(view.unit(), this::link)))
            .toList();
    return annotate(path, joined)
        .with(
            Exports.of(
                Lists.transform(views, Driver.View::unit),
                Lists.transform(joined, Driver.View::unit)));
  }

  /** A file that is a program by itself is checked as the whole of one. */
  private Unit link(Unit unit) {
    return (task == Task.CHECK && Callers.isClosed(unit)
            ? new Linker(List.of(unit), true)
            : linker.get())
        .link(unit);
  }

  private FileResult annotate(Path path, List<Driver.View> views) {
    Loaded file = loaded(path);
    HintMistakes mistakes = new HintMistakes(views);
    List<String> errors = mistakes.errors(file.input(), file.stripped());
    if (!errors.isEmpty()) {
      return FileResult.failed(
          path, file.input().bytes(), Failure.badInput(String.join("\n", errors)));
    }
    List<String> remarks = new ArrayList<>();
    if (views.get(0).translation().root().equals(path)) {
      flagSets
          .lenderTo(path)
          .map(RealPath::shortened)
          .ifPresent(
              lender ->
                  remarks.add("the database doesn't list it, so it got the flags of " + lender));
      remarks.addAll(mistakes.notes());
    }
    if (task == Task.CHECK) {
      return new Checking(path, options, file.input(), Lists.transform(views, this::toCheck))
          .check(remarks);
    }
    if (task == Task.TRANSLATE && options.target() == Target.CODELET) {
      return new CodeletStage(
              path, options, views.get(0), file.input(), file.stripped(), threadsFor(file))
          .translate(remarks);
    }
    if (task == Task.TRANSLATE) {
      return new Translating(path, options, views, file.input(), file.stripped())
          .translate(remarks, threadsFor(file));
    }
    return new Driver(path, options, backend, views)
        .annotate(file.input(), file.stripped(), remarks, threadsFor(file), regions -> List.of());
  }

  /** A file that is most of the run gets most of the threads, for its functions. */
  private int threadsFor(Loaded file) {
    return (int) Math.max(1, Math.round(threads * (file.input().length() / allBytes.get())));
  }

  private FileResult annotateHeader(Path path) {
    Loaded file = loaded(path);
    Path real = RealPath.of(path);
    List<Driver.View> views = new ArrayList<>();
    try {
      for (Driver.View includer : viewsWith(new Syntax.Inclusion(real, true))) {
        Translation translation = includer.translation().into(real, file.stripped().source());
        Unit unit = read(translation, includer.flags());
        views.add(new Driver.View(translation, includer.flags(), unit));
      }
      if (views.isEmpty() && viewsWith(new Syntax.Inclusion(real, false)).isEmpty()) {
        views.addAll(read(path));
      }
    } catch (CompileException e) {
      // Many headers don't compile by themselves, which is no fault of a project that has sources.
      return files.keySet().stream().allMatch(Inputs::isHeader)
          ? badInput(path, file.input().bytes(), e)
          : unannotated(path, file.input(), List.of(NOT_COMPILED));
    }
    return views.isEmpty()
        ? unannotated(path, file.stripped().source(), List.of())
        : annotate(path, views);
  }

  private FileResult unannotated(Path path, SourceText output, List<String> notes) {
    return FileResult.annotated(
        path, loaded(path).input().bytes(), output.bytes(), notes, List.of(), Statistics.NONE);
  }

  private List<Driver.View> viewsWith(Syntax.Inclusion inclusion) {
    return sources.values().stream()
        .flatMap(List::stream)
        .filter(view -> view.unit().syntax().inclusions().contains(inclusion))
        .toList();
  }

  /** A file that didn't compile may hold callers too, so the others aren't the whole program. */
  private Linker linkAll() {
    List<Unit> units =
        sources.values().stream()
            .flatMap(List::stream)
            .map(Driver.View::unit)
            .filter(Sets.newIdentityHashSet()::add)
            .toList();
    return new Linker(units, options.wholeProgram() && complete && lost.isEmpty());
  }

  /**
   * Flags that make no difference to a file share one unit, so its functions have one definition.
   */
  private List<Driver.View> read(Path path) throws CompileException {
    List<Driver.View> views = new ArrayList<>();
    for (List<String> flags : flagSets.of(path)) {
      Unit fresh = read(path, flags);
      Unit unit =
          views.stream().map(Driver.View::unit).filter(fresh::equals).findFirst().orElse(fresh);
      views.add(new Driver.View(translation(path, true), flags, unit));
    }
    return views;
  }

  private Unit read(Path path, List<String> flags) throws CompileException {
    try {
      return read(translation(path, true), flags);
    } catch (CompileException e) {
      if (files.values().stream().anyMatch(file -> !file.stripped().removed().isEmpty())) {
        // This throws the same errors, at the lines that the user sees.
        read(translation(path, false), flags);
      }
      throw e;
    }
  }

  /** What is checked is a copy with probes, and so that is what links. */
  private Unit read(Translation translation, List<String> flags) throws CompileException {
    if (task != Task.CHECK) {
      return FrontEnd.read(translation, backend.analysisFlags(flags), order);
    }
    Probing probing = Probing.of(translation, flags, order);
    probings.put(new Reading(translation, flags), probing);
    return probing.unit();
  }

  private Checking.Linked toCheck(Driver.View view) {
    return new Checking.Linked(
        requireNonNull(probings.get(new Reading(view.translation(), view.flags()))), view.unit());
  }

  private Translation translation(Path root, boolean stripped) {
    ImmutableMap.Builder<Path, SourceText> texts = ImmutableMap.builder();
    Path self = RealPath.of(root);
    headers.forEach(
        (real, given) -> {
          SourceText header = loaded(given).stripped().source();
          if (stripped
              && !Arrays.equals(header.bytes(), loaded(given).input().bytes())
              && !real.equals(self)) {
            texts.put(real, header);
          }
        });
    texts.put(root, stripped ? loaded(root).stripped().source() : loaded(root).input());
    return new Translation(
        root,
        root,
        Inputs.isHeader(root),
        texts.buildOrThrow(),
        ImmutableSet.copyOf(headers.keySet()));
  }

  private Loaded loaded(Path path) {
    return requireNonNull(files.get(path));
  }

  private static FileResult badInput(Path path, byte[] input, Exception cause) {
    String message = String.valueOf(cause.getMessage());
    boolean limit = cause instanceof CompileException e && e.isPastALimit();
    return FileResult.failed(
        path, input, limit ? Failure.limit(message) : Failure.badInput(message));
  }
}
