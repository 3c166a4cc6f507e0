package heddle.cli;

import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "verify", hidden = true)
final class Verify extends Subcommand {
  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    throw new UsageException("verify is not available");
  }
}
