package heddle.clang;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.Uninterruptibles;
import heddle.clang.PrivateCopy.Edit;
import heddle.ir.Unit;
import heddle.llvm.Bitcode;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/**
 * Reads C and C++ files. Any number of threads may call it at once.
 *
 * <p>Only the flags that change the program's meaning are used.
 */
public final class FrontEnd {
  /** Trees are walked by recursion. Only the part of a stack that is used takes memory. */
  private static final long STACK_BYTES = 256L << 20;

  private FrontEnd() {}

  /** The IR and the syntax of a source file, whose text is compiled in place of that at a path. */
  public static Unit read(Path path, byte[] source, List<String> flags) throws CompileException {
    return read(Translation.of(path, source), flags, Order.CLANG_FIRST);
  }

  /** When libclang, which is part of this process, gets a file. */
  public enum Order {
    /** Only if Clang's process has survived it. */
    CLANG_FIRST,
    /** While Clang works. A file that crashes Clang then takes the JVM down. */
    AT_ONCE
  }

  /** The IR and the syntax of a file. */
  public static Unit read(Translation translation, List<String> flags, Order order)
      throws CompileException {
    try (Compilation compilation = new Compilation(translation, flags)) {
      ClangRun plain = compilation.start(translation.source().bytes());
      if (order == Order.CLANG_FIRST) {
        plain.bitcode();
      }
      FutureTask<Unit> task = new FutureTask<>(() -> read(compilation, plain));
      new Thread(null, task, "heddle-front-end", STACK_BYTES).start();
      return Uninterruptibles.getUninterruptibly(task);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      if (cause instanceof StackOverflowError) {
        throw new CompileException(
            translation.root() + ": error: the code is nested too deeply", true);
      }
      Throwables.throwIfInstanceOf(cause, CompileException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(e);
    }
  }

  /**
   * The errors in a file. Unlike {@link #read}, this obeys {@code -fopenmp} and {@code -fopenacc}.
   */
  public static List<Problem> check(Translation translation, List<String> flags) {
    return check(translation, flags, List.of());
  }

  /** The same, and quicker if other files have started with the same {@code #include} lines. */
  public static List<Problem> check(
      Translation translation, List<String> flags, List<String> leadingHeaders) {
    try (Compilation compilation = new Compilation(translation, flags)) {
      return compilation.check(leadingHeaders);
    } catch (CompileException e) {
      return List.of(new Problem(-1, String.valueOf(e.getMessage())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The flags that matter for a file. Lists that differ only in others give equal results. */
  public static List<String> meaningOf(Path path, List<String> flags) throws CompileException {
    Flags kept = Flags.of(path, flags);
    return ImmutableList.<String>builder()
        .add(kept.cpp() ? "-xc++" : "-xc")
        .addAll(kept.meaning())
        .addAll(kept.dialects())
        .addAll(kept.confinement().map(Confinement::flagFor).stream().toList())
        .build();
  }

  private static Unit read(Compilation compilation, ClangRun run)
      throws CompileException, IOException {
    List<Reading> readings;
    Bitcode plain;
    try {
      readings = readings(compilation, run);
    } finally {
      // If both fail, the user gets Clang's errors.
      plain = run.bitcode();
    }
    SourceText source = compilation.translation().source();
    boolean header = compilation.translation().header();
    CompileException failure = new CompileException("no way to read the file");
    for (Reading reading : readings) {
      PrivateCopy copy = new PrivateCopy(source, reading.edits());
      Bitcode bitcode;
      try {
        bitcode = reading.edits().isEmpty() ? plain : compilation.compile(copy.bytes());
      } catch (CompileException e) {
        failure = e;
        continue;
      }
      Bitcode.Program program =
          bitcode.read(
              new SourceOrigins(compilation.mainFile(), copy, reading),
              !compilation.isCpp() && !header);
      Unit unit =
          new Unit(
              source,
              reading.syntax().withFunctionNames(program.names()),
              program.routines(),
              program.globals(),
              reading.symbols());
      // Whatever includes a header may call its static functions.
      return header ? unit : unit.with(program.linkage());
    }
    throw failure;
  }

  /** The ways to read the file, the best first. Each later one asks less of its private copy. */
  private static List<Reading> readings(Compilation compilation, ClangRun plain)
      throws CompileException, IOException {
    try (TranslationUnit unit = parse(compilation, usesOfInstances(compilation, plain))) {
      SyntaxReader reader = new SyntaxReader(unit, compilation);
      List<Edit> needed = reader.renumberings();
      List<Edit> wanted = new ArrayList<>(needed);
      wanted.addAll(reader.keepers(plain.bitcode().definitions()));
      List<Reading> readings = new ArrayList<>();
      if (reader.wantsSymbols()) {
        readings.add(reader.read(wanted, true));
      }
      readings.add(reader.read(wanted, false));
      if (wanted.size() > needed.size()) {
        readings.add(reader.read(needed, false));
      }
      return readings;
    }
  }

  /**
   * libclang shows an instance only where code names it, which an explicit instantiation or the
   * library's code doesn't. So its text ends with a use of each one that Clang emitted.
   */
  private static String usesOfInstances(Compilation compilation, ClangRun plain)
      throws CompileException, IOException {
    SourceText source = compilation.translation().source();
    if (!compilation.isCpp() || !source.text(new Range(0, source.length())).contains("template")) {
      return "";
    }
    List<String> names =
        plain
            .bitcode()
            .instancesFrom(path -> SourceOrigins.isSameFile(path, compilation.mainFile()));
    return IntStream.range(0, names.size())
        .mapToObj(i -> "\n\nstatic auto __heddle_use_" + i + " = &" + names.get(i) + ";")
        .collect(joining());
  }

  private static TranslationUnit parse(Compilation compilation, String appendix)
      throws CompileException {
    TranslationUnit unit =
        new TranslationUnit(
            compilation.input(),
            compilation.mainFile(),
            compilation.texts(),
            appendix,
            compilation.arguments(),
            TranslationUnit.Purpose.SYNTAX);
    Optional<String> error = unit.firstError();
    if (error.isEmpty()) {
      return unit;
    }
    unit.close();
    if (appendix.isEmpty()) {
      throw new CompileException(error.get());
    }
    return parse(compilation, "");
  }
}
