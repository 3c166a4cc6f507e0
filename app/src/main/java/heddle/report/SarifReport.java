package heddle.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import heddle.api.ConstructResult;
import heddle.api.LoopResult;
import heddle.api.LoopResult.Action;
import heddle.api.LoopResult.Place;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The report for editors and code scanning, in SARIF 2.1.0.
 *
 * <p>An annotated file's edits are one fix. Its loops share helper macros and data regions, so a
 * part of them might not compile.
 */
final class SarifReport {
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

  private final ObjectNode log = JsonReport.MAPPER.createObjectNode();
  private final ObjectNode run;
  private final ArrayNode rules;
  private final ArrayNode results;
  private final Map<String, Integer> ruleIndices = new LinkedHashMap<>();
  private final List<SarifFile> files;

  private SarifReport(RunReport report) {
    run = log.put("$schema", SCHEMA).put("version", "2.1.0").putArray("runs").addObject();
    rules = run.putObject("tool").putObject("driver").put("name", "Heddle").putArray("rules");
    run.put("columnKind", "utf16CodeUnits").put("defaultEncoding", "utf-8");
    run.putArray("newlineSequences").add("\r\n").add("\n").add("\r");
    results = run.putArray("results");
    files = report.files().stream().map(SarifFile::new).toList();
  }

  static byte[] of(RunReport report) throws IOException {
    SarifReport sarif = new SarifReport(report);
    new Ranking(report).byUrgency().forEach(sarif::addLoop);
    Checked.byUrgency(report).forEach(sarif::addConstruct);
    sarif.files.stream()
        .filter(file -> !file.report().edits().isEmpty() && file.report().constructs().isEmpty())
        .forEach(sarif::addFix);
    sarif.addInvocation();
    ObjectNode properties =
        sarif.run.putObject("properties").put("target", Spelling.of(report.target()));
    report.measurements().ifPresent(measured -> properties.putPOJO("measurements", measured));
    return JsonReport.print(sarif.log);
  }

  private void addLoop(Entry entry) {
    LoopResult loop = entry.loop();
    if (loop.action() == Action.ENCLOSED) {
      return;
    }
    SarifFile file = files.get(entry.fileIndex());
    Optional<LoopResult.Reason> refusal = entry.refusal();
    Optional<String> advice = refusal.flatMap(LoopResult.Reason::advice);
    String code = refusal.map(LoopResult.Reason::code).orElse("parallel");
    List<String> lines = new ArrayList<>(List.of(Remark.summary(loop)));
    lines.addAll(Remark.details(loop));
    lines.addAll(Figures.of(entry));
    advice.filter(text -> !loop.notes().contains(text)).ifPresent(t -> lines.add("advice: " + t));

    String title =
        refusal.isEmpty() ? "A loop can run in parallel" : "A loop gets no directive: " + code;
    ObjectNode result = addResult(code, title, advice, String.join("\n", lines));
    result.put("level", loop.internalFault() ? "error" : "note");
    entry
        .cost()
        .filter(cost -> refusal.isPresent())
        .ifPresent(c -> result.put("rank", Math.min(100, 100 * c)));
    ObjectNode location = result.putArray("locations").addObject();
    file.locate(location, keywordOf(loop));
    location
        .putArray("logicalLocations")
        .addObject()
        .put("name", loop.function())
        .put("kind", "function");
    relate(result, file, loop.places());
    result
        .putObject("properties")
        .put("verdict", Spelling.of(loop.verdict()))
        .put("action", Spelling.of(loop.action()));
  }

  private static void relate(ObjectNode result, SarifFile file, List<Place> places) {
    for (int i = 0; i < places.size(); i++) {
      file.locate(
          result.withArrayProperty("relatedLocations").addObject().put("id", i), places.get(i));
    }
  }

