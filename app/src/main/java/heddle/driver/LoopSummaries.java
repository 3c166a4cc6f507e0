package heddle.driver;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import heddle.api.LoopResult;
import heddle.edit.Stripped;
import heddle.plan.Region;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives one result for each loop of the text, however many meanings its function has. */
final class LoopSummaries {
  private record Key(Meaning.Text function, Range loop, int ordinal) {}

  private record Described(Meaning meaning, Outcome outcome, LoopResult result) {}

  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<LoopResult> results = new ArrayList<>();

  LoopSummaries(SourceText input, Stripped stripped, List<Meaning> meanings, boolean device) {
    Map<Key, List<Described>> loops = new LinkedHashMap<>();
    List<Region> everywhere =
        meanings.stream()
            .flatMap(meaning -> meaning.regions().stream())
            .filter(region -> region.instances().isEmpty())
            .toList();
    for (Meaning meaning : meanings) {
      // A lambda's loop may be enclosed in a region of the function around it.
      List<Region> regions = new ArrayList<>(meaning.regions());
      everywhere.stream()
          .filter(region -> region.range().contains(meaning.function().range()))
          .forEach(regions::add);
      LoopResults describer = new LoopResults(input, stripped, regions, device);
      Multiset<Range> seen = HashMultiset.create();
      for (Outcome outcome : meaning.outcomes()) {
        Range range = outcome.loop().range();
        loops
            .computeIfAbsent(
                new Key(meaning.text(), range, seen.add(range, 1)), k -> new ArrayList<>())
            .add(new Described(meaning, outcome, describer.of(outcome)));
      }
    }
    loops.entrySet().stream()
        .sorted(Comparator.comparingInt(loop -> loop.getKey().loop().start()))
        .forEach(loop -> add(loop.getValue()));
  }

  /** In source order. */
  List<LoopResult> results() {
    return results;
  }

  /** The outcomes that the results show. */
  List<Outcome> outcomes() {
    return outcomes;
  }

  private void add(List<Described> all) {
    List<Described> real = all.stream().filter(each -> !each.meaning().isTemplate()).toList();
    Described shown =
        Collections.min(
            real.isEmpty() ? all : real, Comparator.comparingInt(each -> rank(each.result())));
    outcomes.add(shown.outcome());
    results.add(
        shown.meaning().function().identity().tests().isEmpty() && real.size() <= 1
            ? shown.result()
            : withOthers(shown, real));
  }

  /** What the output does comes first, and then what keeps a loop serial. */
  private static int rank(LoopResult loop) {
    return switch (loop.action()) {
      case ANNOTATED -> 0;
      case ENCLOSED -> 1;
      case LEFT ->
          switch (loop.verdict()) {
            case SERIAL -> 2;
            case UNKNOWN -> 3;
            case GUARDED, PARALLEL -> 4;
          };
    };
  }

  private static LoopResult withOthers(Described shown, List<Described> all) {
    LoopResult loop = shown.result();
    Set<String> notes = new LinkedHashSet<>(loop.notes());
    List<String> conditions = new ArrayList<>(loop.conditions());
    LoopResult.Verdict verdict = loop.verdict();
    List<String> tests = new ArrayList<>();
    for (Described each : all) {
      Optional<String> test = each.meaning().function().identity().test().map(Expression::print);
      if (each.result().action() != LoopResult.Action.LEFT) {
        test.filter(text -> !tests.contains(text)).ifPresent(tests::add);
      } else if (!each.result().reason().equals(loop.reason())) {
        String place =
            test.map(text -> "where " + text + ", ")
                .orElse("in another instance, includer or build: ");
        each.result().reason().ifPresent(why -> notes.add(place + why.message()));
      }
    }
    if (!tests.isEmpty()) {
      notes.add("instances run the original loop unless " + String.join(" || ", tests));
    }
    if (verdict == LoopResult.Verdict.PARALLEL
        && all.stream().anyMatch(each -> each.result().verdict() != LoopResult.Verdict.PARALLEL)) {
      verdict = LoopResult.Verdict.GUARDED;
      shown.meaning().function().identity().test().ifPresent(test -> conditions.add(test.print()));
    }
    return new LoopResult(
        loop.line(),
        loop.column(),
        loop.function(),
        verdict,
        loop.action(),
        loop.reason(),
        loop.places(),
        List.copyOf(notes),
        conditions,
        loop.clauses(),
        loop.bounds(),
        loop.accessesSeen(),
        loop.accessesBounded(),
        all.stream().anyMatch(each -> each.result().internalFault()),
        loop.assumed(),
        loop.transfers(),
        loop.restructured());
  }
}
