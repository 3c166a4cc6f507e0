package heddle.clang;

import heddle.llvm.Origins;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Ties the debug information of a private copy to the syntax. In doubt, it ties nothing. */
record SourceOrigins(String input, PrivateCopy copy, Reading reading) implements Origins {
  @Override
  public boolean isMainFile(String path) {
    return isSameFile(path, input);
  }

  static boolean isSameFile(String path, String input) {
    try {
      return path.equals(input) || Files.isSameFile(Path.of(path), Path.of(input));
    } catch (InvalidPathException | IOException e) {
      // A header's name may be one that this locale can't spell, or one that a #line made up.
      return false;
    }
  }

  @Override
  public int offset(int line, int column) {
    return copy.offset(line, column);
  }

  @Override
  public Optional<SourceFunction> function(String linkerName) {
    return Optional.ofNullable(reading.functions().get(linkerName));
  }

  @Override
  public Optional<SourceFunction> function(String name, Range code) {
    String plain = Functions.withoutTemplateArguments(name);
    List<SourceFunction> around =
        reading.syntax().functions().stream()
            .filter(function -> function.range().contains(code))
            .filter(function -> isNamed(function, plain))
            .toList();
    if (around.isEmpty()) {
      return Optional.empty();
    }
    SourceFunction innermost = around.get(around.size() - 1);
    boolean alone = around.stream().filter(f -> f.range().equals(innermost.range())).count() == 1;
    return alone || innermost.generic() ? Optional.of(innermost) : Optional.empty();
  }

  /** The name of an operator template's instance ends in its arguments, or in the type it gives. */
  private static boolean isNamed(SourceFunction function, String name) {
    return function.name().equals(name)
        || (function.generic()
            && function.name().startsWith("operator")
            && !function.name().equals("operator()")
            && name.startsWith("operator"));
  }

  @Override
  public List<Variable> locals(SourceFunction function, String name, int offset) {
    return function.locals().stream()
        .filter(local -> local.storage() == Variable.Storage.AUTOMATIC && local.name().equals(name))
        .filter(local -> offset < 0 || local.offset() == offset)
        .toList();
  }

  @Override
  public Optional<Variable> global(String linkerName) {
    return Optional.ofNullable(reading.globals().get(linkerName));
  }

  @Override
  public Optional<Variable> staticLocal(String name, int line) {
    Range range = copy.line(line);
    List<Variable> found =
        reading.syntax().functions().stream()
            .filter(function -> function.range().overlaps(range))
            .flatMap(function -> function.locals().stream())
            .filter(local -> local.storage() == Variable.Storage.STATIC_LOCAL)
            .filter(local -> local.name().equals(name) && range.contains(local.offset()))
            .toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  @Override
  public boolean isAsmLabel(String linkerName) {
    return reading.asmLabels().contains(linkerName);
  }

  @Override
  public boolean isThreadPrivate(String linkerName) {
    return reading.dormant().isThreadPrivate(linkerName)
        || global(linkerName)
            .filter(
                each ->
                    reading
                        .dormant()
                        .isThreadPrivate(each.name().substring(each.name().lastIndexOf(':') + 1)))
            .isPresent();
  }

  @Override
  public boolean hasDirective(String path, int firstLine, int lastLine) {
    return reading.dormant().isOnLines(path, firstLine, lastLine);
  }
}
