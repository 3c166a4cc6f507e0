package heddle.cli;

/** Says what became of the user's files if a signal ends the process during some work. */
final class Interruption {
  private Interruption() {}

  static void watch(boolean inPlace, Terminal terminal, Runnable work) {
    String line =
        "heddle: interrupted"
            + (inPlace ? "; each file is either as it was or done, so run the command again" : "");
    Thread hook = new Thread(() -> terminal.sayLast(line));
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      work.run();
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException exiting) {
        // The hook is running.
      }
    }
  }
}
