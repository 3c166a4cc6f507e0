package heddle.cli;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import heddle.api.LoopResult;
import heddle.api.Verification;
import heddle.api.Verification.Problem;
import heddle.report.Measurements;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts what verification found in the terms of the reports. */
final class VerifyMeasurements {
  private VerifyMeasurements() {}

  private record Key(Path path, int line, int column) {
    Key(Path path, LoopResult loop) {
      this(path, loop.line(), loop.column());
    }
  }

  static Measurements of(Verification verification) {
    boolean differs =
        verification.problems().stream().anyMatch(each -> each.kind() == Problem.Kind.DIFFERENCE);
    return new Measurements(
        Optional.of(outcome(verification)),
        verification.timing().map(VerifyMeasurements::timing),
        differs ? Optional.of(false) : verification.match().map(match -> true),
        verification.profile().map(Verification.Profile::parallelShare),
        Streams.concat(
                verification.problems().stream().map(Problem::message),
                verification.gaps().stream(),
                verification.notes().stream())
            .toList(),
        loops(verification));
  }

  private static Measurements.Outcome outcome(Verification verification) {
    if (verification.passed()) {
      return verification.gaps().isEmpty()
          ? Measurements.Outcome.PASSED
          : Measurements.Outcome.EMPTY;
    }
    return verification.problems().stream()
            .allMatch(each -> each.kind() == Problem.Kind.UNVERIFIABLE)
        ? Measurements.Outcome.UNVERIFIED
        : Measurements.Outcome.FAILED;
  }

  private static Measurements.Timing timing(Verification.Timing timing) {
    return new Measurements.Timing(
        timing.originalMedian(),
        timing.outputMedian(),
        timing.speedUp(),
        timing.lowestSpeedUp(),
        timing.highestSpeedUp(),
        timing.runs());
  }

  private static List<Measurements.Loop> loops(Verification verification) {
    Map<Key, Verification.LoopTime> times = new LinkedHashMap<>();
    verification.profile().stream()
        .flatMap(profile -> profile.loops().stream())
        .forEach(time -> times.put(new Key(time.path(), time.loop()), time));
    Map<Key, Measurements.Guard> guards = new LinkedHashMap<>();
    verification.regions().stream()
        .filter(Verification.Region::guarded)
        .forEach(
            region ->
                guards.put(
                    new Key(region.path(), region.loop()),
                    new Measurements.Guard(region.taken(), region.failed())));
    return Sets.union(times.keySet(), guards.keySet()).stream()
        .map(
            key ->
                new Measurements.Loop(
                    key.path().toString(),
                    key.line(),
                    key.column(),
                    Optional.ofNullable(times.get(key)).map(Verification.LoopTime::share),
                    Optional.ofNullable(times.get(key)).map(Verification.LoopTime::serialShare),
                    Optional.ofNullable(guards.get(key))))
        .toList();
  }
}
