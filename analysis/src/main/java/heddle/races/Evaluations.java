package heddle.races;

import com.google.common.collect.ImmutableMap;
import heddle.diagnostic.Refusal;
import heddle.directives.Construct;
import heddle.ir.Instruction;
import heddle.ir.Routine;
import heddle.loops.Body;
import heddle.loops.Nests;
import heddle.loops.Passage;
import heddle.loops.Passages;
import heddle.loops.Surroundings;
import heddle.probes.Occurrence;
import heddle.probes.Probe;
import heddle.probes.ProbedUnit;
import heddle.provenance.Provenance;
import heddle.solver.Solver;
import heddle.symbolic.Condition;
import heddle.syntax.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Evaluates the constructs of one unit, and keeps what several of them need. */
final class Evaluations {
  private final ProbedUnit unit;
  private final Solver solver;
  private final Passages passages;
  private final Map<String, Body> wholeBodies = new HashMap<>();
  private final Map<Occurrence, Body> rootBodies = new HashMap<>();
  private final Map<String, Map<Integer, Surroundings>> surroundings = new HashMap<>();
  private final Map<String, Provenance> provenances = new HashMap<>();
  private final Map<Occurrence, Scene> scenes = new HashMap<>();

  Evaluations(ProbedUnit unit, Solver solver) {
    this.unit = unit;
    this.solver = solver;
    this.passages = new Passages(unit.unit(), this::wholeBodyOf);
  }

  boolean isThreadLocal(Variable variable) {
    return passages.isThreadLocal(variable);
  }

  private Body wholeBodyOf(Routine routine) {
    return wholeBodies.computeIfAbsent(
        routine.name(),
        name ->
            new Body(
                routine,
                unit.in(name).stream()
                    .filter(at -> at.scope().parent().isEmpty())
                    .flatMap(root -> Demotions.of(root, true).stream())
                    .collect(Collectors.toSet())));
  }

  /** The occurrences that hold a position, from the outside in. */
  Stream<Occurrence> around(Passage.Position position) {
    return unit.in(position.body().routine().name()).stream()
        .filter(at -> at.holds(position.instruction()));
  }

  Provenance provenanceOf(Routine routine) {
    return provenances.computeIfAbsent(
        routine.name(), name -> new Provenance(unit.unit(), new Nests(unit.unit(), routine)));
  }

  Scene sceneOf(Occurrence at) throws Doubt {
    Scene scene = scenes.get(at);
    if (scene == null) {
      Instruction begin = at.probe(Probe.Kind.BEGIN).orElseThrow();
      scene = new Scene(this, at, passageOf(at, begin), surroundingsOf(at, begin), solver);
      scenes.put(at, scene);
    }
    return scene;
  }

  private Passage passageOf(Occurrence at, Instruction begin) throws Doubt {
    Routine routine = at.body().routine();
    Occurrence root =
        unit.in(routine.name()).stream()
            .filter(each -> at.scope().isWithin(each.scope()))
            .findFirst()
            .orElseThrow();
    Body body =
        rootBodies.computeIfAbsent(root, any -> new Body(routine, Demotions.of(root, false)));
    try {
      return passages.of(
          body, at.code(), begin, at.probe(Probe.Kind.LEAVE), path -> isInTeam(at, path));
    } catch (Refusal refusal) {
      throw new Doubt(refusal.reason().message());
    }
  }

  private boolean isInTeam(Occurrence at, List<Passage.Position> path) {
    return at.scope().isOneTeam()
        && !at.scope().is(Construct.Kind.SIMD)
        && at.holds(path.get(0).instruction())
        && path.stream()
            .flatMap(this::around)
            .filter(each -> each.scope().forks() || each.scope().offloads())
            .allMatch(each -> at.scope().isWithin(each.scope()));
  }

  private Surroundings surroundingsOf(Occurrence at, Instruction begin) {
    Routine routine = at.body().routine();
    Map<Integer, Surroundings> all =
        surroundings.computeIfAbsent(
            routine.name(),
            name -> {
              Set<Integer> starts =
                  unit.in(name).stream()
                      .flatMap(each -> each.probe(Probe.Kind.BEGIN).stream())
                      .map(Instruction::id)
                      .collect(Collectors.toSet());
              return passages.before(wholeBodyOf(routine), starts);
            });
    return all.getOrDefault(begin.id(), new Surroundings(Condition.always(), ImmutableMap.of()));
  }
}
