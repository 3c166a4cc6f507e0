package heddle.races;

import heddle.dependence.Coverage;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.probes.Copy;
import heddle.probes.Home;
import heddle.probes.Occurrence;
import heddle.probes.Probe;
import heddle.probes.Scope;
import heddle.scalars.MemoryUpdate;
import heddle.solver.Prover;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import java.util.List;
import java.util.Optional;

/** Proves that the copies which one construct makes give the values that its code relies on. */
final class ClauseProof {
  private final Evaluations evaluations;
  private final Occurrence at;
  private final boolean spreads;

  private ClauseProof(Evaluations evaluations, Occurrence at) {
    this.evaluations = evaluations;
    this.at = at;
    this.spreads = at.scope().spreads();
  }

  static void prove(Evaluations evaluations, Occurrence at) throws Doubt {
    ClauseProof proof = new ClauseProof(evaluations, at);
    for (Copy copy : at.copies()) {
      if (at.named().contains(copy.home())) {
        proof.prove(copy);
      }
    }
  }

  private void prove(Copy copy) throws Doubt {
    Home home = copy.home();
    if (home.slot() < 0 && !copy.clauses().isEmpty() && isNamedByACallee(home)) {
      throw new Doubt("a function that it calls may use the original of `" + copy.name() + "`");
    }
    switch (copy.kind()) {
      case REDUCTION -> {
        proveSections(copy);
        proveTotal(copy);
      }
      case LINEAR -> proveStep(copy);
      case PLAIN -> proveSet(copy);
      case COUNTER, DEVICE -> {}
    }
    boolean changed = !isPlain(home) || at.assigns(home);
    if (!copy.writesBack()
        && (spreads || copy.clauses().isEmpty())
        && changed
        && (at.isReadAfter(home) || hasAnAlias(home))
        && (isPlain(home) || accessesOf(home).stream().anyMatch(Access::write))) {
      throw new Doubt("`" + copy.name() + "` may be read afterwards, and only its copies are set");
    }
  }

  /** Whether code outside the constructs that copy a variable stores its address. */
  private boolean hasAnAlias(Home home) {
    return at.body().instructions().stream()
        .filter(each -> each.opcode() == Opcode.STORE && each.operand(0).equals(home.address()))
        .anyMatch(
            store ->
                at.unit().in(at.body().routine().name()).stream()
                    .noneMatch(
                        other -> other.holds(store) && other.copyOf(home.variable()).isPresent()));
  }

  private boolean isNamedByACallee(Home home) throws Doubt {
    return evaluations.sceneOf(at).steps.stream()
        .anyMatch(step -> step.path().size() > 1 && isOf(step.base(), home));
  }

  /** Whether the construct's text only loads and stores a scalar. */
  private boolean isPlain(Home home) {
    return home.isScalar()
        && at.instructions().stream().filter(home::isUsedBy).allMatch(home::isTouchedBy);
  }

  private static boolean isOf(Base base, Home home) {
    return base instanceof Base.Storage storage && storage.variable().equals(home.variable());
  }

  private List<Access> accessesOf(Home home) throws Doubt {
    return evaluations.sceneOf(at).steps.stream()
        .map(Step::access)
        .filter(access -> isOf(access.base(), home))
        .toList();
  }

  private void proveSet(Copy copy) throws Doubt {
    Home home = copy.home();
    String name = "`" + copy.name() + "`";
    boolean plain = isPlain(home);
    boolean written = plain ? at.assigns(home) : accessesOf(home).stream().anyMatch(Access::write);
    boolean inherits =
        plain
            ? at.readsBeforeSetting(home) || (written && at.carries(home))
            : !setsWhatItReads(home);
    if (inherits && !copy.in()) {
      throw new Doubt("its copy of " + name + " may be read before it is set");
    }
    if (spreads && written && (plain ? at.carries(home) : inherits)) {
      throw new Doubt(
          "a copy of " + name + " carries a value between whichever iterations its thread gets");
    }
    if (copy.out() && written && !(spreads && plain && at.alwaysSets(home))) {
      throw new Doubt("the last iteration or section may not set " + name);
    }
  }

  /** Whether each iteration of a construct is proved to set whatever it reads of a variable. */
  static boolean setsWhatItReads(Evaluations evaluations, Occurrence at, Home home) {
    try {
      return new ClauseProof(evaluations, at).setsWhatItReads(home);
    } catch (Doubt unknown) {
      return false;
    }
  }

  private boolean setsWhatItReads(Home home) throws Doubt {
    Scene scene = evaluations.sceneOf(at);
    List<Access> accesses = accessesOf(home);
    Optional<Loop> loop = spreads ? innermostLoop(scene) : Optional.of(scene.passage.team());
    return accesses.isEmpty()
        || (loop.isPresent()
            && accesses.stream().allMatch(access -> access.loops().contains(loop.get().id()))
            && new Coverage(
                    loop.get(), accesses, Separation.numbers(scene.premises(any -> false).prover()))
                .readsOnlyItsOwn());
  }

