package heddle.generator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Target;
import heddle.testing.Execution;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One batch: annotates it, traces the original against the claims, and replays the outputs. */
final class Trial {
  private static final int QUOTED_LINES = 14;

  private record Attempt(int function, Call call, String encoded) {}

  /**
   * A call that is free of undefined behaviour.
   *
   * @param sharesWork whether a loop with a directive had two iterations or more
   */
  private record Traced(Attempt attempt, String hash, boolean sharesWork, String extents) {}

  private final Workshop workshop;
  private final List<Specimen> specimens;
  private final Listing listing;
  private final List<Observation> observations;

  private Trial(Workshop workshop, List<Specimen> specimens) {
    this.workshop = workshop;
    this.specimens = specimens;
    listing = new Listing(specimens);
    observations = specimens.stream().map(Observation::new).toList();
  }

  /** What was seen of each function, in order. */
  static List<Observation> run(Workshop workshop, List<Specimen> specimens, List<Runner> runners)
      throws IOException {
    Trial trial = new Trial(workshop, specimens);
    try {
      trial.check(runners);
      return trial.observations;
    } catch (Rejection rejection) {
      if (specimens.size() == 1) {
        trial.observations.get(0).add(rejection.of(specimens.get(0)));
        return trial.observations;
      }
      int half = specimens.size() / 2;
      List<Observation> both = new ArrayList<>(run(workshop, specimens.subList(0, half), runners));
      both.addAll(run(workshop, specimens.subList(half, specimens.size()), runners));
      return both;
    }
  }

  private void check(List<Runner> runners) throws IOException, Rejection {
    String source = listing.plain();
    FileResult whole = annotate(source, Target.OPENMP);
    List<Traced> calls = trace(whole);
    Map<Target, FileResult> results = new EnumMap<>(Map.of(Target.OPENMP, whole));
    for (Runner runner : runners) {
      // Verdicts are the same for every target, so no other function can get a directive.
      Set<Integer> promising =
          whole.loops().stream()
              .filter(Claims::isParallel)
              .map(loop -> Listing.numberIn(loop.function()))
              .filter(function -> runner.takes(specimens.get(function)))
              .collect(Collectors.toSet());
      if (!results.containsKey(runner.target())) {
        results.put(runner.target(), annotate(Listing.only(source, promising), runner.target()));
      }
      replayChanges(
          runner, source, new String(results.get(runner.target()).output(), UTF_8), calls);
    }
  }

  /** A function that Heddle left byte for byte as it was needs no second run. */
  private void replayChanges(Runner runner, String source, String output, List<Traced> calls)
      throws IOException, Rejection {
    Map<Integer, String> sections = Listing.sectionsOf(output);
    Set<Integer> changed =
        Maps.difference(Listing.sectionsOf(source), sections).entriesDiffering().keySet();
    changed.stream()
        .filter(function -> function >= 0)
        .forEach(
            function -> observations.get(function).wrote(sections.get(function), runner.target()));
    if (changed.isEmpty()) {
      return;
    }
    workshop.build(runner, Listing.only(output, changed) + listing.callers(changed::contains));
    List<Traced> left =
        calls.stream().filter(call -> changed.contains(call.attempt.function)).toList();
    while (!left.isEmpty()) {
      left = replay(runner, left);
    }
  }

  private FileResult annotate(String source, Target target) throws Rejection {
    FileResult result =
        Annotator.annotate(source, target, specimens.get(0).minWork(), workshop.restructures);
    for (LoopResult loop : result.loops()) {
      if (loop.internalFault()) {
        fault(
            Listing.numberIn(loop.function()),
            Fault.Kind.INTERNAL,
            target + ": " + loop.reason().map(LoopResult.Reason::message).orElse("a fault"));
      }
    }
    return result;
  }

  private List<Traced> trace(FileResult result) throws IOException, Rejection {
    String output = new String(result.output(), UTF_8);
    String top = output.substring(0, output.indexOf(Listing.START));
    Set<String> inserted = Markup.names(top);
    List<Attempt> attempts = new ArrayList<>();
    Map<Listing.Site, Listing.Probe> probes = new HashMap<>();
    for (int function = 0; function < specimens.size(); function++) {
      for (Call call : specimens.get(function).calls()) {
        attempt(attempts, function, call);
      }
    }
    for (Listing.Site site : listing.sites()) {
      LoopResult loop =
          result.loops().stream()
              .filter(each -> each.line() == site.line())
              .findFirst()
              .orElseThrow(
                  () -> new Rejection(Fault.Kind.INTERNAL, "no result for loop " + site.number()));
      Claims claims = new Claims(specimens.get(site.function()), site, loop, inserted);
      probes.put(site, claims.probe());
      claims.witnessCall().ifPresent(call -> attempt(attempts, site.function(), call));
    }
    workshop.build(
        Runner.TRACE,
        top
            + "#include \"trace.h\"\n"
            + listing.traced(probes::get)
            + listing.callers(function -> true));
    Execution run = workshop.run(Runner.TRACE, attempts.stream().map(Attempt::encoded).toList());
    return read(run.succeeded().out(), attempts);
  }

  private void attempt(List<Attempt> attempts, int function, Call call) {
    attempts.add(
        new Attempt(
            function,
            call,
            call.encode(function, attempts.size(), specimens.get(function).types())));
  }

  private List<Traced> read(String printed, List<Attempt> attempts) {
    List<Traced> calls = new ArrayList<>();
    for (String line : printed.lines().toList()) {
      boolean isFault = line.startsWith("fault");
      List<String> words = Splitter.on(' ').limit(isFault ? 4 : 9).splitToList(line);
      Attempt attempt = attempts.get(Integer.parseInt(words.get(1)));
      if (isFault) {
        fault(attempt, Fault.Kind.valueOf(words.get(2)), words.get(3));
      } else {
        calls.add(new Traced(attempt, words.get(2), words.get(3).equals("1"), words.get(8)));
        observations
            .get(attempt.function)
            .traced(words.subList(4, 8).stream().map(Integer::valueOf).toList());
      }
    }
    return calls;
  }

  /** Gives the calls that are still to run after one ended the program. */
  private List<Traced> replay(Runner runner, List<Traced> calls) throws IOException {
    Execution run =
        workshop.run(
            runner, calls.stream().map(call -> call.attempt.encoded + " " + call.extents).toList());
    List<String> lines =
        run.out().lines().filter(line -> line.matches("\\p{XDigit}+ [01]")).toList();
    for (int i = 0; i < lines.size(); i++) {
      Traced call = calls.get(i);
      if (!lines.get(i).startsWith(call.hash + " ")) {
        fault(call.attempt, runner.kind(), "the results differ under " + runner.build());
      } else if (call.sharesWork && lines.get(i).endsWith(" 1")) {
        observations.get(call.attempt.function).ranInParallel(runner.target());
      }
    }
    if (lines.size() == calls.size()) {
      return List.of();
    }
    Attempt last = calls.get(lines.size()).attempt;
    fault(
        last,
        runner.kind(),
        "status %d under %s\n%s"
            .formatted(
                run.status(),
                runner.build(),
                run.err().lines().limit(QUOTED_LINES).collect(joining("\n"))));
    return calls.stream()
        .skip(lines.size())
        .filter(call -> call.attempt.function != last.function)
        .toList();
  }

  private void fault(Attempt attempt, Fault.Kind kind, String detail) {
    fault(attempt.function, kind, "with " + attempt.call.describe() + ":\n" + detail);
  }

  private void fault(int function, Fault.Kind kind, String detail) {
    observations.get(function).add(new Fault(kind, specimens.get(function), detail));
  }
}
