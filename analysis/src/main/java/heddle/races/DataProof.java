package heddle.races;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import heddle.dependence.Coverage;
import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.ir.Instruction;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.probes.Copy;
import heddle.probes.Home;
import heddle.probes.Occurrence;
import heddle.probes.Paths;
import heddle.probes.Probe;
import heddle.probes.Scope;
import heddle.solver.Prover;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Proves that within one outermost data region or kernel, the device has what it needs and neither
 * side reads a stale value. It takes the device to hold none of that data beforehand.
 */
final class DataProof {
  private final Scene scene;
  private final Prover prover;
  private final Separation separation;
  private final Suspicions suspicions;
  private final List<Mapping> mappings = new ArrayList<>();
  private final List<Mapping> updates = new ArrayList<>();

  private DataProof(Scene scene, List<Suspicion> found) throws Doubt {
    this.scene = scene;
    Prover known =
        scene
            .premises(clause -> clause.words().isEmpty() || clause.words().contains("target"))
            .prover();
    this.prover = Separation.numbers(known);
    this.separation = new Separation(scene, known);
    this.suspicions = new Suspicions(scene, prover, separation, found);
  }

  /** Whether a construct puts data or code on a device, or moves data. */
  static boolean concerns(Scope scope) {
    return scope.offloads()
        || Stream.of(Kind.DATA, Kind.ENTER_DATA, Kind.EXIT_DATA, Kind.UPDATE).anyMatch(scope::is);
  }

  static boolean sends(Clause.Key key) {
    return key == Clause.Key.COPY || key == Clause.Key.COPY_IN;
  }

  private static boolean fetches(Clause.Key key) {
    return key == Clause.Key.COPY || key == Clause.Key.COPY_OUT;
  }

  static boolean isPointer(Home home) {
    return home.variable().type() instanceof CType.Pointer
        || home.variable().type() instanceof CType.Reference;
  }

  /** Adds to a list the inputs with which it fails. */
  static void prove(Scene scene, List<Suspicion> suspicions) throws Doubt {
    new DataProof(scene, suspicions).prove();
  }

  private void prove() throws Doubt {
    for (Scene.Mark mark : scene.marks) {
      if (mark.probe().kind() == Probe.Kind.ENTER && concerns(mark.at().scope())) {
        addItems(mark);
      }
    }
    List<Step> steps = scene.steps.stream().filter(step -> !isDevicesOwn(step)).toList();
    List<Doubt> doubts = new ArrayList<>();
    for (Step step : steps) {
      try {
        if (isOnDevice(step)) {
          proveMapped(step);
        }
      } catch (Doubt doubt) {
        doubts.add(doubt);
      }
    }
    if (!doubts.isEmpty()) {
      throw doubts.get(0);
    }
    for (Mapping mapping : mappings) {
      Optional<Mapping> outer =
          ownerOf(mapping.base(), at -> mapping.at().scope().isWithin(at.scope()));
      if (outer.filter(mapping::equals).isPresent()) {
        proveFresh(
            mapping,
            steps.stream()
                .filter(step -> step.base().equals(mapping.base()) && isIn(step, mapping))
                .toList());
      } else if (!prover.assuming(mapping.domain()).proves(outer.orElseThrow().holds(mapping))
          || outer.orElseThrow().at().equals(mapping.at())) {
        throw new Doubt(mapping.name() + " may overlap " + outer.orElseThrow().name() + " in part");
      }
    }
    proveApart(steps);
  }

