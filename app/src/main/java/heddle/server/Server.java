package heddle.server;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.net.URI;
import java.util.function.Consumer;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** A running server. It keeps nothing between requests but its warm workers. */
public final class Server implements AutoCloseable {
  /** Each admitted request holds a thread. These are for the page, health and refusals. */
  private static final int SPARE_THREADS = 200;

  private final Settings settings;
  private final Admission admission;
  private final Javalin app;

  /** Starts to listen. {@code log} takes one line at a time, from any thread. */
  public Server(Settings settings, Consumer<String> log) throws IOException {
    this.settings = settings;
    this.admission = new Admission(settings);
    Routes routes = new Routes(settings, admission, log);
    app =
        Javalin.create(
            config -> {
              config.showJavalinBanner = false;
              config.startupWatcherEnabled = false;
              config.http.gzipOnlyCompression();
              config.jetty.threadPool =
                  new QueuedThreadPool(settings.workers() + settings.queue() + SPARE_THREADS);
              config.jetty.modifyServer(jetty -> jetty.setErrorHandler(new ProblemPages()));
              config.requestLogger.http(routes::answered);
            });
    routes.addTo(app);
    try {
      app.start(settings.host(), settings.port());
    } catch (JavalinException e) {
      throw new IOException(Throwables.getRootCause(e).getMessage(), e);
    }
    app.jettyServer().server().setStopTimeout(settings.patience().plus(settings.time()).toMillis());
  }

  public URI address() {
    return URI.create("http://" + HostAndPort.fromParts(settings.host(), app.port()) + "/");
  }

  /**
   * Starts every worker and lets it load and compile its code, so that no client waits for that.
   */
  public void warmUp() throws IOException, InterruptedException {
    WarmUp.run(settings, admission);
  }

  /** Waits until the server has been closed. */
  public void join() throws InterruptedException {
    app.jettyServer().server().join();
  }

  /** Takes no more requests, and returns when those that run or wait have their answers. */
  @Override
  public void close() {
    app.stop();
    admission.close();
  }
}
