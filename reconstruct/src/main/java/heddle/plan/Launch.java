package heddle.plan;

import static java.util.stream.Collectors.toSet;

import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.plan.Stacks.Stack;
import heddle.syntax.Range;
import heddle.verdict.Study;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A kernel or a stretch, by the ids of a nest's loops.
 *
 * @param around those on the host that repeat it, outermost first
 * @param loops those that the device runs
 * @param spread those of them whose iterations it runs at the same time
 */
record Launch(List<Integer> around, Set<Integer> loops, Set<Integer> spread) {

  static Launch of(Nest nest, Stack kernel) {
    Loop outer = kernel.outer().loop();
    return new Launch(
        outer.around(),
        within(nest, Set.of(outer.id())),
        Stream.concat(kernel.loops().stream(), kernel.lanes().stream())
            .map(each -> each.loop().id())
            .collect(toSet()));
  }

  static Launch of(Study study, Range stretch) {
    return new Launch(
        around(study, stretch),
        within(study.nest(), Set.copyOf(loopsWhose(study, stretch::contains))),
        Set.of());
  }

  /** The loops of a study whose text holds some statements, outermost first. */
  static List<Integer> around(Study study, Range statements) {
    return loopsWhose(
        study, text -> text.start() < statements.start() && statements.end() <= text.end());
  }

  private static List<Integer> loopsWhose(Study study, Predicate<Range> text) {
    return study.subject().nests().sites().stream()
        .filter(site -> text.test(site.source().range()))
        .map(study.nest()::loopAt)
        .flatMap(Optional::stream)
        .map(Loop::id)
        .sorted()
        .toList();
  }

  /** Some loops, and those inside them. */
  static Set<Integer> within(Nest nest, Set<Integer> loops) {
    return nest.loops().stream()
        .filter(
            loop -> loops.contains(loop.id()) || loop.around().stream().anyMatch(loops::contains))
        .map(Loop::id)
        .collect(toSet());
  }
}
