package heddle.translate;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import heddle.calls.Library;
import heddle.diagnostic.Reason;
import heddle.directives.Conditionals;
import heddle.edit.Code;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.symbolic.Base;
import heddle.syntax.Directive;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Finding;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of a file's code when its directives are taken away. */
public final class Facts {
  private final Unit unit;
  private final ListMultimap<Integer, Finding> findings =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private final List<Region> regions;
  private final Map<Integer, Reason> reasons;
  private final Map<String, Body> bodies = new HashMap<>();
  private final Map<Range, List<Routine>> reached = new HashMap<>();

  /**
   * {@code regions} are what the planner makes of all the loops that directives offer it, and
   * {@code reasons} say why it leaves the others, by their offsets.
   */
  public Facts(
      Unit unit, List<Finding> findings, List<Region> regions, Map<Integer, Reason> reasons) {
    this.unit = unit;
    this.reasons = reasons;
    this.regions = regions;
    findings.forEach(finding -> this.findings.put(finding.site().offset(), finding));
  }

  Unit unit() {
    return unit;
  }

  /** Absent for a loop that wasn't analysed, or has several meanings. */
  Optional<Finding> findingOf(SourceLoop loop) {
    List<Finding> all = findings.get(loop.range().start());
    return all.size() == 1 ? Optional.of(all.get(0)) : Optional.empty();
  }

  /** That of some loop of the function around an offset. */
  Optional<Finding> anyFindingAt(int offset) {
    return functionAt(offset).stream()
        .flatMap(function -> function.loops().stream())
        .flatMap(SourceLoop::andDescendants)
        .flatMap(loop -> findingOf(loop).stream())
        .findFirst();
  }

  /** Whether the planner can run a loop in parallel, by itself or with one around it. */
  boolean isPlanned(SourceLoop loop) {
    return kernels().anyMatch(kernel -> kernel.contains(loop.range()));
  }

  String whyUnplanned(SourceLoop loop) {
    return Optional.ofNullable(reasons.get(loop.range().start()))
        .map(Reason::message)
        .orElse("it wasn't analysed");
  }

  /** The loops that get the planner's outermost directives. */
  Stream<Range> kernels() {
    return regions.stream()
        .flatMap(
            region ->
                region.rewrite().nest().isPresent()
                    ? Stream.of(region.range())
                    : region.kernels().stream().map(Kernel::range));
  }

  /** The innermost function around an offset. */
  Optional<SourceFunction> functionAt(int offset) {
    return unit.syntax().functions().stream()
        .filter(function -> function.range().contains(offset))
        .max(Comparator.comparingInt(function -> function.range().start()));
  }

  /** The outermost loops inside some text of a function. */
  List<SourceLoop> loopsIn(Range text) {
    return loopsIn(text, functionAt(text.start()).map(SourceFunction::loops).orElse(List.of()));
  }

  private static List<SourceLoop> loopsIn(Range text, List<SourceLoop> loops) {
    return loops.stream()
        .filter(loop -> loop.range().overlaps(text))
        .flatMap(
            loop ->
                text.contains(loop.range())
                    ? Stream.of(loop)
                    : loopsIn(text, loop.children()).stream())
        .toList();
  }

  /** The routines that are compiled from the function around an offset. */
  List<Routine> routinesAt(int offset) {
    Optional<Range> text = functionAt(offset).map(SourceFunction::range);
    return unit.routines().values().stream()
        .filter(
            routine -> text.isPresent() && routine.source().map(SourceFunction::range).equals(text))
        .toList();
  }

  Uses usesAt(int offset) throws Objection {
    List<Routine> routines = routinesAt(offset);
    if (routines.size() != 1) {
      throw new Objection(offset, "its function is a template without exactly one instance");
    }
    return usesOf(routines.get(0));
  }

  Uses usesOf(Routine routine) {
    return new Uses(unit, bodies.computeIfAbsent(routine.name(), unused -> new Body(routine)));
  }

  /** Whether some text may set a scalar by way of its address. */
  boolean setsByAddress(Variable variable, Range text, Uses uses) {
    return !isConstant(variable)
        && uses.codeIn(text)
            .filter(step -> uses.lends(step, variable))
            .anyMatch(
                step ->
                    loopsIn(text).stream()
                        .filter(loop -> loop.range().contains(step.offset()))
                        .flatMap(loop -> findingOf(loop).stream())
                        .noneMatch(finding -> leavesAlone(finding, variable)));
  }

  private static boolean leavesAlone(Finding finding, Variable variable) {
    return finding.study().nest().obstacles().isEmpty()
        && finding.study().nest().accesses().stream()
            .noneMatch(
                access ->
                    access.write()
                        && access.base() instanceof Base.Storage storage
                        && storage.variable().equals(variable));
  }

  boolean isConstant(Variable variable) {
    return unit.globals().values().stream()
        .anyMatch(global -> global.constant() && global.variable().equals(Optional.of(variable)));
  }

  /** Whether an instruction is a call that may do more than compute a value. */
  boolean isImpureCall(Instruction step) {
    return step.detail() instanceof Detail.Callee
        && !unit.symbols().containsKey(step.callee())
        && !isPureInALibrary(step.callee());
  }

  private static boolean isPureInALibrary(String callee) {
    return List.of(Library.Effect.CHEAP, Library.Effect.MATH, Library.Effect.ABSOLUTE)
        .contains(Library.effectOf(callee));
  }

