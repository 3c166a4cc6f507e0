package heddle.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import heddle.api.Limits;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Sends the page's first examples through all workers at once. */
final class WarmUp {
  private static final int EXAMPLES = 4;

  private WarmUp() {}

  /**
   * The clients' time limit doesn't apply, or a slow machine might never get a warm worker. A
   * failure is left for a real request to meet and report.
   */
  static void run(Settings settings, Admission admission) throws IOException, InterruptedException {
    Service service = new Service(Limits.DEFAULT, fault -> {});
    ExecutorService clients = Executors.newFixedThreadPool(settings.workers());
    try {
      for (JsonNode example : Iterables.limit(Site.menu(settings).path("examples"), EXAMPLES)) {
        ObjectNode body = Json.MAPPER.createObjectNode().set("files", example.get("files"));
        Callable<JsonNode> call =
            () ->
                admission.runOwn(
                    () -> service.answer(Request.of(Command.ANNOTATE, body), 1),
                    Limits.DEFAULT.time());
        clients.invokeAll(Collections.nCopies(settings.workers(), call));
      }
    } finally {
      clients.shutdownNow();
    }
  }
}
