package heddle.server;

import io.javalin.http.Context;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.IntSupplier;

/** What a server counts, in Prometheus's text format. No label holds a client's text. */
final class Metrics {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter requests =
      Counter.builder()
          .name("heddle_requests_total")
          .help("Requests answered.")
          .labelNames("route", "status")
          .withoutExemplars()
          .register(registry);
  private final Histogram seconds =
      Histogram.builder()
          .name("heddle_request_seconds")
          .help("Time from a request's start to its answer, with its wait in the queue.")
          .labelNames("route")
          .classicOnly()
          .withoutExemplars()
          .register(registry);
  private final Counter faults =
      Counter.builder()
          .name("heddle_faults_total")
          .help("Faults in Heddle and workers that died, also where a second try succeeded.")
          .withoutExemplars()
          .register(registry);

  Metrics(Admission admission) {
    gauge("heddle_requests_running", "Requests that have a worker.", admission::running);
    gauge("heddle_requests_waiting", "Requests in the queue.", admission::waiting);
    JvmMemoryMetrics.builder().register(registry);
    ProcessMetrics.builder().register(registry);
  }

  private void gauge(String name, String help, IntSupplier value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .callback(sample -> sample.call(value.getAsInt()))
        .register(registry);
  }

  void answered(String route, int status, double milliseconds) {
    requests.labelValues(route, Integer.toString(status)).inc();
    seconds.labelValues(route).observe(milliseconds / 1000);
  }

  void faulted() {
    faults.inc();
  }

  void show(Context context) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());
    context.contentType(PrometheusTextFormatWriter.CONTENT_TYPE).result(text.toByteArray());
  }
}
