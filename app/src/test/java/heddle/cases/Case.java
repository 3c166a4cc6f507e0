package heddle.cases;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import heddle.files.Inputs;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A program that prints checksums. It is annotated once a mode, and its original runs once. */
final class Case {
  private static final List<Path> FOLDERS =
      List.of(Path.of("src/test/resources/cases"), Path.of("../examples"));

  private final Program program;
  private final Supplier<String> reference;
  private final Map<Mode, Supplier<Annotated>> annotated;

  private Case(Program program) {
    this.program = program;
    reference = Suppliers.memoize(() -> Build.REFERENCE.run(program).out());
    annotated =
        Maps.toMap(List.of(Mode.values()), mode -> Suppliers.memoize(() -> program.annotate(mode)));
  }

  static List<Case> all() {
    Inputs inputs =
        Inputs.find(
            FOLDERS,
            (path, cause) -> {
              throw new AssertionError(path + ": " + cause);
            });
    return inputs.files().stream()
        .filter(path -> !Inputs.isHeader(path))
        .map(Program::read)
        // These are large unless they get arguments, and have a test of their own.
        .filter(program -> !program.text().contains("#pragma api"))
        .filter(program -> !program.path().getParent().getParent().endsWith("examples"))
        .map(Case::new)
        .toList();
  }

  Program program() {
    return program;
  }

  /** What the original prints. */
  String reference() {
    return reference.get();
  }

  Annotated annotated(Mode mode) {
    return annotated.get(mode).get();
  }

  /** The lines that are marked {@code expect: parallel}, or {@code serial}. */
  List<Integer> linesExpecting(String expectation) {
    List<String> lines = program.text().lines().toList();
    return IntStream.rangeClosed(1, lines.size())
        .filter(line -> lines.get(line - 1).contains("/* expect: " + expectation + " */"))
        .boxed()
        .toList();
  }

  String folder() {
    return program.path().getParent().getFileName().toString();
  }

  @Override
  public String toString() {
    return folder() + "/" + program.path().getFileName();
  }
}
