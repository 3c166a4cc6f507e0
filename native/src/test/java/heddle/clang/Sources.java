package heddle.clang;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static java.nio.charset.StandardCharsets.UTF_8;

import heddle.ir.Instruction;
import heddle.ir.Unit;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import java.nio.file.Path;
import java.util.List;

/** Reads the programs that the tests spell out, and finds things in them by name. */
final class Sources {
  private Sources() {}

  static Unit c(String text, String... flags) {
    return read(Path.of("test.c"), text.getBytes(UTF_8), flags);
  }

  static Unit cpp(String text, String... flags) {
    return read(Path.of("test.cpp"), text.getBytes(UTF_8), flags);
  }

  static Unit read(Path path, byte[] source, String... flags) {
    try {
      return FrontEnd.read(path, source, List.of(flags));
    } catch (CompileException e) {
      throw new AssertionError(e.getMessage(), e);
    }
  }

  static SourceFunction function(Unit unit, String name) {
    return unit.syntax().functions().stream()
        .filter(function -> function.name().equals(name))
        .collect(onlyElement());
  }

  static List<SourceLoop> loops(Unit unit) {
    return unit.syntax().functions().stream()
        .flatMap(function -> function.loops().stream())
        .flatMap(SourceLoop::andDescendants)
        .toList();
  }

  /** The instructions of the routines that come from the functions with this name. */
  static List<Instruction> code(Unit unit, String name) {
    return unit.routines().values().stream()
        .filter(routine -> routine.source().filter(s -> s.name().equals(name)).isPresent())
        .flatMap(routine -> routine.blocks().stream())
        .flatMap(block -> block.instructions().stream())
        .toList();
  }

  static <T> List<T> details(Unit unit, String name, Class<T> kind) {
    return code(unit, name).stream()
        .map(Instruction::detail)
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }
}
