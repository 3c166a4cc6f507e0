package heddle.driver;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.api.ConstructResult;
import heddle.api.ConstructResult.Verdict;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.clang.FrontEnd;
import heddle.clang.Problem;
import heddle.codelets.Verdicts;
import heddle.directives.Construct;
import heddle.directives.Constructs;
import heddle.directives.HmppParser;
import heddle.directives.Notation;
import heddle.edit.Repairs;
import heddle.edit.Stripped;
import heddle.edit.TrailingBraces;
import heddle.ir.Unit;
import heddle.probes.ProbedUnit;
import heddle.races.Checker;
import heddle.races.Fault;
import heddle.races.Fix;
import heddle.races.Judgement;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.z3.Z3Solver;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks the directives of one compiled file. A directive is safe if it is in every reading that
 * compiles it, and faulty if it is in any.
 */
final class Checking {
  /** A reading, and its unit with what other files define. */
  record Linked(Probing reading, Unit unit) {}

  private final Path path;
  private final Options options;
  private final byte[] given;

  /** The input at the offsets of the text that was compiled. */
  private final SourceText input;

  private final List<Linked> readings;
  private final List<Range> heddles;

  Checking(Path path, Options options, SourceText given, List<Linked> readings) {
    this.path = path;
    this.options = options;
    this.given = given.bytes();
    this.input = TrailingBraces.of(given).spaced();
    this.readings = readings;
    this.heddles = Stripped.markedIn(input);
  }

  FileResult check(List<String> remarks) {
    String errors =
        readings.stream()
            .map(Linked::reading)
            .flatMap(
                reading ->
                    Stream.concat(
                        mistakesOf(reading),
                        reading.hmpp().stream().flatMap(own -> own.offloads().mistakes().stream())))
            .distinct()
            .map(this::describe)
            .collect(joining("\n"));
    if (!errors.isEmpty()) {
      return FileResult.failed(path, given, Failure.badInput(errors));
    }
    ListMultimap<Place, Judgement> all =
        MultimapBuilder.treeKeys(
                Comparator.comparingInt(Place::offset).thenComparingInt(Place::depth))
            .arrayListValues()
            .build();
    for (Linked linked : readings) {
      Constructs tree = linked.reading.text().constructs();
      for (Judgement each : judge(linked)) {
        Construct construct = each.construct();
        if (isSelected(linked.reading, construct)) {
          all.put(new Place(construct.directive().start(), sharing(tree, construct)), each);
        }
      }
    }
    List<Judgement> judgements =
        all.keySet().stream().map(place -> worstOf(all.get(place))).toList();
    List<Fix> fixes = fixesOf(judgements);
    List<String> notes = new ArrayList<>(remarks);
    if (judgements.stream()
        .anyMatch(each -> !each.faults().isEmpty() && isHeddles(each.construct()))) {
      notes.add("Heddle wrote a directive that is faulty now; annotating the file again renews it");
    }
    return FileResult.checked(
        path,
        given,
        fixed(fixes),
        notes,
        judgements.stream().map(each -> resultOf(each, fixes)).toList());
  }

  /** Where a directive is, and how many others the same macro gives before it. */
  private record Place(int offset, int depth) {}

  private static int sharing(Constructs tree, Construct construct) {
    return tree.all()
        .filter(each -> each.directive().equals(construct.directive()))
        .map(Construct::name)
        .toList()
        .indexOf(construct.name());
  }

  /** Clang has the last word on a clause whose probe it refuses. */
  private Stream<Constructs.Mistake> mistakesOf(Probing reading) {
    List<Constructs.Mistake> parsed = reading.text().constructs().mistakes();
    return reading.obstacle().isEmpty()
        ? parsed.stream()
        : problemsOf(reading, given).stream()
            .filter(problem -> problem.offset() >= 0)
            .map(problem -> new Constructs.Mistake(problem.offset(), problem.message()));
  }

  private String describe(Constructs.Mistake mistake) {
    return input.placed(mistake.offset(), mistake.message());
  }

  private static List<Problem> problemsOf(Probing reading, byte[] text) {
    boolean openMp =
        reading.text().constructs().all().anyMatch(each -> each.notation() == Notation.OPENMP);
    return openMp
        ? FrontEnd.check(
            reading.translation().with(text),
            Stream.concat(Stream.of("-fopenmp"), reading.flags().stream()).toList())
        : List.of();
  }

