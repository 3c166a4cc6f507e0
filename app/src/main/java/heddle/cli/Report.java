package heddle.cli;

import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "report", hidden = true)
final class Report extends Subcommand {
  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    throw new UsageException("report is not available");
  }
}
