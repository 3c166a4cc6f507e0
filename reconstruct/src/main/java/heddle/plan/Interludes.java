package heddle.plan;

import com.google.common.collect.Iterables;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.edit.Layout;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The code of a device's region that lies outside its kernels. A statement that touches an array
 * which both is written in the region and lives on the device moves there too. All else stays on
 * the host, and so sees only memory of which the host has the true contents.
 */
final class Interludes {
  private final Study study;
  private final List<Range> kernels;
  private final List<Range> moved = new ArrayList<>();

  Interludes(Study study, List<Site> kernels) throws Refusal {
    this.study = study;
    this.kernels = kernels.stream().map(kernel -> kernel.source().range()).toList();
    if (!this.kernels.equals(List.of(study.range()))) {
      checkHostCode(kernels);
      moveStatements();
    }
  }

  /** The text that runs on the device, in order, with neighbours joined. */
  List<Range> ranges() {
    Layout layout = Layout.of(study.subject().unit().source());
    List<Range> joined = new ArrayList<>();
    for (Range next : moved.stream().sorted(Comparator.comparingInt(Range::start)).toList()) {
      boolean adjacent =
          !joined.isEmpty()
              && layout.holdsNoCode(new Range(Iterables.getLast(joined).end(), next.start()));
      joined.add(adjacent ? new Range(joined.remove(joined.size() - 1).start(), next.end()) : next);
    }
    return joined;
  }

  /** Whether one of the statements that moved makes an access. */
  boolean run(Access access) {
    return moved.stream().anyMatch(range -> range.contains(access.offset()));
  }

  /** Whether the host writes a base while the region's data is on the device. */
  boolean hostWrites(Base base) {
    return study.nest().accesses().stream()
        .anyMatch(each -> each.write() && each.base().equals(base) && !isOnDevice(each.offset()));
  }

  List<Stretch> stretches(Map<Base, Transfer> mapped) {
    return ranges().stream()
        .map(
            range ->
                new Stretch(
                    range,
                    study.nest().accesses().stream()
                        .filter(access -> range.contains(access.offset()))
                        .flatMap(access -> Stream.ofNullable(mapped.get(access.base())))
                        .distinct()
                        .toList(),
                    resultsOf(range)))
        .toList();
  }

  private List<Variable> resultsOf(Range range) {
    return new Changes(study, range)
        .assigned().stream()
            .filter(study.subject().function().locals()::contains)
            .filter(variable -> !range.contains(variable.offset()))
            .toList();
  }

  private boolean isOutsideKernels(int offset) {
    return study.range().contains(offset)
        && kernels.stream().noneMatch(kernel -> kernel.contains(offset));
  }

  private boolean isOnDevice(int offset) {
    return Stream.concat(kernels.stream(), moved.stream())
        .anyMatch(range -> range.contains(offset));
  }

  private void checkHostCode(List<Site> sites) throws Refusal {
    Body body = study.subject().body();
    Nest nest = study.nest();
    if (namesAssert()
        || body.assertions().stream().anyMatch(this::isOutsideKernels)
        || !nest.takenAsPure().isEmpty()) {
      throw refusal(-1, "code between kernels that may read anything");
    }
    // No clause would lead a pointer that the host sets to the device's memory.
    for (Instruction store : body.instructions()) {
      if (store.opcode() == Opcode.STORE
          && isOutsideKernels(store.offset())
          && body.typeOf(store.operand(0)).isPointer()
          && Changes.variableOf(store, body).isPresent()) {
        throw refusal(store.offset(), "a pointer that is set between kernels");
      }
    }
    for (Variable local : new Changes(study, study.range()).declared()) {
      boolean inMemory =
          nest.accesses().stream()
              .anyMatch(
                  each -> each.base() instanceof Base.Storage own && own.variable().equals(local));
      if (isOutsideKernels(local.offset()) && (inMemory || !isNumber(local.type()))) {
        throw refusal(local.offset(), "an object that is declared between kernels");
      }
    }
    // Such a callee may have kernels of its own, whose clauses would meet this region's data.
    Set<Integer> headers =
        sites.stream().map(kernel -> kernel.blocks().header()).collect(Collectors.toSet());
    for (Loop loop : nest.loops()) {
      if (loop.header() < 0
          && loop.around().stream().noneMatch(id -> headers.contains(nest.loop(id).header()))) {
        throw refusal(-1, "a call with a loop between kernels");
      }
    }
  }

