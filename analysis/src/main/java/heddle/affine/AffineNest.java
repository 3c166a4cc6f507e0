package heddle.affine;

import com.google.common.collect.ImmutableMap;
import heddle.diagnostic.Refusal;
import heddle.solver.Prover;
import heddle.symbolic.Condition;
import heddle.syntax.Variable;
import heddle.verdict.Separations;
import heddle.verdict.Study;
import java.util.List;

/**
 * Some loops as polyhedra. Their steps may run in any order that keeps the dependences, provided
 * that {@code needs} holds before them and the separations do.
 *
 * @param scopes for each step, by its number
 * @param types how C spells those of the numbers among its variables
 * @param prover knows what then holds of the parameters
 */
public record AffineNest(
    Study study,
    Coordinates coordinates,
    List<Axis> axes,
    List<Step> steps,
    List<Scope> scopes,
    List<Expansion> expansions,
    ImmutableMap<Variable, String> types,
    List<Dependence> dependences,
    Condition needs,
    Separations separations,
    Prover prover) {

  public static AffineNest of(Study study) throws Refusal {
    return new Lifting(study).lift();
  }

  AffineNest with(List<Step> others, List<Scope> theirs) {
    return new AffineNest(
        study,
        coordinates,
        axes,
        others,
        theirs,
        expansions,
        types,
        Dependence.among(others, prover),
        needs,
        separations,
        prover);
  }

  /** The variables from outside that its steps assign, and of which all instances have just one. */
  public List<Variable> sharedNumbers() {
    return steps.stream()
        .flatMap(
            step ->
                step.parts().stream()
                    .flatMap(part -> part.mentions().stream())
                    .filter(variable -> step.writes(Touches.nameOf(variable))))
        .distinct()
        .filter(variable -> !study.range().contains(variable.offset()))
        .filter(
            variable ->
                study.nest().accesses().stream()
                    .noneMatch(access -> access.base().key().equals(Touches.nameOf(variable))))
        .toList();
  }

  public Scope scopeOf(Step step) {
    return scopes.get(step.number());
  }
}
