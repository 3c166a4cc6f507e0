package heddle.generator;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import heddle.api.LoopResult;
import heddle.api.LoopResult.Verdict;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What Heddle says about one loop, as calls of {@code trace.h} to make just before the loop runs. A
 * claim that can't be written in C at that place is left out.
 */
final class Claims {
  private static final String PREMISE = "the bounds hold if ";
  private static final Pattern RANGE = Pattern.compile("\\[(.*) \\.\\. (.*?)](?:\\[\\*])*");
  private static final Pattern WITNESS =
      Pattern.compile(
          "(?:with (.*), )?(\\w+) = (-?\\d{1,18}) writes (.*) and \\2 = (-?\\d{1,18}) (reads|writes) it.*");
  private static final Pattern INSERTED = Pattern.compile("(?i)\\b(heddle_\\w+)(\\(?)");
  private static final Pattern VALUE = Pattern.compile("(.*) = (-?\\d{1,18})");
  private static final Pattern TOO_LARGE_FOR_C = Pattern.compile("\\d{20}");
  private static final Pattern BASE = Pattern.compile("[A-Za-z_]\\w*(?:->\\w+)?");
  private static final Pattern INTEGER = Pattern.compile("(?<![\\w.>])(?:[nmkijlwe]|step)\\b");
  private static final Set<String> KEYWORDS =
      Set.of(
          "min",
          "max",
          "floor",
          "sizeof",
          "char",
          "short",
          "int",
          "long",
          "signed",
          "unsigned",
          "double",
          "const",
          "void");

  private final Specimen specimen;
  private final Listing.Site site;
  private final LoopResult loop;
  private final Set<String> inserted;

  /**
   * @param inserted the names in what Heddle put at the top of its output, which conditions may use
   */
  Claims(Specimen specimen, Listing.Site site, LoopResult loop, Set<String> inserted) {
    this.specimen = specimen;
    this.site = site;
    this.loop = loop;
    this.inserted = inserted;
  }

  static boolean isParallel(LoopResult loop) {
    return loop.verdict() == Verdict.PARALLEL || loop.verdict() == Verdict.GUARDED;
  }

  Listing.Probe probe() {
    String entry =
        "trace_enter(%d, %d, %d);\n"
            .formatted(
                site.number(),
                site.innerLoops(),
                loop.action() == LoopResult.Action.ANNOTATED ? 1 : 0);
    return new Listing.Probe(
        entry
            + conditions()
            + covers()
            + premise()
            + ranges()
            + witness().map(this::claimOf).orElse(""),
        " trace_iterate(" + witness().map(match -> match.group(2)).orElse("0") + ");");
  }

  /** A call in which the witness should be seen. */
  Optional<Call> witnessCall() {
    return witness().map(match -> Call.with(valuesOf(match)));
  }

  private String conditions() {
    String all =
        loop.conditions().stream().map(test -> " && (" + test + ")").collect(joining("", "1", ""));
    // A scan is reported in words, and an inspector's log is a local of the output. Only a replay
    // can test those guards.
    if (all.contains(" in every iteration")
        || INSERTED
            .matcher(all)
            .results()
            .anyMatch(use -> use.group(2).isEmpty() || !inserted.contains(use.group(1)))) {
      return "";
    }
    int parallel =
        loop.verdict() == Verdict.PARALLEL ? 1 : loop.verdict() == Verdict.GUARDED ? 2 : 0;
    String claim = "claim_conditions(%s, %d)".formatted(all, parallel);
    return loop.conditions().isEmpty() ? claim + ";\n" : "CLAIM(" + claim + ", claim_trapped())\n";
  }

