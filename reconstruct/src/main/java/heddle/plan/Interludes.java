package heddle.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.edit.Layout;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The code of a device's region that lies outside its kernels. A statement that touches an array
 * which both is written in the region and lives on the device moves there too, or else gets {@link
 * Updates}. All else sees only memory of which the host has the true contents.
 */
final class Interludes {
  private final Study study;
  private final Guests guests;
  private final List<Range> kernels;
  private final List<Range> moved = new ArrayList<>();
  private final List<Updates.Need> needs = new ArrayList<>();

  Interludes(Study study, List<Site> kernels, Guests guests, SerialCode serial) throws Refusal {
    this.study = study;
    this.guests = guests;
    this.kernels = kernels.stream().map(kernel -> kernel.source().range()).toList();
    if (!this.kernels.equals(List.of(study.range()))) {
      checkHostCode();
      placeStatements(serial);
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
    return onHost().anyMatch(each -> each.write() && each.base().equals(base));
  }

  /** Whether the device writes a base. */
  boolean deviceWrites(Base base) {
    return onDevice().anyMatch(each -> each.write() && each.base().equals(base));
  }

  /** The accesses outside all kernels and stretches. */
  Stream<Access> onHost() {
    return guests.otherAccesses().stream().filter(each -> !isOnDevice(each.offset()));
  }

  private Stream<Access> onDevice() {
    return Stream.concat(
        study.nest().accesses().stream().filter(each -> isOnDevice(each.offset())),
        guests.deviceAccesses().stream());
  }

  /** The host's statements that touch what is on the device and changes. */
  List<Updates.Need> needs() {
    return needs;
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
                    SerialCode.resultsOf(study, range)))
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

  private void checkHostCode() throws Refusal {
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
    return count.applyAsLong(study.range()) > kernels.stream().mapToLong(count).sum()
        || study.nest().callees().stream()
            .flatMap(callee -> callee.source().stream())
            .anyMatch(
                callee -> callee.range().start() >= 0 && count.applyAsLong(callee.range()) > 0);
  }

  private static boolean isNumber(CType type) {
    return type instanceof CType.Integral || type instanceof CType.Floating;
  }

  private void placeStatements(SerialCode serial) throws Refusal {
    Anchors anchors = new Anchors(study);
    List<Range> launching = new ArrayList<>(kernels);
    guests.deviceAccesses().stream()
        .map(access -> new Range(access.offset(), access.offset() + 1))
        .distinct()
        .forEach(launching::add);
    // What a statement takes along to the device may make others need it too.
    Set<Range> seen = new HashSet<>();
    for (int count = -1; count < moved.size(); ) {
      count = moved.size();
      staleAccesses().stream()
          .flatMap(access -> anchors.statementAt(access.offset(), launching).stream())
          .filter(seen::add)
          .filter(serial::suits)
          .forEach(moved::add);
    }
    List<Range> device = Stream.concat(launching.stream(), moved.stream()).toList();
    Map<Range, ListMultimap<Base, Access>> byStatement = new LinkedHashMap<>();
    for (Access access : staleAccesses()) {
      int offset = access.offset();
      Range statement =
          anchors
              .statementAt(offset, launching)
              .or(
                  () ->
                      anchors
                          .before(offset, device)
                          .filter(start -> !access.write())
                          .map(start -> new Range(start, start)))
              .orElseThrow(() -> refusal(offset, "code that touches what kernels write"));
      byStatement
          .computeIfAbsent(
              statement, unused -> MultimapBuilder.linkedHashKeys().arrayListValues().build())
          .put(access.base(), access);
    }
    byStatement.forEach(
        (statement, byBase) ->
            Multimaps.asMap(byBase)
                .values()
                .forEach(own -> needs.add(needOf(statement, own, anchors))));
    // A compiler's hint must stay next to its loop, and another build may have other code here.
    if (!(moved.isEmpty() && needs.isEmpty())
        && study.subject().unit().syntax().directives().stream()
            .anyMatch(line -> study.range().contains(line.range().start()))) {
      throw refusal(-1, "a preprocessor line between kernels");
    }
  }

  private List<Access> staleAccesses() {
    Set<Base> written =
        study.nest().accesses().stream()
            .filter(Access::write)
            .map(Access::base)
            .collect(Collectors.toSet());
    Set<Base> stale =
        onDevice().map(Access::base).filter(written::contains).collect(Collectors.toSet());
    return onHost().filter(access -> stale.contains(access.base())).toList();
  }

  /** What is sent back was fetched first, as a statement may leave gaps in it. */
  private Updates.Need needOf(Range statement, List<Access> accesses, Anchors anchors) {
    return new Updates.Need(
        deviceWrites(accesses.get(0).base())
            ? OptionalInt.of(statement.start())
            : OptionalInt.empty(),
        accesses.stream().anyMatch(Access::write)
            ? OptionalInt.of(anchors.after(statement))
            : OptionalInt.empty(),
        Launch.around(study, statement),
        accesses);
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
