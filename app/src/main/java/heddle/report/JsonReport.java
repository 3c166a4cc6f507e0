package heddle.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Statistics;
import heddle.api.Target;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;

/**
 * The report for programs. Its format is public, so each field is spelled here rather than derived
 * from a Java name.
 */
public final class JsonReport {
  private static final int VERSION = 1;

  private final JsonGenerator json;

  private JsonReport(JsonGenerator json) {
    this.json = json;
  }

  public static byte[] of(Target target, List<FileResult> files) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeNumberField("version", VERSION);
      json.writeStringField("target", Spelling.of(target));
      JsonReport report = new JsonReport(json);
      report.objects("files", files, report::file);
      json.writeEndObject();
    }
    return (text + "\n").getBytes(UTF_8);
  }

  private void file(FileResult file) throws IOException {
    json.writeStringField("path", file.path().toString());
    json.writeBooleanField("changed", file.changed());
    if (file.failure().isPresent()) {
      object("failure", file.failure().get(), this::failure);
    }
    strings("notes", file.notes());
    object("statistics", file.statistics(), this::statistics);
    objects("loops", file.loops(), this::loop);
  }

  private void failure(Failure failure) throws IOException {
    json.writeStringField("kind", Spelling.of(failure.kind()));
    json.writeStringField("message", failure.message());
  }

  private void statistics(Statistics statistics) throws IOException {
    json.writeNumberField("accessesSeen", statistics.accessesSeen());
    json.writeNumberField("accessesBounded", statistics.accessesBounded());
    json.writeNumberField("directivesInserted", statistics.directivesInserted());
    json.writeNumberField("guardsInserted", statistics.guardsInserted());
  }

  private void loop(LoopResult loop) throws IOException {
    json.writeNumberField("line", loop.line());
    json.writeNumberField("column", loop.column());
    json.writeStringField("function", loop.function());
    json.writeStringField("verdict", Spelling.of(loop.verdict()));
    json.writeStringField("action", Spelling.of(loop.action()));
    if (loop.reason().isPresent()) {
      object("reason", loop.reason().get(), this::reason);
    }
    objects("places", loop.places(), this::place);
    strings("notes", loop.notes());
    strings("conditions", loop.conditions());
    strings("clauses", loop.clauses());
    objects("bounds", loop.bounds(), this::bounds);
    json.writeNumberField("accessesSeen", loop.accessesSeen());
    json.writeNumberField("accessesBounded", loop.accessesBounded());
    json.writeBooleanField("internalFault", loop.internalFault());
  }

  private void reason(LoopResult.Reason reason) throws IOException {
    json.writeStringField("code", reason.code());
    json.writeStringField("message", reason.message());
  }

  private void place(LoopResult.Place place) throws IOException {
    json.writeNumberField("line", place.line());
    json.writeNumberField("column", place.column());
    json.writeNumberField("length", place.length());
  }

  private void bounds(LoopResult.Bounds bounds) throws IOException {
    json.writeStringField("name", bounds.name());
    if (bounds.range().isPresent()) {
      json.writeStringField("range", bounds.range().get());
    }
    json.writeBooleanField("read", bounds.read());
    json.writeBooleanField("written", bounds.written());
  }

  private void strings(String name, List<String> values) throws IOException {
    json.writeFieldName(name);
    json.writeArray(values.toArray(String[]::new), 0, values.size());
  }

  private <T> void object(String name, T value, Fields<T> fields) throws IOException {
    json.writeObjectFieldStart(name);
    fields.write(value);
    json.writeEndObject();
  }

  private <T> void objects(String name, List<T> values, Fields<T> fields) throws IOException {
    json.writeArrayFieldStart(name);
    for (T value : values) {
      json.writeStartObject();
      fields.write(value);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private interface Fields<T> {
    void write(T value) throws IOException;
  }
}