  /**
   * Whether a call by some name may do more than compute a value. The IR lacks a clause's calls.
   */
  boolean mayHaveEffect(String name) {
    String own = name.substring(name.lastIndexOf(':') + 1);
    List<Routine> meant =
        unit.routines().values().stream()
            .filter(routine -> routine.source().filter(text -> text.name().equals(own)).isPresent())
            .toList();
    return meant.isEmpty()
        ? !isPureInALibrary(own) && !isQuery(own)
        : meant.stream()
            .anyMatch(
                routine ->
                    codeOf(routine)
                        .anyMatch(
                            step ->
                                step.opcode() == Opcode.EFFECT
                                    || (isImpureCall(step) && !isQuery(step.callee()))
                                    || (step.opcode() == Opcode.STORE
                                        && usesOf(routine).body().registerOf(step) < 0)));
  }

  private static boolean isQuery(String callee) {
    return List.of("size", "length", "empty", "data", "min", "max").contains(callee)
        || Stream.of("omp_get_", "omp_in_", "acc_get_", "HEDDLE_", "heddle_")
            .anyMatch(callee::startsWith);
  }

  /** Whether the file calls a function. */
  boolean isCalled(String callee) {
    return externalCalls().anyMatch(callee::equals);
  }

  /** The functions without a body that the file calls. */
  Stream<String> externalCalls() {
    return callsOf(unit.routines().values().stream().flatMap(Facts::codeOf)).stream()
        .filter(name -> !unit.routines().containsKey(name));
  }

  /**
   * Whether some text may run directives that the file doesn't show, which may use a device's data.
   */
  boolean mayRunOtherDirectives(Range text) {
    List<Routine> callees = reachedFrom(text);
    return callees.stream().anyMatch(Routine::replaceable)
        || Stream.concat(codeIn(text), callees.stream().flatMap(Facts::codeOf))
            .filter(step -> step.detail() instanceof Detail.Callee)
            .map(Instruction::callee)
            .anyMatch(
                name ->
                    !unit.routines().containsKey(name)
                        && !unit.symbols().containsKey(name)
                        && !isOfTheSystem(name));
  }

  /**
   * Some names are reserved for the compiler and its libraries, and those of {@code std} start
   * alike.
   */
  private static boolean isOfTheSystem(String callee) {
    return Library.effectOf(callee) != Library.Effect.UNKNOWN
        || Library.printsOrTellsTime(callee)
        || List.of("exit", "abort", "time", "gettimeofday", "clock_gettime").contains(callee)
        || Stream.of("llvm.", "__", "_ZSt", "_ZNSt", "_ZNKSt", "_ZNSo")
            .anyMatch(callee::startsWith);
  }

  /** The functions with a body that some text calls, directly or not. */
  List<Routine> reachedFrom(Range text) {
    return reached.computeIfAbsent(
        text,
        unused -> {
          Iterable<String> names =
              Traverser.<String>forGraph(name -> callsOf(codeOf(unit.routines().get(name))))
                  .breadthFirst(callsOf(codeIn(text)));
          return Streams.stream(names)
              .flatMap(name -> Stream.ofNullable(unit.routines().get(name)))
              .toList();
        });
  }

  /** Whether some text calls, directly or not, the function around an offset. */
  boolean reaches(Range text, int offset) {
    return reachedFrom(text).stream()
        .flatMap(routine -> routine.source().stream())
        .anyMatch(function -> function.range().contains(offset));
  }

  /** The functions without a body that some text calls, directly or not. */
  List<String> externalsOf(Range text) {
    return callsOf(Stream.concat(codeIn(text), reachedFrom(text).stream().flatMap(Facts::codeOf)))
        .stream()
        .filter(name -> !unit.routines().containsKey(name) && !unit.symbols().containsKey(name))
        .toList();
  }

  /**
   * Whether some text holds code that only another build compiles, and that needs other clauses.
   */
  boolean skipsCodeIn(Range text) {
    List<Range> lines = Lists.transform(unit.syntax().directives(), Directive::range);
    for (Range skipped : unit.syntax().skipped().stream().filter(text::overlaps).toList()) {
      Code code = new Code(unit.source(), skipped);
      if (IntStream.range(skipped.start(), skipped.end())
          .anyMatch(at -> code.isWord(at) && lines.stream().noneMatch(line -> line.contains(at)))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the file has a directive of OpenMP that only another build compiles. */
  boolean skipsOpenMp() {
    return unit.syntax().directives().stream()
        .anyMatch(
            line ->
                !line.active()
                    && line.name().equals("pragma")
                    && Conditionals.wordsOf(line.argument()).indexOf("omp") == 0);
  }

  /** Where the file calls the function around an offset. */
  List<Integer> callsTo(int offset) {
    List<String> names = Lists.transform(routinesAt(offset), Routine::name);
    return unit.routines().values().stream()
        .flatMap(Facts::codeOf)
        .filter(call -> names.contains(call.callee()))
        .map(Instruction::offset)
        .toList();
  }

  private Stream<Instruction> codeIn(Range text) {
    return routinesAt(text.start()).stream()
        .flatMap(Facts::codeOf)
        .filter(step -> text.contains(step.offset()));
  }

  private static Stream<Instruction> codeOf(@Nullable Routine routine) {
    return Stream.ofNullable(routine)
        .flatMap(each -> each.blocks().stream())
        .flatMap(block -> block.instructions().stream());
  }

  private static List<String> callsOf(Stream<Instruction> code) {
    return code.map(Instruction::callee).filter(name -> !name.isEmpty()).distinct().toList();
  }
}
