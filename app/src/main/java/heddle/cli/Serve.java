package heddle.cli;

import com.google.common.primitives.Ints;
import heddle.server.Server;
import heddle.server.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Serve the web page and its HTTP API.",
    footerHeading = Subcommand.EXAMPLES,
    footer = {"  heddle serve", "  heddle serve --host 0.0.0.0 --port 9000 --workers 4"})
final class Serve extends Subcommand {
  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Listen here. Default: 127.0.0.1, which only this machine reaches.")
  String host = "127.0.0.1";

  @Option(names = "--port", paramLabel = "N", description = "Default: 8080. 0 takes any free port.")
  int port = 8080;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "Requests that run at a time. Default: one a core, from 2 to 8.")
  int workers = Ints.constrainToRange(Runtime.getRuntime().availableProcessors(), 2, 8);

  @Option(names = "--queue", paramLabel = "N", description = "Requests that may wait. Default: 64.")
  int queue = 64;

  @Option(
      names = "--max-size",
      paramLabel = "KIB",
      description = "The largest request. Default: 1024.")
  int kibibytes = 1024;

  @Option(
      names = "--max-time",
      paramLabel = "SECONDS",
      description = "The longest that a request may run. Default: 15.")
  int seconds = 15;

  @Option(
      names = "--max-memory",
      paramLabel = "MIB",
      description = "The most that a request's worker may take. Default: 1024.")
  int mebibytes = 1024;

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    if (!compilerFlags.isEmpty()) {
      throw new UsageException("serve takes no compiler flags; each request brings its own");
    }
    Settings settings =
        new Settings(
            host,
            within("--port", port, 0, 65535),
            within("--workers", workers, 1, 1024),
            within("--queue", queue, 0, 4096),
            within("--max-size", kibibytes, 1, 16 << 10) << 10,
            Duration.ofSeconds(within("--max-time", seconds, 1, 3600)),
            (long) within("--max-memory", mebibytes, 256, 1 << 20) << 20);
    try {
      Server server = new Server(settings, terminal::say);
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      terminal.say("heddle: serving " + server.address());
      server.warmUp();
      server.join();
    } catch (IOException e) {
      terminal.error("cannot listen on " + host + ", port " + port + ": " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static int within(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new UsageException(option + " must be from " + least + " to " + most);
    }
    return value;
  }
}
