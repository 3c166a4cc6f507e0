package heddle.driver;

import heddle.api.CompileCommand;
import heddle.api.Options;
import heddle.api.ProjectException;
import heddle.clang.CompileException;
import heddle.clang.FrontEnd;
import heddle.files.Inputs;
import heddle.files.RealPath;
import heddle.project.Arguments;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The lists of flags under which a file must be right: one for each way that a build reads it. */
final class FlagSets {
  private final Options options;

  FlagSets(Options options) {
    this.options = options;
  }

  /** At least one list, and no two that mean the same. */
  List<List<String>> of(Path file) throws CompileException {
    try {
      List<String> common = Arguments.expanded(options.compilerFlags(), Path.of(""));
      Set<List<String>> sets = new LinkedHashSet<>();
      for (CompileCommand command : commandsOf(file)) {
        List<String> own = Arguments.anchored(command.flags(), command.directory());
        sets.add(FrontEnd.meaningOf(file, Arguments.overridden(own, common)));
      }
      return sets.isEmpty() ? List.of(common) : List.copyOf(sets);
    } catch (ProjectException e) {
      throw new CompileException(String.valueOf(e.getMessage()));
    }
  }

  /** The listed file whose flags stand in for those of a file that the database lacks. */
  Optional<Path> lenderTo(Path file) {
    Path real = RealPath.of(file);
    if (options.commands().containsKey(real)) {
      return Optional.empty();
    }
    return options.commands().keySet().stream()
        .filter(
            other -> file.toString().endsWith(".h") || Inputs.isCpp(other) == Inputs.isCpp(file))
        .max(Comparator.comparingInt(other -> sharedNames(other, real)));
  }

  private List<CompileCommand> commandsOf(Path file) {
    return options.commands().getOrDefault(lenderTo(file).orElse(RealPath.of(file)), List.of());
  }

  private static int sharedNames(Path first, Path second) {
    return (int)
        IntStream.range(0, Math.min(first.getNameCount(), second.getNameCount()))
            .takeWhile(i -> first.getName(i).equals(second.getName(i)))
            .count();
  }
}