  private List<Judgement> judge(Linked linked) {
    return Stream.concat(
            judgeTree(linked).stream().filter(each -> each.construct().notation() != Notation.HMPP),
            linked.reading.hmpp().stream()
                .flatMap(
                    own ->
                        Verdicts.of(
                            HmppParser.parse(linked.reading.syntax()).directives(), own.offloads())
                            .stream()))
        .toList();
  }

  private List<Judgement> judgeTree(Linked linked) {
    Probing reading = linked.reading;
    if (reading.obstacle().isPresent() || reading.text().constructs().roots().isEmpty()) {
      Optional<String> why =
          reading
              .obstacle()
              .map(
                  error ->
                      "Heddle can't compile the file's clauses and statements by themselves ("
                          + error
                          + ")");
      return reading
          .text()
          .constructs()
          .all()
          .map(each -> new Judgement(each, List.of(), why))
          .toList();
    }
    return Checker.judge(
        new ProbedUnit(reading.text(), linked.unit), new Z3Solver(), this::isHeddles);
  }

  private boolean isHeddles(Construct construct) {
    return heddles.stream().anyMatch(span -> span.contains(construct.directive().start()));
  }

  private boolean isSelected(Probing reading, Construct construct) {
    return options.functions().isEmpty()
        || reading.syntax().functions().stream()
            .anyMatch(
                function ->
                    function.range().contains(construct.directive())
                        && options.selects(function.name()));
  }

  /** Readings may need different clauses, so a fix stays only if they all ask for it. */
  private static Judgement worstOf(List<Judgement> meanings) {
    Judgement worst =
        meanings.stream()
            .max(
                Comparator.comparing((Judgement each) -> !each.faults().isEmpty())
                    .thenComparing(each -> each.doubt().isPresent()))
            .orElseThrow();
    List<Fault> faults =
        worst.faults().stream()
            .map(
                fault ->
                    meanings.stream()
                            .allMatch(each -> each.faults().stream().anyMatch(fault::hasTheFixOf))
                        ? fault
                        : fault.withoutFix())
            .toList();
    return new Judgement(worst.construct(), faults, worst.doubt());
  }

  /** Those that add no error. An edit of Heddle's own text would keep it from being stripped. */
  private List<Fix> fixesOf(List<Judgement> judgements) {
    List<Fix> fixes =
        judgements.stream()
            .filter(each -> !isHeddles(each.construct()))
            .flatMap(each -> each.faults().stream())
            .flatMap(fault -> fault.fix().stream())
            .toList();
    Probing reading = readings.get(0).reading;
    int errors = fixes.isEmpty() ? 0 : problemsOf(reading, fixed(fixes)).size();
    if (errors == 0) {
      return fixes;
    }
    int before = problemsOf(reading, given).size();
    return errors <= before
        ? fixes
        : fixes.stream()
            .filter(fix -> problemsOf(reading, fixed(List.of(fix))).size() <= before)
            .toList();
  }

  private byte[] fixed(List<Fix> fixes) {
    return fixes.isEmpty() ? given : Repairs.apply(input, fixes);
  }

  private ConstructResult resultOf(Judgement judgement, List<Fix> fixes) {
    int offset = judgement.construct().directive().start();
    return new ConstructResult(
        input.line(offset),
        input.column(offset),
        judgement.construct().name(),
        !judgement.faults().isEmpty()
            ? Verdict.FAULTY
            : judgement.doubt().isPresent() ? Verdict.UNDECIDED : Verdict.SAFE,
        judgement.doubt(),
        judgement.faults().stream().map(fault -> findingOf(fault, fixes)).toList());
  }

  private ConstructResult.Finding findingOf(Fault fault, List<Fix> fixes) {
    return new ConstructResult.Finding(
        fault.flaw().code(),
        fault.message(),
        fault.places().stream().map(this::placeAt).distinct().toList(),
        fault.witness(),
        fault.fix().filter(fixes::contains).map(Fix::describe));
  }

  private LoopResult.Place placeAt(int offset) {
    Range operand = Operands.around(input, offset);
    return new LoopResult.Place(
        input.line(operand.start()),
        input.column(operand.start()),
        operand.end() - operand.start());
  }
}