  private void addConstruct(Checked checked) {
    ConstructResult construct = checked.construct();
    SarifFile file = files.get(checked.fileIndex());
    Place place = new Place(construct.line(), construct.column(), 1);
    if (construct.reason().isPresent()) {
      ObjectNode result =
          addResult(
              "undecided",
              "A directive is neither proved safe nor shown faulty",
              Optional.empty(),
              Diagnostic.summary(construct));
      file.locate(result.put("level", "note").putArray("locations").addObject(), place);
    }
    for (ConstructResult.Finding finding : construct.findings()) {
      List<String> lines = new ArrayList<>(List.of(Diagnostic.summary(construct, finding)));
      lines.addAll(Diagnostic.notes(finding));
      ObjectNode result =
          addResult(
              finding.code(),
              "A directive is faulty: " + finding.code(),
              Optional.empty(),
              String.join("\n", lines));
      file.locate(result.put("level", "error").putArray("locations").addObject(), place);
      relate(result, file, finding.places());
      List<Edit> edits = finding.fix().isPresent() ? checked.edits() : List.of();
      if (!edits.isEmpty()) {
        putFix(
            result,
            construct.findings().stream()
                .flatMap(each -> each.fix().stream())
                .collect(joining(", and ")),
            file,
            edits);
      }
    }
  }

  private void addFix(SarifFile file) {
    List<LoopResult> annotated =
        file.report().loops().stream().filter(loop -> loop.action() == Action.ANNOTATED).toList();
    String message =
        annotated.isEmpty()
            ? "what Heddle inserted in this file is no longer needed"
            : Spelling.count(annotated.size(), "loop") + " of this file can run in parallel";
    ObjectNode result =
        addResult(
            "annotate",
            "Annotating would change a file",
            Optional.of("apply the fix, or run `heddle --in-place`"),
            message);
    result.put("level", "warning");
    file.locate(
        result.putArray("locations").addObject(),
        annotated.isEmpty() ? new Place(1, 1, 0) : keywordOf(annotated.get(0)));
    putFix(result, "Apply Heddle's changes to this file", file, file.report().edits());
  }

  private static void putFix(
      ObjectNode result, String description, SarifFile file, List<Edit> edits) {
    ObjectNode fix = result.putArray("fixes").addObject();
    fix.putObject("description").put("text", plain(description));
    file.describeEdits(fix.putArray("artifactChanges").addObject(), edits);
  }

  private ObjectNode addResult(String code, String title, Optional<String> help, String message) {
    if (ruleIndices.putIfAbsent(code, rules.size()) == null) {
      ObjectNode rule = rules.addObject().put("id", code);
      rule.putObject("shortDescription").put("text", title);
      help.ifPresent(text -> rule.putObject("help").put("text", text));
    }
    ObjectNode result =
        results.addObject().put("ruleId", code).put("ruleIndex", ruleIndices.get(code));
    result.putObject("message").put("text", plain(message));
    return result;
  }

  private void addInvocation() {
    ObjectNode invocation = run.putArray("invocations").addObject();
    invocation.put(
        "executionSuccessful", files.stream().allMatch(file -> file.report().failure().isEmpty()));
    ArrayNode notifications = invocation.putArray("toolExecutionNotifications");
    for (SarifFile file : files) {
      file.report()
          .failure()
          .ifPresent(
              failure -> describe(notifications.addObject(), "error", failure.message(), file));
      file.report()
          .notes()
          .forEach(note -> describe(notifications.addObject(), "note", note, file));
    }
  }

  private static void describe(ObjectNode notification, String level, String text, SarifFile file) {
    notification.put("level", level).putObject("message").put("text", plain(text));
    file.name(notification.putArray("locations").addObject().putObject("physicalLocation"));
  }

  private static Place keywordOf(LoopResult loop) {
    return new Place(loop.line(), loop.column(), 1);
  }

  /** In a message, {@code {0}} would be a placeholder and {@code f[i](0)} a link. */
  private static String plain(String text) {
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (");
  }
}
