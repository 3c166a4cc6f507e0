package heddle.cli;

import picocli.CommandLine.Option;

/** How many files a command works on at a time. */
final class JobOptions {
  @Option(
      names = "-j",
      paramLabel = "N",
      description = "Work on N files at a time. Default: one a core.")
  int threads = Runtime.getRuntime().availableProcessors();

  void check() {
    if (threads < 1) {
      throw new UsageException("-j must be 1 or more");
    }
  }
}
