package heddle.races;

import com.google.common.math.LongMath;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.probes.Occurrence;
import heddle.probes.Probe;
import heddle.probes.Scope;
import heddle.solver.Prover;
import heddle.symbolic.Poly;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/** Fits a section to what the device touches, where each end is off by a constant. */
final class Resizing {
  private static final int MAX_BITS = 30;

  private Resizing() {}

  /** Only a section that is too long shrinks, as a host may use more of it than the device. */
  static Optional<Fix> of(
      Evaluations evaluations, Occurrence at, Scope.Datum datum, boolean shrink) {
    try {
      Scene scene = evaluations.sceneOf(at);
      Scene.Mark entry =
          scene.marks.stream()
              .filter(mark -> mark.probe().kind() == Probe.Kind.ENTER)
              .findFirst()
              .orElseThrow();
      Mapping mapping = Mapping.of(scene, entry, at.scope().data().indexOf(datum));
      List<Step> steps =
          scene.steps.stream().filter(step -> step.base().equals(mapping.base())).toList();
      if (steps.isEmpty() || mapping.lows().isEmpty()) {
        return Optional.empty();
      }
      Prover prover = Separation.numbers(scene.premises(any -> true).prover());
      long unit = mapping.base().shape().rank() == 1 ? mapping.base().shape().elementBytes() : 1;
      long[] missing = {Long.MIN_VALUE, Long.MIN_VALUE};
      for (Step step : steps) {
        for (int end = 0; end < 2; end++) {
          Poly margin = mapping.marginsOf(step.access()).get(end);
          Optional<Poly> least =
              Ranges.of(margin, step.access().domain(), scene.nest().id(), prover)
                  .filter(Bounds::exact)
                  .map(Bounds::low)
                  .filter(value -> value.isConstant() && value.constant().bitLength() < MAX_BITS);
          if (least.isEmpty()) {
            return Optional.empty();
          }
          long elements =
              LongMath.divide(-least.get().constant().longValue(), unit, RoundingMode.CEILING);
          missing[end] =
              Math.max(missing[end], shrink && end == 1 ? elements : Math.max(0, elements));
        }
      }
      return missing[0] == 0 && missing[1] == 0
          ? Optional.empty()
          : Fixes.widened(at, datum, (int) missing[0], (int) missing[1]);
    } catch (Doubt unknown) {
      return Optional.empty();
    }
  }
}
