package heddle.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import heddle.api.Limits;
import heddle.report.JsonReport;
import heddle.report.Spelling;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Which request goes where, what every answer carries, and how each failure is told. */
final class Routes {
  private static final String API = "/api/v1/";

  private static final ImmutableMap<String, String> HEADERS =
      ImmutableMap.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
              + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "no-referrer",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin");

  private final Settings settings;
  private final Admission admission;
  private final Metrics metrics;
  private final Service service;
  private final Consumer<String> log;

  /** The method of each route. Only these paths and methods appear in the log and the metrics. */
  private final Map<String, HandlerType> methods = new HashMap<>();

  Routes(Settings settings, Admission admission, Consumer<String> log) {
    this.settings = settings;
    this.admission = admission;
    this.log = log;
    this.metrics = new Metrics(admission);
    this.service = new Service(new Limits(settings.time(), settings.memoryBytes()), this::fault);
  }

  void addTo(Javalin app) throws IOException {
    app.before(context -> HEADERS.forEach(context::header));
    for (Command command : Command.values()) {
      add(app, HandlerType.POST, API + Spelling.of(command), context -> run(command, context));
    }
    add(app, HandlerType.GET, API + "health", context -> send(context, health()));
    add(app, HandlerType.GET, API + "metrics", metrics::show);
    add(app, API + "openapi.json", Json.resource("openapi.json"));
    add(app, API + "report.schema.json", Json.MAPPER.readTree(JsonReport.schema()));
    add(app, "/menu.json", Site.menu(settings));
    Site site = new Site();
    Handler files =
        context -> {
          if (!site.send(context)) {
            throw unrouted(context);
          }
        };
    app.get("*", files).head("*", files);
    app.exception(HttpResponseException.class, (e, context) -> refuse(context, unrouted(context)));
    app.exception(Exception.class, (e, context) -> refuse(context, problemOf(e)));
  }

  private void add(Javalin app, String path, JsonNode document) {
    add(app, HandlerType.GET, path, context -> send(context, document));
  }

  private void add(Javalin app, HandlerType method, String path, Handler handler) {
    methods.put(path, method);
    app.addHttpHandler(method, path, handler);
    if (method == HandlerType.GET) {
      app.head(path, handler);
    }
  }

  private void run(Command command, Context context) throws Exception {
    Request request = Request.of(command, Json.read(context, settings.bodyBytes()));
    send(context, admission.run(() -> service.answer(request, admission.threadShare())));
  }

  private JsonNode health() {
    return Json.MAPPER
        .createObjectNode()
        .put("status", "ok")
        .put("running", admission.running())
        .put("waiting", admission.waiting());
  }

  private Problem unrouted(Context context) {
    HandlerType method = methods.get(context.path());
    if (method == null) {
      return new Problem(
          Problem.Code.NOT_FOUND, "no such route; " + API + "openapi.json lists them");
    }
    context.header("Allow", method.name());
    return new Problem(Problem.Code.WRONG_METHOD, "this route takes " + method);
  }

  private Problem problemOf(Exception failure) {
    Throwable cause = Throwables.getRootCause(failure);
    if (cause instanceof Problem problem) {
      return problem;
    }
    fault(cause.toString());
    return new Problem(Problem.Code.INTERNAL, "a fault in Heddle; the server's log says which");
  }

  private static void refuse(Context context, Problem problem) {
    if (problem.code() == Problem.Code.BUSY) {
      context.header("Retry-After", "1");
    }
    send(context, problem.body());
    context.status(problem.status()).contentType(Problem.MEDIA_TYPE);
  }

  private static void send(Context context, JsonNode body) {
    context
        .header("Cache-Control", "no-store")
        .contentType(Json.MEDIA_TYPE)
        .result(Json.print(body));
  }

  /** Counts a request, and logs it if it asked for work. */
  void answered(Context context, float milliseconds) {
    HandlerType method = methods.get(context.path());
    metrics.answered(method == null ? "other" : context.path(), context.statusCode(), milliseconds);
    if (method == HandlerType.POST && context.method() == method) {
      log(
          method
              + " "
              + context.path()
              + " "
              + context.statusCode()
              + " "
              + Math.round(milliseconds)
              + " ms");
    }
  }

  private void fault(String cause) {
    metrics.faulted();
    log("internal error: " + Spelling.printable(Ascii.truncate(cause, 500, "...")));
  }

  private void log(String line) {
    log.accept(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line);
  }
}