  private void addItems(Scene.Mark mark) throws Doubt {
    Scope scope = mark.at().scope();
    boolean own = mark.at().equals(scene.at);
    if (mark.call().path().size() > 1) {
      throw new Doubt("it calls a function that uses the device by itself");
    }
    if (scope.is(Kind.ENTER_DATA) || scope.is(Kind.EXIT_DATA) || (own && scope.is(Kind.UPDATE))) {
      throw new Doubt("what the device holds there depends on code elsewhere");
    }
    if (Stream.of(Clause.Key.ASYNC, Clause.Key.NOWAIT, Clause.Key.CONCURRENT)
        .anyMatch(scope::has)) {
      throw new Doubt("the host goes on while the device works");
    }
    if (!own && scope.has(Clause.Key.IF)) {
      throw new Doubt("an `if` clause inside it may keep a construct off the device");
    }
    for (int i = 0; i < scope.data().size(); i++) {
      Scope.Datum datum = scope.data().get(i);
      if (datum.clause().words().contains("always")) {
        throw new Doubt("Heddle doesn't prove `always`");
      }
      if (datum.clause().key() != Clause.Key.REDUCTION) {
        (scope.is(Kind.UPDATE) ? updates : mappings).add(Mapping.of(scene, mark, i));
      }
    }
  }

  private static boolean isOnDevice(Step step) {
    return step.innermost(Scope::offloads).isPresent();
  }

  private static boolean isIn(Step step, Mapping mapping) {
    return step.stays().stream().anyMatch(stay -> stay.at().equals(mapping.at()));
  }

  /** A scalar that goes by value, or a private copy, needs no mapping. */
  private static boolean isDevicesOwn(Step step) {
    Optional<Step.Stay> kernel =
        step.stays().stream().filter(stay -> stay.scope().offloads()).findFirst();
    return kernel.isPresent()
        && ((step.base() instanceof Base.Storage storage
                && kernel.get().at().declares(storage.variable()))
            || step.stays().stream()
                .flatMap(stay -> step.copyIn(stay).stream())
                .anyMatch(copy -> !copy.writesBack() || copy.kind() == Copy.Kind.COUNTER));
  }

  /** The outermost mapping of a base among some constructs. */
  private Optional<Mapping> ownerOf(Base base, Predicate<Occurrence> among) {
    return mappings.stream()
        .filter(each -> each.base().equals(base) && among.test(each.at()))
        .findFirst();
  }

  private void proveMapped(Step step) throws Doubt {
    if (step.base() instanceof Base.Storage global
        && !global.constant()
        && scene.at.unit().text().isResident(global.variable())) {
      throw new Doubt(
          "`"
              + scene.nameOf(global)
              + "` stays on the device, so its value depends on code elsewhere");
    }
    Optional<Mapping> owner =
        ownerOf(step.base(), at -> step.stays().stream().anyMatch(stay -> stay.at().equals(at)));
    if (owner.isEmpty()) {
      Occurrence kernel = step.innermost(Scope::offloads).orElseThrow().at();
      boolean implied =
          step.base() instanceof Base.Storage storage
              ? storage.constant()
                  || kernel.named().stream()
                      .anyMatch(home -> home.variable().equals(storage.variable()))
              : kernel.scope().infers();
      if (!implied) {
        throw new Doubt(
            "no clause in its function puts `" + scene.nameOf(step.base()) + "` on the device");
      }
      return;
    }
    Access access = step.access();
    for (Poly margin : owner.get().marginsOf(access)) {
      if (!Mapping.isKept(margin, access, scene, prover)) {
        Optional<Bounds> bounds = Ranges.of(margin, access.domain(), scene.nest().id(), prover);
        Optional<Poly> least = bounds.map(Bounds::low);
        Prover running = prover.assuming(bounds.map(Bounds::when).orElse(Condition.always()));
        if (least.isPresent()
            && bounds.get().exact()
            && running.proves(Condition.less(least.get(), Poly.ZERO))) {
          suspicions.add(Suspicion.Kind.CERTAIN, step, ImmutableMap.of(), List.of());
        }
        suspicions.addConditional(step, access.domain().and(Condition.nonNegative(margin).not()));
        throw new Doubt(
            "line " + scene.lineOf(step.site()) + " may need more than " + owner.get().name());
      }
    }
  }

