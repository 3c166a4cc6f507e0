package heddle.scalars;

import heddle.calls.Library;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Step;
import heddle.loops.Body;
import heddle.scalars.Reduction.Operator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognizes the updates that are written with a branch: {@code if (x > m) m = x}, {@code m = x > m
 * ? x : m} and their mirror images.
 */
final class Choices {
  /**
   * An update, with the loads of the variable that belong to it.
   *
   * @param strict whether an equal value leaves the old one in place
   */
  record Update(Operator operator, List<Instruction> loads, boolean strict) {}

  /** A block that ends in a test, which alone leads to each of its two targets. */
  private record Test(int block, Instruction comparison, int ifTrue, int ifFalse) {}

  private final Body body;
  private final Predicate<Instruction> touches;
  private final boolean signed;

  Choices(Body body, Predicate<Instruction> touches, boolean signed) {
    this.body = body;
    this.touches = touches;
    this.signed = signed;
  }

  Optional<Update> updateBy(Instruction store) {
    return guardedStore(store).or(() -> conditionalValue(store)).or(() -> selected(store));
  }

  /**
   * {@code if (x > m) { m = x; at = i; }}. A thread takes the branch where the serial loop didn't,
   * so it may only set registers, from what the iteration could read anyway.
   */
  Optional<Update> guardedGroup(Instruction store) {
    int block = body.blockOf(store);
    List<Instruction> all = body.block(block).instructions();
    Set<Instruction> repeated = new HashSet<>();
    addInputs(store.operand(0), repeated);
    return testBefore(block)
        .filter(test -> isOnlyArm(block, test))
        .filter(
            test ->
                all.subList(0, all.size() - 1).stream()
                    .allMatch(
                        step ->
                            step.opcode() == Opcode.STORE
                                ? body.registerOf(step) >= 0
                                : isComputation(step)
                                    && (repeated.contains(step) || cannotTrap(step, test.block()))))
        .flatMap(test -> extreme(test, store.operand(0), true, List.of()));
  }

  /**
   * Whether a test decides nothing but whether a block runs. A phi would tell which way it went.
   */
  private boolean isOnlyArm(int block, Test test) {
    return test.ifTrue() == block
        && body.block(block).successors().equals(List.of(test.ifFalse()))
        && body.block(test.ifFalse()).instructions().get(0).opcode() != Opcode.PHI;
  }

  private void addInputs(Operand value, Set<Instruction> found) {
    body.definition(value)
        .filter(step -> isComputation(step) && found.add(step))
        .ifPresent(step -> step.inputs().forEach(input -> addInputs(input, found)));
  }

  /** {@code m = std::max(m, x);} */
  private Optional<Update> selected(Instruction store) {
    Instruction select =
        body.definition(store.operand(0), Opcode.SELECT).filter(this::hasOneUser).orElse(null);
    Instruction comparison =
        select == null
            ? null
            : body.definition(select.operand(0))
                .filter(test -> test.detail() instanceof Detail.Comparison && hasOneUser(test))
                .orElse(null);
    for (int side = 0; side < 2 && select != null && comparison != null; side++) {
      Operand kept = comparison.operand(side);
      Operand taken = comparison.operand(1 - side);
      Optional<Instruction> old =
          body.definition(kept, Opcode.LOAD)
              .filter(touches)
              .filter(load -> body.users(load).size() == 2);
      if (old.isPresent() && select.operands().subList(1, 3).containsAll(List.of(kept, taken))) {
        return ordering(comparison, side, select.operand(1).equals(taken), List.of(old.get()));
      }
    }
    return Optional.empty();
  }

  /** {@code if (x > m) m = x;} */
  private Optional<Update> guardedStore(Instruction store) {
    int block = body.blockOf(store);
    return testBefore(block)
        .filter(test -> isOnlyArm(block, test) && onlyComputes(block, store))
        .flatMap(test -> extreme(test, store.operand(0), true, List.of()));
  }

