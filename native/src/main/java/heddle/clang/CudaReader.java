package heddle.clang;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import com.google.common.primitives.Bytes;
import heddle.clang.TranslationUnit.Purpose;
import heddle.ir.MacroSymbol;
import heddle.syntax.Closure;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the CUDA target asks of Clang, beside the reading that every target has. */
public final class CudaReader {
  /** Those that the stand-in for CUDA's header starts with and that take long to read. */
  private static final List<String> HEADERS = List.of("<math.h>", "<stdio.h>", "<stdlib.h>");

  private CudaReader() {}

  /**
   * How a file of C does as C++.
   *
   * @param closed whether it is a whole program
   * @param difference why it isn't the same program
   */
  public record AsCpp(boolean closed, Optional<String> difference) {}

  /**
   * The closure of each statement that follows {@code #pragma heddle kernel NAME}, by that name.
   */
  public static ImmutableMap<String, Closure> closuresIn(
      Translation translation, List<String> flags, Collection<MacroSymbol> symbols)
      throws CompileException {
    try (Compilation compilation = new Compilation(translation, flags);
        TranslationUnit unit = compilation.parse(Purpose.SYNTAX, false)) {
      return new Closures(unit, compilation.isCpp(), symbols).byName();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a file of C in both languages. */
  public static AsCpp compare(Translation translation, List<String> flags) throws CompileException {
    try (Compilation c = new Compilation(translation, flags);
        Compilation cpp = new Compilation(translation, asCuda(flags));
        TranslationUnit first = c.parse(Purpose.SYNTAX, false);
        TranslationUnit second = cpp.parse(Purpose.SYNTAX, true)) {
      Meanings own = new Meanings(first);
      return new AsCpp(
          own.isClosed(),
          second.problems().stream()
              .map(problem -> withItsPlace(problem, translation.source()))
              .findFirst()
              .or(() -> own.differenceFrom(new Meanings(second))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String withItsPlace(Problem problem, SourceText source) {
    return problem.offset() < 0
        ? problem.message()
        : source.placed(problem.offset(), problem.message());
  }

  /** The first error that a file has as C++, after declarations like those of CUDA. */
  public static Optional<String> errorIn(Translation translation, List<String> flags) {
    SourceText source = translation.source();
    try {
      byte[] text =
          Bytes.concat(
              Resources.toByteArray(Resources.getResource(CudaReader.class, "cuda.h")),
              source.bytes(new Range(source.start(), source.length())));
      try (Compilation compilation = new Compilation(translation.with(text), asCuda(flags))) {
        return compilation.checkStrictly(HEADERS).stream().map(Problem::message).findFirst();
      }
    } catch (CompileException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The kernels need C++17, which is also what nvcc takes by default. */
  private static List<String> asCuda(List<String> flags) {
    return Stream.of(
            Stream.of("-std=gnu++17"),
            flags.stream()
                .filter(flag -> !flag.startsWith("-std=") || flag.contains("++2"))
                .filter(flag -> !List.of("-ansi", "-fgnu89-inline", "-fopenmp").contains(flag)),
            Stream.of("-xc++"))
        .flatMap(each -> each)
        .toList();
  }
}