  private void proveFresh(Mapping mapping, List<Step> steps) throws Doubt {
    String name = mapping.name();
    if (mapping.key() == Clause.Key.PRESENT || mapping.key() == Clause.Key.DEVICE_POINTER) {
      throw new Doubt("it relies on other code to put " + name + " on the device");
    }
    if (mapping.leavesItsObject(prover)) {
      throw new Doubt(name + " may be longer than its array");
    }
    List<Access> device = steps.stream().filter(DataProof::isOnDevice).map(Step::access).toList();
    boolean written = device.stream().anyMatch(Access::write);
    if (!sends(mapping.key()) && !setsFirst(device)) {
      throw new Doubt("the device may read a part of " + name + " that nothing has set there");
    }
    if (mapping.key() == Clause.Key.COPY_OUT) {
      Optional<Access> all = mapping.sweep(List.of(scene.passage.team().id()));
      if (all.isEmpty()
          || !setsFirst(
              Stream.concat(device.stream().filter(Access::write), all.stream()).toList())) {
        throw new Doubt("all of " + name + " is copied out, and the device may not set all of it");
      }
    }
    Set<Integer> end = idsOf(mapping.at().probe(Probe.Kind.LEAVE).stream());
    Set<Integer> down = updatesOf(mapping, Clause.Key.TO_HOST, false);
    Set<Integer> up = updatesOf(mapping, Clause.Key.TO_DEVICE, false);
    Set<Integer> byValue = launchesThatCopy(mapping.base());
    // Any transfer from a side counts as a read there, and so does a write that a transfer may
    // undo.
    Predicate<Instruction> hostUse =
        among(steps, step -> !isOnDevice(step))
            .or(each -> up.contains(each.id()) || byValue.contains(each.id()));
    Predicate<Instruction> deviceUse =
        among(steps, DataProof::isOnDevice)
            .or(
                each ->
                    down.contains(each.id())
                        || (fetches(mapping.key()) && end.contains(each.id())));
    for (Step write : steps.stream().filter(Step::write).toList()) {
      boolean there = isOnDevice(write);
      Set<Integer> cures =
          updatesOf(mapping, there ? Clause.Key.TO_HOST : Clause.Key.TO_DEVICE, true);
      Predicate<Instruction> stop = each -> cures.contains(each.id()) || end.contains(each.id());
      if (Paths.leadsTo(scene.at.body(), write.host(), there ? hostUse : deviceUse, stop)) {
        throw new Doubt(
            "the "
                + (there ? "host's" : "device's")
                + " copy of "
                + name
                + " may be stale after line "
                + scene.lineOf(write.site()));
      }
      if (there
          && !fetches(mapping.key())
          && isNeededLater(mapping)
          && Paths.leadsTo(scene.at.body(), write.host(), each -> end.contains(each.id()), stop)) {
        throw new Doubt(
            "the device writes " + name + ", which isn't copied out and may be read afterwards");
      }
    }
    if (!sends(mapping.key())
        && !down.isEmpty()
        && !(written && mapping.key() == Clause.Key.COPY_OUT)) {
      throw new Doubt(
          "an update may fetch a part of " + name + " that nothing has set on the device");
    }
  }

  /** Where a kernel takes a variable's value from the host, whatever the device holds. */
  private Set<Integer> launchesThatCopy(Base base) {
    return idsOf(
        scene
            .at
            .andInner()
            .filter(inner -> inner.scope().offloads())
            .filter(
                kernel ->
                    kernel.copies().stream()
                        .anyMatch(
                            copy ->
                                copy.in()
                                    && base instanceof Base.Storage storage
                                    && storage.variable().equals(copy.home().variable())
                                    && kernel.readsBeforeSetting(copy.home())))
            .flatMap(kernel -> kernel.probe(Probe.Kind.ENTER).stream()));
  }

  private boolean setsFirst(List<Access> accesses) {
    return accesses.isEmpty()
        || new Coverage(scene.passage.team(), accesses, prover).readsOnlyItsOwn();
  }