  /** {@code m = x > m ? x : m;} */
  private Optional<Update> conditionalValue(Instruction store) {
    Optional<Instruction> value = body.definition(store.operand(0)).filter(this::hasOneUser);
    if (value.isEmpty()
        || !(value.get().detail() instanceof Detail.Incoming incoming)
        || incoming.blocks().size() != 2
        || body.blockOf(value.get()) != body.blockOf(store)
        || !body.instructions().subList(value.get().id() + 1, store.id()).stream()
            .allMatch(Choices::isComputation)) {
      return Optional.empty();
    }
    Instruction phi = value.get();
    List<Integer> arms = incoming.blocks();
    Optional<Test> test =
        testBefore(arms.get(0)).filter(t -> testBefore(arms.get(1)).equals(Optional.of(t)));
    for (int kept = 0; kept < 2 && test.isPresent(); kept++) {
      Optional<Instruction> old = loadOfVariable(phi.operand(kept));
      if (old.isPresent() && arms.stream().allMatch(arm -> onlyComputes(arm, store))) {
        boolean takenIfTrue = test.get().ifTrue() == arms.get(1 - kept);
        return extreme(test.get(), phi.operand(1 - kept), takenIfTrue, List.of(old.get()));
      }
    }
    return Optional.empty();
  }

  private Optional<Update> extreme(
      Test test, Operand taken, boolean takenIfTrue, List<Instruction> otherLoads) {
    Instruction comparison = test.comparison();
    for (int side = 0; side < 2; side++) {
      Optional<Instruction> old = loadOfVariable(unpromoted(comparison, side));
      if (old.isPresent()
          && isCalmSince(old.get(), test)
          && isSame(unpromoted(comparison, 1 - side), taken, test)) {
        return ordering(
            comparison,
            side,
            takenIfTrue,
            Stream.concat(old.stream(), otherLoads.stream()).toList());
      }
    }
    return Optional.empty();
  }

  /** An operand of a comparison, before C made an {@code int} of it. */
  private Operand unpromoted(Instruction comparison, int side) {
    return isPromoted(comparison)
        ? body.definition(comparison.operand(side)).orElseThrow().operand(0)
        : comparison.operand(side);
  }

  /** Whether both operands are widened from one type, and in the way that the variable would be. */
  private boolean isPromoted(Instruction comparison) {
    List<IrType> sources =
        comparison.operands().stream()
            .flatMap(side -> body.definition(side, signed ? Opcode.SEXT : Opcode.ZEXT).stream())
            .filter(this::hasOneUser)
            .map(widening -> body.typeOf(widening.operand(0)))
            .toList();
    return sources.size() == 2
        && sources.get(0).equals(sources.get(1))
        && ((Detail.Comparison) comparison.detail()).predicate().startsWith("s");
  }

  /** The update that a comparison decides, which has the old value on a given side. */
  private Optional<Update> ordering(
      Instruction comparison, int side, boolean takenIfTrue, List<Instruction> loads) {
    String predicate = ((Detail.Comparison) comparison.detail()).predicate();
    // With a NaN an ordered comparison is false, and the old value must be the one that stays.
    boolean ordered =
        comparison.opcode() == Opcode.FCMP
            ? predicate.startsWith("o") && takenIfTrue
            : predicate.startsWith(signed ? "s" : "u") || isPromoted(comparison);
    boolean greater = predicate.endsWith("gt") || predicate.endsWith("ge");
    if (!ordered || !(greater || predicate.endsWith("lt") || predicate.endsWith("le"))) {
      return Optional.empty();
    }
    boolean takesGreater = (greater == (side == 1)) == takenIfTrue;
    return Optional.of(
        new Update(
            takesGreater ? Operator.MAX : Operator.MIN,
            loads,
            predicate.endsWith("t") == takenIfTrue));
  }

  /**
   * Whether a block that a test may skip only computes, and from what the iteration could read
   * anyway, so that a thread may run it where the serial loop didn't.
   */
  boolean mayAlwaysRun(int block, int testBlock) {
    List<Instruction> all = body.block(block).instructions();
    return body.flow().predecessors(block).equals(List.of(testBlock))
        && all.subList(0, all.size() - 1).stream()
            .allMatch(step -> isComputation(step) && cannotTrap(step, testBlock));
  }

  private boolean cannotTrap(Instruction step, int testBlock) {
    return switch (step.opcode()) {
      case SDIV, UDIV, SREM, UREM ->
          step.operand(1) instanceof Operand.Literal divisor && divisor.value().signum() > 0;
      case LOAD -> body.registerOf(step) >= 0 || wasLoaded(step, testBlock);
      case ADD, SUB, MUL, SHL ->
          !(step.detail() instanceof Detail.Arithmetic flags && flags.noSignedWrap())
              || wasComputed(step, testBlock);
      default -> true;
    };
  }

  /** Whether an equal load runs in every iteration that gets to a block. */
  private boolean wasLoaded(Instruction load, int block) {
    return earlier(load, block).anyMatch(other -> isSameAddress(other.operand(0), load.operand(0)));
  }

