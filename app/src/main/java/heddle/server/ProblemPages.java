package heddle.server;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.handler.ErrorHandler;

/** Gives Jetty's own refusals the API's form. Its pages would repeat the request's text. */
final class ProblemPages extends ErrorHandler {
  @Override
  public boolean errorPageForMethod(String method) {
    return true;
  }

  @Override
  public void handle(
      String target, Request base, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    base.setHandled(true);
    response.setContentType(Problem.MEDIA_TYPE);
    response.getOutputStream().write(body(response.getStatus()));
  }

  @Override
  public ByteBuffer badMessageError(int status, String reason, HttpFields.Mutable headers) {
    headers.put(HttpHeader.CONTENT_TYPE, Problem.MEDIA_TYPE);
    return ByteBuffer.wrap(body(status));
  }

  private static byte[] body(int status) {
    return Json.print(
        switch (status) {
          case 500 -> Problem.body(status, Problem.Code.INTERNAL, "a fault in Heddle");
          case 503 -> Problem.body(status, Problem.Code.UNAVAILABLE, "the server is stopping");
          default -> Problem.body(status, Problem.Code.BAD_REQUEST, "not a valid HTTP request");
        });
  }
}