  private Optional<Loop> innermostLoop(Scene scene) {
    List<Site> loops = at.loops();
    return scene.nest().loopAt(loops.get(loops.size() - 1));
  }

  private void proveStep(Copy copy) throws Doubt {
    Scene scene = evaluations.sceneOf(at);
    long unit =
        copy.home().variable().type() instanceof CType.Pointer type ? type.target().bytes() : 1;
    Optional<Poly> stated =
        copy.clauses().get(0).arguments().isEmpty()
            ? Optional.of(Poly.ONE)
            : scene.argument(at, copy.clauses().get(0));
    boolean right =
        at.loops().size() == 1
            && innermostLoop(scene).stream()
                .flatMap(loop -> loop.inductions().stream())
                .filter(induction -> induction.register() == copy.home().slot())
                .anyMatch(
                    induction ->
                        stated.map(step -> step.times(unit)).equals(Optional.of(induction.step())));
    if (!right) {
      throw new Doubt("`" + copy.name() + "` may not move as its `linear` clause says");
    }
  }

  /** A thread has a copy of just the section that a reduction names. */
  private void proveSections(Copy copy) throws Doubt {
    List<Scope.Datum> data = at.scope().data();
    for (int i = 0; i < data.size(); i++) {
      Scope.Datum datum = data.get(i);
      if (copy.clauses().contains(datum.clause())
          && datum.item().variable().flatMap(at::homeOf).equals(Optional.of(copy.home()))) {
        proveSection(i);
      }
    }
  }

  private void proveSection(int index) throws Doubt {
    Scene scene = evaluations.sceneOf(at);
    Prover prover = Separation.numbers(scene.premises(any -> false).prover());
    Scene.Mark entry =
        scene.marks.stream()
            .filter(mark -> mark.at().equals(at) && mark.probe().kind() == Probe.Kind.ENTER)
            .findFirst()
            .orElseThrow(() -> new Doubt("Heddle can't tell that it is ever reached"));
    Mapping section = Mapping.of(scene, entry, index);
    if (section.leavesItsObject(prover)) {
      throw new Doubt(section.name() + " may be longer than its array");
    }
    for (Step step : scene.steps) {
      if (step.base().equals(section.base())
          && !section.marginsOf(step.access()).stream()
              .allMatch(margin -> Mapping.isKept(margin, step.access(), scene, prover))) {
        throw new Doubt(
            "line " + scene.lineOf(step.site()) + " may need more than " + section.name());
      }
    }
  }

  /** Outside a loop, the result of a reduction is whatever the threads leave in their copies. */
  private void proveTotal(Copy copy) throws Doubt {
    Home home = copy.home();
    if (spreads) {
      proveFolds(copy);
      return;
    }
    for (Occurrence inner : at.andInner().toList()) {
      if (!inner.loops().isEmpty()
          && inner.named().contains(home)
          && inner.copyOf(home.variable()).isEmpty()) {
        new ClauseProof(evaluations, inner).proveFolds(copy);
      }
    }
  }

  private void proveFolds(Copy copy) throws Doubt {
    Home home = copy.home();
    String operator = copy.operator().orElseThrow();
    Site loop = at.loops().get(0);
    boolean number = home.isScalar() && !(home.variable().type() instanceof CType.Pointer);
    boolean right =
        number
            ? at.foldsInto(home, loop).equals(Optional.of(operator)) || isFlag(home, operator)
            : foldsElements(copy, loop);
    if (!right) {
      throw new Doubt(
          "Heddle can't tell that the loop only folds values into `"
              + copy.name()
              + "` with `"
              + operator
              + "`");
    }
  }

  /** Whether the loop only sets a variable to one constant, which the operator keeps. */
  private boolean isFlag(Home home, String operator) {
    List<Instruction> uses = at.instructions().stream().filter(home::isUsedBy).toList();
    List<Operand> values = uses.stream().map(use -> use.operand(0)).distinct().toList();
    return uses.stream().allMatch(use -> use.opcode() == Opcode.STORE)
        && values.size() == 1
        && values.get(0) instanceof Operand.Literal flag
        && (flag.value().signum() == 0 ? List.of("min", "&&", "&") : List.of("max", "||", "|"))
            .contains(operator)
        && flag.value().bitLength() <= 1
        && flag.value().signum() >= 0;
  }

  private boolean foldsElements(Copy copy, Site loop) throws Doubt {
    List<MemoryUpdate> updates =
        MemoryUpdate.allIn(loop, at.body()).stream()
            .filter(update -> copy.operator().equals(Optional.of(update.operator().spelling())))
            .toList();
    Base behind = new Base.Pointee(copy.home().variable());
    return evaluations.sceneOf(at).steps.stream()
        .map(Step::access)
        .filter(access -> isOf(access.base(), copy.home()) || access.base().equals(behind))
        .allMatch(access -> updates.stream().anyMatch(update -> update.owns(access)));
  }
}
