package heddle.simulation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import heddle.calls.Services;
import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.ir.Detail;
import heddle.ir.Global;
import heddle.ir.Instruction;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.probes.Copy;
import heddle.probes.Occurrence;
import heddle.probes.ProbedUnit;
import heddle.probes.Scope;
import heddle.syntax.CType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Halts an {@link Exploration} at whatever a real run may do in another way. Three kinds of team
 * are left:
 *
 * <ul>
 *   <li>a {@code parallel} with a few threads, which is tried with each number up to that;
 *   <li>a {@code parallel sections}, where a thread for each section can do all that fewer can;
 *   <li>a {@code parallel for} without synchronization. If no two iterations conflict, every
 *       schedule gives what one thread does, so one runs them all and each counts as a thread.
 * </ul>
 */
final class Determinacy {
  private static final int MAX_THREADS = 5;

  /** The functions that give the same bits on every machine, and in every run. */
  private static final ImmutableSet<String> EXACT =
      ImmutableSet.of(
          "memcpy",
          "memmove",
          "memset",
          "malloc",
          "calloc",
          "free",
          "abs",
          "labs",
          "smax",
          "smin",
          "fabs",
          "sqrt",
          "floor",
          "ceil",
          "expect",
          "stacksave",
          "stackrestore",
          "strlen");

  private final ProbedUnit unit;

  Determinacy(ProbedUnit unit) {
    this.unit = unit;
  }

  /**
   * Whether a program reads no argument, runs nothing before {@code main}, and has only plain
   * memory.
   */
  static boolean admit(ProbedUnit unit) {
    Body main = unit.bodyOf("main");
    return !Simulation.readsArgument(main, 0)
        && !Simulation.readsArgument(main, 1)
        && !unit.unit().globals().containsKey("llvm.global_ctors")
        && !unit.unit().syntax().cpp()
        && unit.unit().globals().values().stream().noneMatch(Global::threadLocal)
        && unit.unit().routines().values().stream()
            .flatMap(routine -> routine.blocks().stream())
            .flatMap(block -> block.instructions().stream())
            .noneMatch(Determinacy::isInexact);
  }

  /** A run keeps a {@code long double} as a {@code double}. */
  private static boolean isInexact(Instruction instruction) {
    return (instruction.detail() instanceof Detail.Memory memory && memory.ordered())
        || (instruction.type().isFloat() && instruction.type().bits() > Long.SIZE);
  }

  void checkConstruct(Strand strand, Occurrence at) {
    Scope scope = at.scope();
    Team team = strand.team;
    boolean modelled =
        team == null
            ? scope.isOneTeam()
                && !scope.offloads()
                && !scope.is(Kind.DISTRIBUTE)
                && at.copies().stream().allMatch(copy -> isExact(at, copy))
            : !team.at.scope().spreads() && ordersThreads(scope, team.at.scope().is(Kind.SECTIONS));
    if (!modelled) {
      throw new Halt(scope.construct().name());
    }
  }

  /**
   * A floating-point total depends on the order, and a copy on which sections its thread had
   * before.
   */
  private static boolean isExact(Occurrence at, Copy copy) {
    boolean number = copy.home().variable().type() instanceof CType.Integral;
    return switch (copy.kind()) {
      case COUNTER, LINEAR -> true;
      case REDUCTION -> number && !at.scope().is(Kind.SECTIONS);
      case PLAIN, DEVICE -> !at.scope().is(Kind.SECTIONS) || !copy.in();
    };
  }

  private static boolean ordersThreads(Scope scope, boolean inSections) {
    List<Clause> clauses = scope.construct().clauses();
    return scope.is(Kind.CRITICAL)
        || (scope.is(Kind.ATOMIC)
            && clauses.stream().anyMatch(clause -> clause.name().equals("seq_cst")))
        || (inSections
            ? scope.is(Kind.SECTION)
            : scope.is(Kind.BARRIER) || (scope.is(Kind.MASTER) && clauses.isEmpty()));
  }

  int threadsFor(Visit visit, Exploration exploration) {
    Scope scope = visit.scope;
    if (scope.spreads() || !visit.allows("parallel")) {
      return 1;
    }
    long most =
        scope.is(Kind.SECTIONS)
            ? unit.text().scopes().stream()
                .filter(each -> each.parent().filter(scope::equals).isPresent())
                .count()
            : visit.argument(Clause.Key.NUM_THREADS).orElse(Long.MAX_VALUE);
    if (most < 1 || most > MAX_THREADS) {
      throw new Halt("too many threads");
    }
    return scope.is(Kind.SECTIONS) ? (int) most : 1 + exploration.choose((int) most);
  }

  void checkCall(Strand strand, Op op) {
    if (op.name.equals("__assert_fail") || Services.kindOf(op.name) == Services.Kind.EXIT) {
      throw new Exploration.Covered();
    }
    Team team = strand.team;
    boolean numbered =
        team == null || !(team.at.scope().spreads() || team.at.scope().is(Kind.SECTIONS));
    boolean exact =
        switch (Services.kindOf(op.name)) {
          case THREAD_NUMBER, TEAM_SIZE -> numbered;
          case LOCK, UNLOCK ->
              numbered || (team != null && !team.at.scope().spreads() && !op.name.contains("nest"));
          case SETTING -> true;
          case PRINT, PRINT_TO ->
              strand.frame.code.body.users(op.source).isEmpty() && printsOnlyNumbers(strand, op);
          default -> EXACT.contains(op.name);
        };
    if (!exact) {
      throw new Halt("a call of " + op.name);
    }
  }

  /** A run doesn't follow what a format reads through a pointer. */
  private boolean printsOnlyNumbers(Strand strand, Op op) {
    int stream =
        Services.kindOf(op.name) == Services.Kind.PRINT_TO ? Services.streamOf(op.name) : -1;
    List<Operand> arguments = op.source.operands();
    return strand.team == null
        || IntStream.range(0, arguments.size())
            .filter(i -> i != stream && strand.frame.code.body.typeOf(arguments.get(i)).isPointer())
            .allMatch(
                i ->
                    arguments.get(i) instanceof Operand.GlobalAddress text
                        && requireNonNull(unit.unit().globals().get(text.name())).constant());
  }
}