  /** Under {@code NDEBUG} an assertion has no code, but the next build may give it some. */
  private boolean namesAssert() {
    Set<String> names = new HashSet<>(Set.of("assert"));
    study.subject().unit().syntax().directives().stream()
        .map(line -> study.wordsIn(line.range()))
        .filter(words -> words.indexOf("define") == 0 && !Collections.disjoint(words, names))
        .forEachOrdered(words -> names.add(words.get(1)));
    ToLongFunction<Range> count =
        text -> study.wordsIn(text).stream().filter(names::contains).count();
    return count.applyAsLong(study.range()) > kernels.stream().mapToLong(count).sum();
  }

  private static boolean isNumber(CType type) {
    return type instanceof CType.Integral || type instanceof CType.Floating;
  }

  private void moveStatements() throws Refusal {
    List<Access> accesses = study.nest().accesses();
    Set<Base> written =
        accesses.stream().filter(Access::write).map(Access::base).collect(Collectors.toSet());
    List<Range> statements = statements();
    while (true) {
      Set<Base> stale =
          accesses.stream()
              .filter(access -> isOnDevice(access.offset()))
              .map(Access::base)
              .filter(written::contains)
              .collect(Collectors.toSet());
      Optional<Integer> place =
          accesses.stream()
              .filter(access -> stale.contains(access.base()))
              .map(Access::offset)
              .filter(offset -> !isOnDevice(offset))
              .findFirst();
      if (place.isEmpty()) {
        return;
      }
      moved.add(
          statements.stream()
              .filter(statement -> statement.contains(place.get()))
              .max(Comparator.comparingInt(statement -> statement.end() - statement.start()))
              .orElseThrow(
                  () ->
                      refusal(
                          place.get(), "a test or a declaration that reads what kernels write")));
    }
  }

  /** Those that could move. */
  private List<Range> statements() {
    return study.sites().stream()
        .flatMap(site -> site.source().andDescendants())
        .flatMap(
            loop ->
                Stream.concat(
                    loop.neighbours().stream(),
                    Stream.of(loop).filter(Interludes::isClosed).map(SourceLoop::range)))
        .filter(text -> study.range().contains(text) && kernels.stream().noneMatch(text::overlaps))
        .toList();
  }

  private static boolean isClosed(SourceLoop loop) {
    return loop.is(SourceLoop.Trait.DELIMITED)
        && loop.is(SourceLoop.Trait.IN_BLOCK)
        && !loop.is(SourceLoop.Trait.HAS_EXIT)
        && !loop.is(SourceLoop.Trait.HAS_VARIABLE_TYPE);
  }

  /** Refuses what moved, unless it means the same on a device and clauses can name its data. */
  void checkDeviceCode(DeviceCallees callees, Predicate<Base> keptOnHost, Profile profile)
      throws Refusal {
    Body body = study.subject().body();
    Unit unit = study.subject().unit();
    for (Range range : moved) {
      // A compiler's hint must stay next to its loop, and another build may have other code here.
      if (unit.syntax().directives().stream()
          .anyMatch(line -> study.range().contains(line.range().start()))) {
        throw refusal(range.start(), "a preprocessor line between kernels");
      }
      if (resultsOf(range).stream().anyMatch(result -> result.register() || result.opaque())) {
        throw refusal(range.start(), "a `register` variable that is set between kernels");
      }
      for (Instruction step : body.instructions()) {
        if (range.contains(step.offset())) {
          DeviceCode.check(step, body, study, profile);
          Routine callee = unit.routines().get(step.callee());
          if (callee != null) {
            callees.check(callee);
          }
        }
      }
    }
    for (Access access : study.nest().accesses()) {
      // Clang 19 mishandles these on a GPU in other forms than its combined directive.
      boolean variable =
          profile.runtime().equals("omp")
              && StandIns.rootOf(access.base())
                  .filter(root -> DeviceStacks.hasVariableLength(root.type()))
                  .isPresent();
      if (run(access)
          && (variable || !hasOwnName(access.base()) || keptOnHost.test(access.base()))) {
        throw refusal(access.offset(), "an object that is used between kernels");
      }
    }
  }

  /** Whether a base is a variable, or what a plain pointer variable points to. */
  static boolean hasOwnName(Base base) {
    return !base.shape().wrapped()
        && !(base instanceof Base.Loaded)
        && StandIns.rootOf(base)
            .filter(
                root ->
                    !root.opaque()
                        && !root.name().equals("this")
                        && !(root.type() instanceof CType.Reference))
            .isPresent();
  }

  private static Refusal refusal(int offset, String what) {
    return new Refusal(Cause.NOT_ON_DEVICE.at(offset, what));
  }
}
