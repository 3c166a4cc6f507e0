package heddle.restructure;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import heddle.symbolic.Atom;
import heddle.symbolic.Poly;
import java.util.List;

/**
 * A place in new code.
 *
 * @param values those of the atoms that are known there, in the counters of the loops around it
 * @param names those of these counters
 */
record Instance(ImmutableMap<Atom, Poly> values, ImmutableSet<String> names) {
  static final Instance OUTSIDE = new Instance(ImmutableMap.of(), ImmutableSet.of());

  Poly valueOf(Poly value) {
    return value.map(atom -> values.getOrDefault(atom, Poly.of(atom)));
  }

  Instance with(Atom atom, Poly value) {
    return new Instance(
        ImmutableMap.<Atom, Poly>builder().putAll(values).put(atom, value).buildKeepingLast(),
        names);
  }

  /** The same, with some atoms at values that are written in those known so far. */
  Instance at(List<Atom> atoms, List<Poly> others) {
    Instance all = this;
    for (int i = 0; i < atoms.size(); i++) {
      all = all.with(atoms.get(i), valueOf(others.get(i)));
    }
    return all;
  }

  Instance naming(String name) {
    return new Instance(values, ImmutableSet.<String>builder().addAll(names).add(name).build());
  }
}