  /** Only a variable can be seen to be dead: a local one, or one that no other function names. */
  private boolean isNeededLater(Mapping mapping) {
    Occurrence at = mapping.at();
    Optional<Home> home =
        mapping
            .datum()
            .item()
            .variable()
            .flatMap(at::homeOf)
            .filter(any -> mapping.base() instanceof Base.Storage);
    return home.isEmpty()
        || at.isReadAfter(home.get())
        || at.body().instructions().stream()
            .anyMatch(each -> home.get().isUsedBy(each) && escapes(at, each))
        || (home.get().variable().storage() != Variable.Storage.AUTOMATIC
            && !isMainsOwn(at, home.get()));
  }

  /** Whether an address goes anywhere but into loads, stores and probes. */
  private static boolean escapes(Occurrence at, Instruction use) {
    return switch (use.opcode()) {
      case LOAD -> false;
      case STORE -> at.body().typeOf(use.operand(0)).isPointer();
      case ADDRESS -> at.body().users(use).stream().anyMatch(next -> escapes(at, next));
      default -> Probe.of(use).isEmpty();
    };
  }

  private static boolean isMainsOwn(Occurrence at, Home home) {
    return at.body().routine().name().equals("main")
        && Callers.isClosed(at.unit().unit())
        && at.unit().unit().routines().values().stream()
            .filter(routine -> !routine.name().equals("main"))
            .flatMap(routine -> at.unit().bodyOf(routine).instructions().stream())
            .noneMatch(home::isUsedBy);
  }

  private Set<Integer> updatesOf(Mapping mapping, Clause.Key direction, boolean whole) {
    return idsOf(
        updates.stream()
            .filter(update -> update.key() == direction && update.base().equals(mapping.base()))
            .filter(
                update -> !whole || prover.assuming(update.domain()).proves(update.holds(mapping)))
            .flatMap(update -> update.at().probe(Probe.Kind.ENTER).stream()));
  }

  private static Set<Integer> idsOf(Stream<Instruction> instructions) {
    return instructions.map(Instruction::id).collect(Collectors.toSet());
  }

  private static Predicate<Instruction> among(List<Step> steps, Predicate<Step> test) {
    Set<Integer> ids = idsOf(steps.stream().filter(test).map(Step::host));
    return each -> ids.contains(each.id());
  }

  /** Each base has been settled by itself, which holds only if no other is the same memory. */
  private void proveApart(List<Step> steps) throws Doubt {
    ListMultimap<Base, Step> byBase = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    steps.forEach(step -> byBase.put(step.base(), step));
    List<Base> bases = List.copyOf(byBase.keySet());
    for (int i = 0; i < bases.size(); i++) {
      for (Base other : bases.subList(i + 1, bases.size())) {
        List<Step> left = byBase.get(bases.get(i));
        List<Step> right = byBase.get(other);
        List<Access> a = Lists.transform(left, Step::access);
        List<Access> b = Lists.transform(right, Step::access);
        if (Stream.concat(left.stream(), right.stream()).anyMatch(DataProof::isOnDevice)
            && !separation.areIndependent(a, b)
            && !separation.areApart(a, b, Condition.never())) {
          throw new Doubt(
              "`" + scene.nameOf(bases.get(i)) + "` may overlap `" + scene.nameOf(other) + "`");
        }
      }
    }
    for (Mapping update : updates) {
      Mapping owner =
          ownerOf(update.base(), at -> update.at().scope().isWithin(at.scope()))
              .orElseThrow(
                  () ->
                      new Doubt(
                          "it relies on other code to put " + update.name() + " on the device"));
      boolean inferred = update.lows().isEmpty() && update.at().scope().infers();
      if (!inferred && !prover.assuming(update.domain()).proves(owner.holds(update))) {
        throw new Doubt("an update of " + update.name() + " may need more than " + owner.name());
      }
    }
  }
}
