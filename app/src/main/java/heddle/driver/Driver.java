package heddle.driver;

import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.api.Statistics;
import heddle.clang.FrontEnd;
import heddle.clang.Problem;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.directives.Conditionals;
import heddle.directives.Pragmas;
import heddle.edit.Stripped;
import heddle.emit.Emitter;
import heddle.ir.Unit;
import heddle.plan.Region;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes one compiled file through the other stages: analyse, plan, emit, and compile again. */
final class Driver {
  private final Path path;
  private final Options options;
  private final Backend backend;
  private final Unit unit;
  private final Emitter emitter;

  Driver(Path path, Options options, Backend backend, Unit unit) {
    this.path = path;
    this.options = options;
    this.backend = backend;
    this.unit = unit;
    this.emitter = new Emitter(unit, backend.dialect());
  }

  FileResult annotate(SourceText input, Stripped stripped) {
    FileAnalysis analysis = new FileAnalysis(unit, options, backend.profile());
    Map<Range, Reason> dropped = new LinkedHashMap<>();
    List<Region> regions = compiling(analysis.regions(), dropped);
    LoopResults results = new LoopResults(input, stripped, regions);
    List<LoopResult> loops = new ArrayList<>();
    for (Outcome outcome : analysis.outcomes()) {
      Optional<Range> fault =
          dropped.keySet().stream().filter(r -> r.contains(outcome.loop().range())).findFirst();
      loops.add(results.of(outcome.leftFor(fault.map(dropped::get).orElse(null))));
    }
    List<Outcome> outermost = analysis.outcomes().stream().filter(Outcome::outermost).toList();
    Statistics statistics =
        new Statistics(
            outermost.stream().mapToInt(LoopResults::accessesSeen).sum(),
            outermost.stream().mapToInt(LoopResults::accessesBounded).sum(),
            regions.stream().mapToInt(region -> emitter.pragmasOf(region).size()).sum(),
            (int) regions.stream().filter(region -> !region.guard().isEmpty()).count());
    return FileResult.annotated(
        path, input.bytes(), emitter.render(regions), notes(regions), loops, statistics);
  }

  /** The regions with which the file still compiles, found by halving. */
  private List<Region> compiling(List<Region> regions, Map<Range, Reason> dropped) {
    List<Problem> problems =
        regions.isEmpty()
            ? List.of()
            : FrontEnd.check(path, emitter.renderForCheck(regions), backend.checkFlags(options));
    if (problems.isEmpty()) {
      return regions;
    }
    if (regions.size() == 1) {
      String error = problems.get(0).message();
      dropped.put(
          regions.get(0).range(),
          error.startsWith(Emitter.MACRO_ERROR)
              ? Cause.MACRO_IN_DIRECTIVE.at(-1, error.substring(Emitter.MACRO_ERROR.length()))
              : Cause.INTERNAL_FAULT.at(-1, "its directive doesn't compile: " + error));
      return List.of();
    }
    int half = regions.size() / 2;
    return Stream.concat(
            compiling(regions.subList(0, half), dropped).stream(),
            compiling(regions.subList(half, regions.size()), dropped).stream())
        .toList();
  }

  private List<String> notes(List<Region> regions) {
    boolean wakes =
        new Pragmas(unit.syntax()).hasDialect(backend.word())
            || new Conditionals(unit).tests(backend.macro());
    return regions.isEmpty() || !wakes
        ? List.of()
        : List.of(
            "building with "
                + backend.name()
                + " also switches on the directives and the `"
                + backend.macro()
                + "` code that this file already has");
  }
}
