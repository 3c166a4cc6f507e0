package heddle.cli;

import com.google.common.collect.Iterables;
import heddle.api.LoopResult;
import heddle.api.Verification;
import heddle.report.Remark;
import heddle.report.Spelling;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Tells a terminal what verification found. The outcome comes last. */
record VerifySummary(Verification verification, Terminal terminal) {
  private static final int SHOWN_LOOPS = 10;

  void show() {
    verification.regions().stream()
        .filter(region -> region.taken() + region.failed() > 0)
        .forEach(this::region);
    unreached();
    verification.profile().ifPresent(this::profile);
    verification.timing().ifPresent(this::timing);
    verification.notes().forEach(note -> lines(terminal, terminal::say, "heddle: note: " + note));
    verification.gaps().forEach(gap -> lines(terminal, terminal::say, "heddle: warning: " + gap));
    verification.problems().forEach(problem -> show(problem, terminal));
    if (verification.passed()) {
      pass(verification.match().orElseThrow());
    }
  }

  static void show(Verification.Problem problem, Terminal terminal) {
    if (problem.kind() == Verification.Problem.Kind.UNVERIFIABLE) {
      lines(terminal, terminal::error, problem.message());
    } else {
      lines(terminal, terminal::found, "heddle: fault: " + problem.message());
    }
  }

  private void region(Verification.Region region) {
    terminal.say(
        place(region.path(), region.loop())
            + (region.guarded()
                ? ": guard taken "
                    + count(region.taken(), "time")
                    + ", failed "
                    + count(region.failed(), "time")
                : ": no guard, entered " + count(region.taken(), "time")));
  }

  private void unreached() {
    List<String> places =
        verification.regions().stream()
            .filter(region -> region.taken() + region.failed() == 0)
            .map(region -> place(region.path(), region.loop()))
            .toList();
    places.stream().limit(SHOWN_LOOPS).forEach(place -> terminal.say(place + ": never reached"));
    if (places.size() > SHOWN_LOOPS) {
      terminal.say("and " + (places.size() - SHOWN_LOOPS) + " more never reached");
    }
  }

  private void profile(Verification.Profile profile) {
    terminal.say(
        "profile: "
            + percent(profile.parallelShare())
            + " of the serial run became parallel, going by "
            + count(profile.samples(), "sample"));
    profile.hottestRefusal().ifPresent(this::refusal);
    terminal.say("   time  serial  loop");
    for (Verification.LoopTime time : Iterables.limit(profile.loops(), SHOWN_LOOPS)) {
      LoopResult loop = time.loop();
      terminal.say(
          String.format(
              Locale.ROOT,
              "%7s %7s  %s in %s, %s",
              percent(time.share()),
              percent(time.serialShare()),
              place(time.path(), loop),
              loop.function(),
              loop.action() == LoopResult.Action.LEFT
                  ? "left" + loop.reason().map(why -> " (" + why.code() + ")").orElse("")
                  : Spelling.of(loop.action())));
    }
  }

  private void refusal(Verification.LoopTime time) {
    terminal.say("hottest refusal, with " + percent(time.serialShare()) + " of the run:");
    terminal.say("  " + Remark.headline(time.path(), time.loop()));
    time.loop()
        .reason()
        .flatMap(LoopResult.Reason::advice)
        .ifPresent(advice -> terminal.say("  to unblock it: " + advice));
  }

  private void timing(Verification.Timing timing) {
    String spread =
        timing.runs() == 1
            ? "one run"
            : String.format(
                Locale.ROOT,
                "%.2f to %.2f over %d runs",
                timing.lowestSpeedUp(),
                timing.highestSpeedUp(),
                timing.runs());
    terminal.say(
        String.format(
            Locale.ROOT,
            "speed-up: %.2f (%s); original %.3f s, output %.3f s",
            timing.speedUp(),
            spread,
            timing.originalMedian(),
            timing.outputMedian()));
  }

  private void pass(Verification.Match match) {
    String inexact =
        match.inexact() == 0
            ? ""
            : String.format(
                Locale.ROOT,
                ", with %s off by at most %.1e (relative)",
                count(match.inexact(), "number"),
                match.largestError());
    terminal.say(
        "heddle: "
            + (verification.gaps().isEmpty() ? "passed" : "passed, but the pass is empty")
            + ": same results in "
            + count(match.lines(), "line")
            + inexact);
  }

  private static void lines(Terminal terminal, Consumer<String> first, String message) {
    message.lines().limit(1).forEach(first);
    message.lines().skip(1).forEach(terminal::say);
  }

  private static String place(Path path, LoopResult loop) {
    return path + ":" + loop.line() + ":" + loop.column();
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