  /** The same for arithmetic, which therefore doesn't overflow. */
  private boolean wasComputed(Instruction step, int block) {
    return earlier(step, block)
        .anyMatch(
            other -> isSameAddress(new Operand.Result(other.id()), new Operand.Result(step.id())));
  }

  private Stream<Instruction> earlier(Instruction step, int block) {
    return body.instructions().subList(0, step.id()).stream()
        .filter(
            other ->
                other.opcode() == step.opcode()
                    && body.flow().dominates(body.blockOf(other), block));
  }

  /** Equal expressions of registers that nothing in between assigns. */
  private boolean isSameAddress(Operand a, Operand b) {
    return isSame(
        a,
        b,
        (first, second) ->
            body.registerOf(first) >= 0
                && body.flow().isInSameLoop(body.blockOf(first), body.blockOf(second))
                && body.instructions().subList(first.id(), second.id()).stream()
                    .noneMatch(
                        each ->
                            each.opcode() == Opcode.STORE
                                && body.registerOf(each) == body.registerOf(first)));
  }

  private boolean isSame(Operand compared, Operand taken, Test test) {
    return isSame(compared, taken, (first, second) -> isCalmSince(first, test));
  }

  private boolean isSame(Operand a, Operand b, BiPredicate<Instruction, Instruction> unchanged) {
    if (!(a instanceof Operand.Result && b instanceof Operand.Result) || a.equals(b)) {
      return a.equals(b);
    }
    Instruction first = body.definition(a).orElseThrow();
    Instruction second = body.definition(b).orElseThrow();
    List<Operand> left = first.inputs();
    List<Operand> right = second.inputs();
    return first.opcode() == second.opcode()
        && first.id() < second.id()
        && isComputation(first)
        && first.opcode() != Opcode.ALLOCA
        && first.type().equals(second.type())
        && shapeOf(first).equals(shapeOf(second))
        && left.size() == right.size()
        && IntStream.range(0, left.size())
            .allMatch(i -> isSame(left.get(i), right.get(i), unchanged))
        && (first.opcode() != Opcode.LOAD || unchanged.test(first, second));
  }

  /** What an instruction does to its inputs. */
  private static Object shapeOf(Instruction instruction) {
    return instruction.detail() instanceof Detail.Steps steps
        ? steps.steps().stream().map(Step::stride).toList()
        : instruction.detail();
  }

  /** Whether an instruction is in a test's block, and nothing after it there has an effect. */
  private boolean isCalmSince(Instruction instruction, Test test) {
    return body.blockOf(instruction) == test.block()
        && body.instructions().subList(instruction.id(), test.comparison().id()).stream()
            .allMatch(Choices::isComputation);
  }

  private Optional<Test> testBefore(int block) {
    List<Integer> before = body.flow().predecessors(block);
    if (before.size() != 1) {
      return Optional.empty();
    }
    Instruction branch = body.block(before.get(0)).terminator();
    List<Integer> targets = body.block(before.get(0)).successors();
    if (branch.opcode() != Opcode.BRANCH || targets.size() != 2) {
      return Optional.empty();
    }
    return body.definition(branch.operand(0))
        .filter(test -> test.detail() instanceof Detail.Comparison && hasOneUser(test))
        .filter(test -> test.id() + 1 == branch.id())
        .map(test -> new Test(before.get(0), test, targets.get(0), targets.get(1)));
  }

  /** Whether a block has no effect but a given store, and goes on to one block. */
  private boolean onlyComputes(int block, Instruction store) {
    List<Instruction> all = body.block(block).instructions();
    return body.block(block).successors().size() == 1
        && all.subList(0, all.size() - 1).stream()
            .allMatch(step -> step.id() == store.id() || isComputation(step));
  }

  private static boolean isComputation(Instruction instruction) {
    return switch (instruction.opcode()) {
      case STORE, EFFECT, PHI, BRANCH, SWITCH, RETURN, UNREACHABLE, JUMP -> false;
      case CALL -> instruction.callee().startsWith("llvm.") && isMath(instruction.callee());
      default -> true;
    };
  }

  private static boolean isMath(String callee) {
    Library.Effect effect = Library.effectOf(callee);
    return effect == Library.Effect.CHEAP
        || effect == Library.Effect.MATH
        || effect == Library.Effect.ABSOLUTE;
  }

  private Optional<Instruction> loadOfVariable(Operand operand) {
    return body.definition(operand, Opcode.LOAD)
        .filter(load -> touches.test(load) && hasOneUser(load));
  }

  private boolean hasOneUser(Instruction instruction) {
    return body.users(instruction).size() == 1;
  }
}
