package heddle.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** The model as JSON, and back. A list or an optional field that is missing reads as empty. */
public final class JsonReport {
  private static final JsonSetter.Value EMPTY_IF_MISSING =
      JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL);

  static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  // A whole source file is one string.
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .addModule(new Jdk8Module())
          .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
          .serializationInclusion(JsonInclude.Include.NON_ABSENT)
          .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL))
          .withConfigOverride(List.class, type -> type.setSetterInfo(EMPTY_IF_MISSING))
          .withConfigOverride(Optional.class, type -> type.setSetterInfo(EMPTY_IF_MISSING))
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .build();

  /** Says in one line what is wrong with a stored report. */
  public static final class UnreadableException extends Exception {
    private static final long serialVersionUID = 1;

    UnreadableException(String message) {
      super(message);
    }
  }

  private JsonReport() {}

  public static String schema() {
    try {
      return Resources.toString(
          Resources.getResource(JsonReport.class, "report.schema.json"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] of(RunReport report) throws IOException {
    return print(report);
  }

  static byte[] print(Object value) throws IOException {
    return (MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n")
        .getBytes(UTF_8);
  }

  /** Reads a stored report. Fields that a later release added under this version are ignored. */
  public static RunReport read(byte[] json) throws IOException, UnreadableException {
    JsonNode tree = parse(json);
    JsonNode version = tree.path("version");
    if (!version.isIntegralNumber() || version.asDouble() < 1) {
      throw new UnreadableException("not a report of Heddle's: it has no version number");
    }
    if (version.asDouble() > RunReport.VERSION) {
      throw new UnreadableException(
          ("the report has version " + version + ", and this Heddle reads version ")
              + (RunReport.VERSION + "; use a later release"));
    }
    if (!tree.has("files")) {
      throw new UnreadableException("not a report of Heddle's: it has no list of files");
    }
    try {
      return MAPPER.treeToValue(tree, RunReport.class);
    } catch (JsonMappingException e) {
      throw new UnreadableException("the report is damaged at " + pointer(e) + ": " + problem(e));
    }
  }

  private static JsonNode parse(byte[] json) throws IOException, UnreadableException {
    try {
      return MAPPER.readTree(json);
    } catch (JsonProcessingException e) {
      JsonLocation place = e.getLocation();
      throw new UnreadableException(
          "not valid JSON" + (place == null ? "" : " at line " + place.getLineNr()));
    }
  }

  private static String pointer(JsonMappingException failure) {
    return failure.getPath().stream()
        .map(step -> requireNonNullElse(step.getFieldName(), String.valueOf(step.getIndex())))
        .collect(joining("/", "/", ""));
  }

  private static String problem(JsonMappingException failure) {
    if (failure instanceof ValueInstantiationException && failure.getCause() != null) {
      return String.valueOf(failure.getCause().getMessage());
    }
    return failure instanceof InvalidNullException
        ? "the value is missing"
        : "the schema doesn't allow this value";
  }
}
