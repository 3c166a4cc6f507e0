package heddle.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What a test may send to a process that it has started. */
public enum Signal {
  STOP,
  CONT,
  TERM;

  public void sendTo(ProcessHandle process) {
    String command = "kill -" + name() + " " + process.pid();
    Execution.of(Path.of("."), Map.of(), List.of("/bin/sh", "-c", command)).succeeded();
  }
}
