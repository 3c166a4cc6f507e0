package heddle.report;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import heddle.api.LoopResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The loops of a report in the orders that its formats share. Ties keep the order of the input. */
public final class Ranking {
  /** The refusals with one code, the costliest first. */
  public record Cause(String code, List<Entry> loops) {
    /** That of the costliest loop. A sum would count nested loops twice. */
    public Optional<Double> cost() {
      return loops.get(0).cost();
    }

    public Optional<String> advice() {
      return loops.get(0).refusal().flatMap(LoopResult.Reason::advice);
    }
  }

  private record Place(String path, int line, int column) {}

  private final List<Entry> entries = new ArrayList<>();

  public Ranking(RunReport report) {
    Map<Place, Measurements.Loop> measured = new HashMap<>();
    for (Measurements.Loop loop :
        report.measurements().map(Measurements::loops).orElse(List.of())) {
      measured.putIfAbsent(new Place(loop.path(), loop.line(), loop.column()), loop);
    }
    for (int f = 0; f < report.files().size(); f++) {
      FileReport file = report.files().get(f);
      for (int i = 0; i < file.loops().size(); i++) {
        LoopResult loop = file.loops().get(i);
        Place place = new Place(file.path(), loop.line(), loop.column());
        entries.add(new Entry(file, f, loop, i, Optional.ofNullable(measured.get(place))));
      }
    }
  }

  public List<Entry> inInputOrder() {
    return List.copyOf(entries);
  }

  /** All loops, those that took the most time first. */
  public List<Entry> byTime() {
    return entries.stream().sorted(comparingDouble(each -> -each.share().orElse(0.0))).toList();
  }

  /** The loops that took some time or ran a guard, in the same order. */
  public List<Entry> seenRunning() {
    return byTime().stream()
        .filter(each -> each.share().orElse(0.0) > 0 || each.guard().isPresent())
        .toList();
  }

  /** The refusal that keeps the most time serial, if any was measured. */
  public Optional<Entry> hottestRefusal() {
    return refusals().findFirst().filter(each -> each.cost().orElse(0.0) > 0);
  }

  /** The hottest refusal, then all other loops by time. */
  List<Entry> byUrgency() {
    List<Entry> order = new ArrayList<>(byTime());
    hottestRefusal()
        .ifPresent(hottest -> Collections.rotate(order.subList(0, order.indexOf(hottest) + 1), 1));
    return order;
  }

  /** By time where it was measured, and then by the number of loops. */
  public List<Cause> causes() {
    return refusals()
        .collect(
            groupingBy(each -> each.refusal().orElseThrow().code(), LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .map(group -> new Cause(group.getKey(), group.getValue()))
        .sorted(
            comparingDouble((Cause cause) -> -cause.cost().orElse(0.0))
                .thenComparingInt(cause -> -cause.loops().size())
                .thenComparing(Cause::code))
        .toList();
  }

  private Stream<Entry> refusals() {
    return entries.stream()
        .filter(each -> each.refusal().isPresent())
        .sorted(
            comparingDouble((Entry each) -> -each.cost().orElse(0.0))
                // Of a nest whose loops cost the same, the innermost is the one to work on.
                .thenComparingDouble(each -> each.share().orElse(0.0))
                .thenComparingInt(each -> each.cost().orElse(0.0) > 0 ? -each.loop().line() : 0));
  }
}
