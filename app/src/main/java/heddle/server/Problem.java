package heddle.server;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import heddle.report.Spelling;
import io.javalin.http.HttpStatus;

/** A refusal, in the form of RFC 9457. Its message is one sentence for the client. */
final class Problem extends RuntimeException {
  static final String MEDIA_TYPE = "application/problem+json";

  /** What a client can tell refusals apart by. Several may share a status. */
  enum Code {
    BAD_REQUEST(HttpStatus.BAD_REQUEST),
    NOT_FOUND(HttpStatus.NOT_FOUND),
    WRONG_METHOD(HttpStatus.METHOD_NOT_ALLOWED),
    TOO_LARGE(HttpStatus.CONTENT_TOO_LARGE),
    NOT_JSON(HttpStatus.UNSUPPORTED_MEDIA_TYPE),
    BAD_INPUT(HttpStatus.UNPROCESSABLE_CONTENT),
    LIMIT(HttpStatus.UNPROCESSABLE_CONTENT),
    BUSY(HttpStatus.TOO_MANY_REQUESTS),
    INTERNAL(HttpStatus.INTERNAL_SERVER_ERROR),
    UNAVAILABLE(HttpStatus.SERVICE_UNAVAILABLE);

    private final HttpStatus status;

    Code(HttpStatus status) {
      this.status = status;
    }
  }

  private final Code code;
  private final ObjectNode more;

  Problem(Code code, String detail) {
    this(code, detail, JsonNodeFactory.instance.objectNode());
  }

  /** {@code more} holds further members of the body. */
  Problem(Code code, String detail, ObjectNode more) {
    super(detail, null, false, false);
    this.code = code;
    this.more = more;
  }

  static Problem badRequest(String detail) {
    return new Problem(Code.BAD_REQUEST, detail);
  }

  /** A client's word inside a message, cut short. */
  static String quoted(String word) {
    return "'" + Spelling.printable(Ascii.truncate(word, 80, "...")) + "'";
  }

  Code code() {
    return code;
  }

  int status() {
    return code.status.getCode();
  }

  ObjectNode body() {
    return body(status(), code, String.valueOf(getMessage())).setAll(more);
  }

  static ObjectNode body(int status, Code code, String detail) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("type", "about:blank")
        .put("title", HttpStatus.forStatus(status).getMessage())
        .put("status", status)
        .put("code", Spelling.of(code))
        .put("detail", detail);
  }
}
