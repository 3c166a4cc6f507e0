package heddle.driver;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import heddle.diagnostic.Reason;
import heddle.directives.Conditionals;
import heddle.edit.Insertion;
import heddle.emit.Emitter;
import heddle.ir.Unit;
import heddle.plan.Region;
import heddle.syntax.Expression;
import heddle.syntax.Identity;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Chooses one set of regions for text that has several meanings.
 *
 * <p>A region stays only if, in each other meaning, it is either what that one would have written
 * too, or surely switched off: by its test for an instance, by its {@code #if}, or by a macro that
 * its guard pins. A reading of the file that lacks its function must skip its text, unless a macro
 * gives the function another name there. Instances that would write the same text share one copy.
 */
final class Agreement {
  private static final Reason DIFFERS =
      FileAnalysis.generic(
          "no one directive suits all the instances and includers of its function");

  private static final Reason FLAGS_DIFFER =
      FileAnalysis.generic("no one directive suits all the flags that its file is compiled with");

  /** Stands for any instance, so that the texts of two can be compared. */
  private static final List<Expression> SOME_INSTANCE = List.of(Expression.of(1));

  private final Emitter emitter;
  private final Map<Wording, Region> chosen = new LinkedHashMap<>();
  private final SetMultimap<Meaning.Text, Wording> chosenIn = HashMultimap.create();
  private final List<Meaning> meanings = new ArrayList<>();

  /** All that a region inserts, but for the tests of its instances. */
  private record Wording(List<Insertion> text, List<Range> callees) {}

  /** {@code all} are the meanings of the functions in some readings of one file. */
  Agreement(List<Unit> readings, List<Meaning> all, Emitter emitter) {
    this.emitter = emitter;
    ListMultimap<Meaning.Text, Meaning> byText = Multimaps.index(all, Meaning::text);
    for (Meaning meaning : all) {
      List<Meaning> peers = new ArrayList<>(byText.get(meaning.text()));
      List<Unit> strangers = new ArrayList<>();
      for (Unit reading : meaning.regions().isEmpty() ? List.<Unit>of() : readings) {
        if (peers.stream().noneMatch(peer -> peer.isIn(reading))) {
          List<Meaning> renamed =
              all.stream()
                  .filter(other -> other.isIn(reading))
                  .filter(other -> other.function().range().overlaps(meaning.function().range()))
                  .toList();
          peers.addAll(renamed);
          if (renamed.isEmpty()) {
            strangers.add(reading);
          }
        }
      }
      List<Region> refused = new ArrayList<>();
      for (Region region : meaning.regions()) {
        boolean agreed =
            peers.stream().allMatch(other -> accepts(other, region, meaning))
                && strangers.stream().allMatch(reading -> leavesOut(reading, region));
        if (!agreed || !choose(region, meaning.text(), peers)) {
          refused.add(region);
        }
      }
      boolean shared = meaning.unit().syntax().header() || readings.size() == 1;
      meanings.add(meaning.without(refused::contains, shared ? DIFFERS : FLAGS_DIFFER));
    }
  }

  List<Region> regions() {
    return List.copyOf(chosen.values());
  }

  /** The meanings with the regions that were chosen, and that none of some failures took away. */
  List<Meaning> meaningsDespite(Map<Region, Reason> failures) {
    List<Meaning> left = new ArrayList<>(meanings);
    failures.forEach(
        (failed, reason) ->
            left.replaceAll(
                each ->
                    each.without(region -> wordingOf(region).equals(wordingOf(failed)), reason)));
    return left;
  }

  private boolean accepts(Meaning other, Region region, Meaning author) {
    Identity identity = other.function().identity();
    if (other.isTemplate()
        || (other.function().instance()
            && !identity.tests().equals(author.function().identity().tests()))) {
      return true;
    }
    return other.regions().stream()
            .filter(own -> own.range().equals(region.range()))
            .anyMatch(own -> wordingOf(own).equals(wordingOf(region)))
        || leavesOut(other.unit(), region)
        // Clauses apply even if their test fails, and only a header's macros are known to be
        // integers.
        || (identity.obstacle().isEmpty()
            && (region.copied() || other.unit().syntax().header())
            && failsAPin(other.function(), author.function()));
  }

  private static boolean leavesOut(Unit reading, Region region) {
    return reading.syntax().skipped().stream().anyMatch(text -> text.contains(region.range()))
        || region.build().filter(test -> new Conditionals(reading).fails(test)).isPresent();
  }

  private static boolean failsAPin(SourceFunction other, SourceFunction author) {
    SetMultimap<String, BigInteger> values = HashMultimap.create();
    other.folded().forEach(use -> values.put(use.spelling(), use.value()));
    return author.folded().stream()
        .filter(pin -> !pin.spelling().isEmpty() && values.containsKey(pin.spelling()))
        .anyMatch(pin -> !values.containsEntry(pin.spelling(), pin.value()));
  }

  private boolean choose(Region region, Meaning.Text function, List<Meaning> peers) {
    Wording wording = wordingOf(region);
    if (peers.stream()
        .map(Meaning::text)
        .distinct()
        .flatMap(text -> chosenIn.get(text).stream())
        .anyMatch(
            each -> !each.equals(wording) && collide(requireNonNull(chosen.get(each)), region))) {
      return false;
    }
    chosenIn.put(function, wording);
    chosen.merge(
        wording,
        region,
        (first, next) ->
            first.forInstances(
                Stream.concat(first.instances().stream(), next.instances().stream())
                    .distinct()
                    .toList()));
    return true;
  }

  /** Copies for different instances may nest, but their braces can't cross. */
  private static boolean collide(Region first, Region second) {
    boolean nested =
        first.range().contains(second.range()) || second.range().contains(first.range());
    boolean exclusive =
        !first.instances().isEmpty()
            && !second.instances().isEmpty()
            && Collections.disjoint(first.instances(), second.instances());
    return first.range().overlaps(second.range()) && !(nested && exclusive);
  }

  private Wording wordingOf(Region region) {
    return new Wording(
        emitter.textOf(region.instances().isEmpty() ? region : region.forInstances(SOME_INSTANCE)),
        region.callees());
  }
}
