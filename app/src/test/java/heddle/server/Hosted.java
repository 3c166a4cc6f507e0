package heddle.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server in this process, on a free port of the loopback interface. */
public final class Hosted implements AutoCloseable {
  static final int BODY_BYTES = 256 << 10;

  /** Long enough that only a test which wants it meets the time limit. */
  static final Duration AMPLE = Duration.ofMinutes(3);

  private final List<String> log = new CopyOnWriteArrayList<>();
  private final Server server;
  private final Client client;

  public Hosted() {
    this(2, 8, AMPLE);
  }

  Hosted(int workers, int queue, Duration time) {
    try {
      server =
          new Server(
              new Settings("127.0.0.1", 0, workers, queue, BODY_BYTES, time, 400 << 20), log::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    client = new Client(server.address());
  }

  public Client client() {
    return client;
  }

  URI address() {
    return server.address();
  }

  List<String> log() {
    return log;
  }

  @Override
  public void close() {
    server.close();
  }
}
