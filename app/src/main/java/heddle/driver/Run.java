package heddle.driver;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.Options;
import heddle.api.Statistics;
import heddle.calls.Linker;
import heddle.clang.CompileException;
import heddle.clang.FrontEnd;
import heddle.clang.Translation;
import heddle.edit.Stripped;
import heddle.files.Inputs;
import heddle.ir.Unit;
import heddle.syntax.SourceText;
import heddle.syntax.Syntax;
import heddle.z3.Z3Solver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/**
 * Files that are annotated together, and so may call and include each other. Each step is taken for
 * all files, on any threads, before the next: load, compile, annotate.
 *
 * <p>Everything is compiled against the stripped headers. A header is read once more for each
 * source file that includes it, and by itself if none does. It is never linked, since files that
 * aren't in the run may include it too.
 */
public final class Run {
  static {
    Z3Solver.preload();
  }

  private static final String NOT_COMPILED =
      "left as it is: it doesn't compile by itself, and Heddle couldn't read it through a source file";

  private record Loaded(SourceText input, Stripped stripped) {}

  private final Options options;
  private final Backend backend;
  private final Map<Path, Loaded> files = new ConcurrentSkipListMap<>();
  private final Map<Path, Unit> units = new ConcurrentSkipListMap<>();

  /** The paths of the headers as they were given, by their real ones. */
  private final Map<Path, Path> headers = new ConcurrentSkipListMap<>();

  private final Supplier<Linker> linker = Suppliers.memoize(this::linkAll);

  private volatile boolean allLoaded = true;

  public Run(Options options) {
    this.options = options;
    this.backend = Backend.of(options);
  }

  public static FileResult strip(Path path, byte[] input) {
    try {
      return FileResult.stripped(path, input, Stripped.of(new SourceText(input)).source().bytes());
    } catch (Stripped.EditedException e) {
      return badInput(path, input, e);
    }
  }

  /** Strips a file. The result is the file as it stands, or why it can't be annotated. */
  public FileResult load(Path path, byte[] input) {
    SourceText text = new SourceText(input);
    try {
      files.put(path, new Loaded(text, Stripped.of(text)));
      if (Inputs.isHeader(path)) {
        headers.merge(realPath(path), path, BinaryOperator.minBy(Comparator.naturalOrder()));
      }
      return FileResult.stripped(path, input, input);
    } catch (Stripped.EditedException e) {
      allLoaded = false;
      return badInput(path, input, e);
    }
  }

  /** Compiles a file that was loaded, unless it is a header. The result is as for loading. */
  public FileResult compile(Path path) {
    byte[] input = loaded(path).input().bytes();
    try {
      if (!Inputs.isHeader(path)) {
        units.put(path, read(path));
      }
      return FileResult.stripped(path, input, input);
    } catch (CompileException e) {
      allLoaded = false;
      return badInput(path, input, e);
    }
  }

  /** Annotates a file that was compiled. */
  public FileResult annotate(Path path) {
    if (Inputs.isHeader(path)) {
      return annotateHeader(path);
    }
    Unit unit = linker.get().link(requireNonNull(units.get(path)));
    return annotate(path, List.of(new Driver.View(translation(path, true), unit)));
  }

  private FileResult annotate(Path path, List<Driver.View> views) {
    Loaded file = loaded(path);
    return new Driver(path, options, backend, views).annotate(file.input(), file.stripped());
  }

  private FileResult annotateHeader(Path path) {
    Loaded file = loaded(path);
    Path real = realPath(path);
    List<Driver.View> views = new ArrayList<>();
    try {
      for (Path includer : filesWith(new Syntax.Inclusion(real, true))) {
        Translation translation = translation(includer, true).into(real, file.stripped().source());
        views.add(
            new Driver.View(
                translation, FrontEnd.read(translation, backend.analysisFlags(options))));
      }
      if (views.isEmpty() && filesWith(new Syntax.Inclusion(real, false)).isEmpty()) {
        views.add(new Driver.View(translation(path, true), read(path)));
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

  private List<Path> filesWith(Syntax.Inclusion inclusion) {
    return units.entrySet().stream()
        .filter(each -> each.getValue().syntax().inclusions().contains(inclusion))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A file that didn't compile may hold callers too, so the others aren't the whole program. */
  private Linker linkAll() {
    return new Linker(List.copyOf(units.values()), options.wholeProgram() && allLoaded);
  }

  private Unit read(Path path) throws CompileException {
    List<String> flags = backend.analysisFlags(options);
    try {
      return FrontEnd.read(translation(path, true), flags);
    } catch (CompileException e) {
      if (files.values().stream().anyMatch(file -> !file.stripped().removed().isEmpty())) {
        // This throws the same errors, at the lines that the user sees.
        FrontEnd.read(translation(path, false), flags);
      }
      throw e;
    }
  }

  private Translation translation(Path root, boolean stripped) {
    ImmutableMap.Builder<Path, SourceText> texts = ImmutableMap.builder();
    Path self = realPath(root);
    headers.forEach(
        (real, given) -> {
          Stripped header = loaded(given).stripped();
          if (stripped && !header.removed().isEmpty() && !real.equals(self)) {
            texts.put(real, header.source());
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

  /** Text that is given in memory may have no file. */
  private static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }

  private static FileResult badInput(Path path, byte[] input, Exception cause) {
    return FileResult.failed(path, input, Failure.badInput(String.valueOf(cause.getMessage())));
  }
}
