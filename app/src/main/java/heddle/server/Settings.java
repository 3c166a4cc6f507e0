package heddle.server;

import java.time.Duration;

/**
 * Where a server listens, and what one request may take.
 *
 * @param port 0 for any free one
 * @param workers how many requests run at a time
 * @param queue how many more may wait
 * @param bodyBytes the largest body
 * @param time how long a request may run, once its turn has come
 * @param memoryBytes what its worker may take
 */
public record Settings(
    String host, int port, int workers, int queue, int bodyBytes, Duration time, long memoryBytes) {

  /** How long a request may wait for its turn. */
  Duration patience() {
    return time.multipliedBy(3);
  }
}