  private String covers() {
    StringBuilder text = new StringBuilder("claim_cover(\"own\", PRIVATE);");
    for (String clause : loop.clauses()) {
      String cover = clause.matches("(last)?private.*") ? "PRIVATE" : "COMBINED";
      String list = clause.substring(clause.indexOf('(') + 1).replaceAll("\\[[^]]*]", "");
      for (String name : BASE.matcher(list).results().map(MatchResult::group).toList()) {
        text.append("claim_cover(\"%s\", %s);".formatted(name, cover));
        if (name.equals("a")) {
          // What a callee updates through its own parameter.
          text.append("claim_cover(\"to\", %s);".formatted(cover));
        }
      }
    }
    return text + "\n";
  }

  /** The bounds of a loop that has no guard may come with a condition of their own. */
  private String premise() {
    return loop.notes().stream()
        .filter(note -> note.startsWith(PREMISE))
        .map(note -> note.substring(PREMISE.length()))
        .map(test -> isSpellable(test) ? exact(test) : "0")
        .map("CLAIM(claim_premise(%s), claim_premise(0))\n"::formatted)
        .collect(joining());
  }

  private String ranges() {
    StringBuilder text = new StringBuilder();
    for (LoopResult.Bounds bounds : loop.bounds()) {
      String name = bounds.name();
      String unbounded = "claim_unbounded(\"" + name + "\")";
      Matcher range =
          RANGE.matcher(bounds.range().map(whole -> whole.substring(name.length())).orElse(""));
      if (range.matches() && isSpellable(name + " " + range.group(1) + " " + range.group(2))) {
        String how = (bounds.read() ? "READS" : "0") + (bounds.written() ? " | WRITES" : "");
        text.append(
            "CLAIM(claim_range(\"%s\", %s, %1$s, sizeof *(%1$s), %s, %s), %s)\n"
                .formatted(name, how, exact(range.group(1)), exact(range.group(2)), unbounded));
      } else if (!bounds.range().equals(Optional.of(name))) {
        text.append(unbounded).append(";\n");
      }
    }
    return text.toString();
  }

  private Optional<Matcher> witness() {
    if (!Collections.disjoint(specimen.shapes(), Shape.STEERED_BY_DATA)) {
      return Optional.empty();
    }
    return loop.notes().stream()
        .map(WITNESS::matcher)
        .filter(Matcher::matches)
        .filter(
            match ->
                site.counters().contains(match.group(2)) || site.scope().contains(match.group(2)))
        .filter(
            match ->
                givenIn(match).stream()
                    .allMatch(value -> VALUE.matcher(value).matches() && isSpellable(value)))
        .filter(match -> isSpellable(match.group(4)))
        .findFirst();
  }

  private String claimOf(Matcher witness) {
    String given =
        valuesOf(witness).entrySet().stream()
            .map(value -> " && " + exact(value.getKey()) + " == " + value.getValue())
            .collect(joining("", "1", ""));
    return "CLAIM(if (%s) claim_witness(&%s, %s, %s, %s), )\n"
        .formatted(
            given,
            witness.group(4),
            witness.group(3),
            witness.group(5),
            witness.group(6).equals("reads") ? "READS" : "WRITES");
  }

  private static List<String> givenIn(Matcher witness) {
    return witness.group(1) == null ? List.of() : Splitter.on(", ").splitToList(witness.group(1));
  }

  private static Map<String, Long> valuesOf(Matcher witness) {
    Map<String, Long> values = new LinkedHashMap<>();
    givenIn(witness).stream()
        .map(VALUE::matcher)
        .filter(Matcher::matches)
        .forEach(value -> values.put(value.group(1), Long.parseLong(value.group(2))));
    return values;
  }

  private boolean isSpellable(String text) {
    return !text.contains("?]")
        && !TOO_LARGE_FOR_C.matcher(text).find()
        && Markup.names(text).stream()
            .allMatch(name -> site.scope().contains(name) || KEYWORDS.contains(name));
  }

  /** Reports do their arithmetic in mathematical integers. */
  private static String exact(String expression) {
    return INTEGER.matcher(expression).replaceAll("(__int128)$0");
  }
}
