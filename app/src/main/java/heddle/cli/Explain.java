package heddle.cli;

import static java.util.Comparator.comparingInt;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.LoopResult;
import heddle.api.Target;
import heddle.report.Remark;
import heddle.syntax.SourceText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = {"Say why each loop is or isn't parallel.", "Arguments after -- go to Clang."},
    footerHeading = Subcommand.EXAMPLES,
    footer = {"  heddle explain solver.c", "  heddle explain solver.c:41 -p build"})
final class Explain extends Subcommand {
  private static final Pattern FILE_AND_LINE = Pattern.compile("(.+):([0-9]{1,9})");

  @Parameters(
      paramLabel = "FILE[:LINE]",
      description = "A file, and the line on which a loop starts.")
  String place = "";

  @Mixin ProjectOptions project = new ProjectOptions();
  @Mixin AnalysisOptions analysis = new AnalysisOptions();

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    Matcher parts = FILE_AND_LINE.matcher(place);
    boolean hasLine = parts.matches() && !Files.exists(Path.of(place));
    Path path = Path.of(hasLine ? parts.group(1) : place);
    FileResult file =
        Heddle.annotate(
            path,
            analysis.toOptions(
                compilerFlags, project.find(List.of(path)).options(), Target::isAnnotatable));
    terminal.troubles(file);
    if (file.failure().isPresent()) {
      return;
    }
    List<LoopResult> loops =
        hasLine ? loopsAt(file, Integer.parseInt(parts.group(2)), terminal) : file.loops();
    if (file.loops().isEmpty() && !hasLine) {
      terminal.say(path + ": note: found no loop");
    }
    SourceText source = new SourceText(file.input());
    for (int i = 0; i < loops.size(); i++) {
      if (i > 0) {
        terminal.say("");
      }
      Remark.lines(path, source, loops.get(i)).forEach(terminal::say);
    }
  }

  private static List<LoopResult> loopsAt(FileResult file, int line, Terminal terminal) {
    List<LoopResult> loops = file.loops().stream().filter(loop -> loop.line() == line).toList();
    if (loops.isEmpty()) {
      String nearest =
          file.loops().stream()
              .map(LoopResult::line)
              .min(comparingInt(start -> Math.abs(start - line)))
              .map(start -> "; the nearest starts on line " + start)
              .orElse("");
      terminal.error(file.path(), "no loop starts on line " + line + nearest);
    }
    return loops;
  }
}
