package heddle.restructure;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import heddle.affine.Axis;
import heddle.affine.Dependence;
import heddle.affine.Step;
import heddle.symbolic.Poly;
import java.util.List;

/** What a loop counts: for each of some steps, an affine function of its coordinates. */
record Row(ImmutableMap<Step, Poly> values) {
  /** The order of a loop that is around all the steps in the source. */
  static Row of(Axis axis, List<Step> steps) {
    return new Row(Maps.toMap(steps, step -> axis.order()));
  }

  Poly at(Step step) {
    return requireNonNull(values.get(step));
  }

  Row plus(Row other) {
    return new Row(Maps.toMap(values.keySet(), step -> at(step).plus(other.at(step))));
  }

  boolean spans(Dependence dependence) {
    return values.containsKey(dependence.from()) && values.containsKey(dependence.to());
  }

  Poly distanceOf(Dependence dependence) {
    return Dependence.distance(at(dependence.from()), at(dependence.to()));
  }
}
