package heddle.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.io.Resources;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The bodies of requests and answers. */
final class Json {
  static final String MEDIA_TYPE = "application/json";

  static final JsonMapper MAPPER = new JsonMapper();

  /** Several times what the largest valid request has. A tree takes far more room than its text. */
  private static final int MAX_TOKENS = 10_000;

  private static final JsonMapper STRICT =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxTokenCount(MAX_TOKENS).build())
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private Json() {}

  /** Reads a body, but never more of it than the limit. */
  static JsonNode read(Context context, int limit) {
    // Another site's form can't send this type, so it can't make a browser use a private server.
    String type = Ascii.toLowerCase(Strings.nullToEmpty(context.contentType()));
    if (!type.equals(MEDIA_TYPE) && !type.startsWith(MEDIA_TYPE + ";")) {
      throw new Problem(Problem.Code.NOT_JSON, "send the header Content-Type: " + MEDIA_TYPE);
    }
    try {
      refuseAbove(limit, context.req().getContentLengthLong());
      byte[] body = context.req().getInputStream().readNBytes(limit + 1);
      refuseAbove(limit, body.length);
      return STRICT.readTree(body);
    } catch (StreamConstraintsException e) {
      throw new Problem(
          Problem.Code.TOO_LARGE, "the body has too many values, or nests too deeply");
    } catch (JsonProcessingException e) {
      JsonLocation place = e.getLocation();
      throw Problem.badRequest(
          "the body is not valid JSON"
              + (place == null
                  ? ""
                  : " at line " + place.getLineNr() + ", column " + place.getColumnNr()));
    } catch (IOException e) {
      throw Problem.badRequest("the body didn't arrive whole, or isn't UTF-8");
    }
  }

  private static void refuseAbove(int limit, long bytes) {
    if (bytes > limit) {
      throw new Problem(
          Problem.Code.TOO_LARGE, "the body is larger than the limit of " + limit / 1024 + " KiB");
    }
  }

  static byte[] print(JsonNode body) {
    return (body + "\n").getBytes(UTF_8);
  }

  static ObjectNode resource(String name) {
    try {
      return (ObjectNode)
          MAPPER.readTree(Resources.toByteArray(Resources.getResource(Json.class, name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
