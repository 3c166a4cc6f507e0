package heddle.driver;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.Options;
import heddle.calls.Linker;
import heddle.clang.CompileException;
import heddle.clang.FrontEnd;
import heddle.edit.Stripped;
import heddle.ir.Unit;
import heddle.syntax.SourceText;
import heddle.z3.Z3Solver;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/**
 * Files that are annotated together, and so may call each other. All are loaded, on any threads,
 * before the first is annotated.
 */
public final class Run {
  static {
    Z3Solver.preload();
  }

  private record Loaded(SourceText input, Stripped stripped, Unit unit) {}

  private final Options options;
  private final Backend backend;
  private final Map<Path, Loaded> files = new ConcurrentSkipListMap<>();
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

  /** Compiles a file. The result is the file as it stands, or why it can't be annotated. */
  public FileResult load(Path path, byte[] input) {
    SourceText text = new SourceText(input);
    try {
      Stripped stripped = Stripped.of(text);
      files.put(path, new Loaded(text, stripped, read(path, text, stripped)));
      return FileResult.stripped(path, input, input);
    } catch (Stripped.EditedException | CompileException e) {
      allLoaded = false;
      return badInput(path, input, e);
    }
  }

  /** Annotates a file that was loaded. */
  public FileResult annotate(Path path) {
    Loaded file = requireNonNull(files.get(path));
    return new Driver(path, options, backend, linker.get().link(file.unit()))
        .annotate(file.input(), file.stripped());
  }

  /** A file that didn't compile may hold callers too, so the others aren't the whole program. */
  private Linker linkAll() {
    return new Linker(
        files.values().stream().map(Loaded::unit).toList(), options.wholeProgram() && allLoaded);
  }

  private Unit read(Path path, SourceText input, Stripped stripped) throws CompileException {
    List<String> flags = backend.analysisFlags(options);
    try {
      return FrontEnd.read(path, stripped.source().bytes(), flags);
    } catch (CompileException e) {
      if (!stripped.removed().isEmpty()) {
        // This throws the same errors, at the lines that the user sees.
        FrontEnd.read(path, input.bytes(), flags);
      }
      throw e;
    }
  }

  private static FileResult badInput(Path path, byte[] input, Exception cause) {
    return FileResult.failed(path, input, Failure.badInput(String.valueOf(cause.getMessage())));
  }
}
