package heddle.affine;

import com.google.common.collect.Lists;
import heddle.syntax.Outline;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What must be declared, in this order, for some of a step's text to mean what it did.
 *
 * @param privates variables from outside the step that it sets before it reads them
 */
public record Scope(
    List<Axis> counters,
    List<Expansion> expansions,
    List<Outline.Part> definitions,
    List<Variable> privates) {

  /** The part of it that some variables need, at any remove. */
  public Scope keeping(Collection<Variable> mentions) {
    Set<Variable> needed = new HashSet<>(mentions);
    List<Outline.Part> kept = new ArrayList<>();
    for (Outline.Part definition : Lists.reverse(definitions)) {
      if (!Collections.disjoint(definition.declared(), needed)) {
        kept.add(0, definition);
        needed.addAll(definition.mentions());
      }
    }
    return new Scope(
        counters.stream().filter(axis -> needed.contains(axis.counter())).toList(),
        expansions.stream().filter(each -> needed.contains(each.variable())).toList(),
        List.copyOf(kept),
        privates.stream().filter(needed::contains).toList());
  }

  /** The axes that the values of its variables may change with. */
  public List<Axis> axes(Step step) {
    return step.axes().stream()
        .filter(
            axis ->
                counters.stream().anyMatch(own -> own.value().mentions(axis.atom()))
                    || expansions.stream().anyMatch(each -> each.axes().contains(axis)))
        .toList();
  }

  Stream<Variable> variables() {
    return Stream.of(
            counters.stream().map(Axis::counter),
            expansions.stream().map(Expansion::variable),
            definitions.stream().flatMap(part -> part.mentions().stream()),
            privates.stream())
        .flatMap(each -> each);
  }
}
