package heddle.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.CharMatcher;
import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Queues;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** One {@link Worker} as its parent sees it: its pipes, its memory and its temporary directory. */
final class WorkerProcess {
  /** A system property with one more option for the workers' JVM, such as a class-data archive. */
  private static final String OPTION = "heddle.worker.option";

  /**
   * Ctrl-C, a hang-up or a batch system signals a whole group, and the parent decides what it
   * means.
   */
  private static final List<String> DEAF_TO_INTERRUPTS =
      List.of("/bin/sh", "-c", "trap '' INT TERM HUP; exec \"$@\"", "heddle-worker");

  private static final List<String> JVM_OPTIONS =
      List.of(
          "-XX:+UseSerialGC",
          "-Xms64m",
          "-XX:MaxRAMPercentage=75",
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:-UsePerfData",
          "--enable-native-access=ALL-UNNAMED",
          // Standard output carries the events.
          "-XX:+DisplayVMOutputToStderr",
          "-Xlog:disable",
          "-XX:-CreateCoredumpOnCrash");

  /** With less source than this, a run ends before the optimizing compiler has paid for itself. */
  private static final long BYTES_TO_OPTIMIZE = 4 << 20;

  private static final String CRASH_LOG = "crash.log";
  private static final int SIGNALLED = 128;
  private static final int LAST_WORDS = 3;
  private static final int SECONDS_TO_LEAVE = 20;

  private final Path scratch;
  private final Process process;
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final Queue<String> lastWords =
      Queues.synchronizedQueue(EvictingQueue.create(LAST_WORDS));
  private final Thread listener;

  /** Remembered, since the children of a dead process can't be asked for. */
  private List<ProcessHandle> children = List.of();

  /** {@code sourceBytes} is the size of its first job. */
  WorkerProcess(long sourceBytes) throws IOException {
    scratch = Files.createTempDirectory("heddle").toAbsolutePath();
    List<String> command = new ArrayList<>(DEAF_TO_INTERRUPTS);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_OPTIONS);
    if (sourceBytes < BYTES_TO_OPTIMIZE) {
      command.add("-XX:TieredStopAtLevel=1");
    }
    Optional.ofNullable(System.getProperty(OPTION)).ifPresent(command::add);
    command.add("-XX:ErrorFile=" + scratch.resolve(CRASH_LOG).toString().replace("%", "%%"));
    command.add("-Djava.io.tmpdir=" + scratch);
    command.add("-Duser.home=" + System.getProperty("user.home"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName()));
    ProcessBuilder builder = new ProcessBuilder(command);
    // libclang would put its own handler in the place of the one that the JVM needs for SIGSEGV.
    builder.environment().put("LIBCLANG_DISABLE_CRASH_RECOVERY", "1");
    try {
      process = builder.start();
    } catch (IOException e) {
      Files.delete(scratch);
      throw e;
    }
    inBackground(this::readEvents);
    listener = inBackground(() -> process.errorReader(UTF_8).lines().forEach(lastWords::add));
  }

  private static Thread inBackground(Runnable work) {
    Thread thread = new Thread(work, "heddle-worker-pipe");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private void readEvents() {
    try {
      while (true) {
        events.add(Wire.read(Event.class, process.getInputStream()));
      }
    } catch (IOException | RuntimeException | Error endOfStream) {
      events.add(new Event.Gone());
    }
  }

  /** Returns at once, as a worker that is stuck would never take a large job off its pipe. */
  void send(Job job) {
    inBackground(
        () -> {
          try {
            Wire.write(job, process.getOutputStream());
          } catch (IOException brokenPipe) {
            events.add(new Event.Gone());
          }
        });
  }

  Optional<Event> nextEvent(long milliseconds) throws InterruptedException {
    return Optional.ofNullable(events.poll(milliseconds, MILLISECONDS));
  }

  boolean hasEvents() {
    return !events.isEmpty();
  }

  /** The JVM's resident bytes. Without {@code /proc} there are none. */
  long ownMemory() {
    return residentBytes(process.toHandle());
  }

  /** The same with Clang's, which takes some milliseconds to find. */
  long wholeMemory() {
    if (process.isAlive()) {
      children = process.descendants().toList();
    }
    return ownMemory() + children.stream().mapToLong(WorkerProcess::residentBytes).sum();
  }

  private static long residentBytes(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToLong(line -> Long.parseLong(CharMatcher.inRange('0', '9').retainFrom(line)) << 10)
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }

  /** How a worker whose stream has ended came to its end. */
  String causeOfDeath() throws InterruptedException {
    if (!process.waitFor(SECONDS_TO_LEAVE, SECONDS)) {
      return "wrote something that is no message";
    }
    if (Files.exists(scratch.resolve(CRASH_LOG))) {
      return "crashed in native code" + placeOfCrash();
    }
    listener.join(SECONDS.toMillis(1));
    int status = process.exitValue();
    String how =
        switch (status - SIGNALLED) {
          case 9 -> "was killed (signal 9), perhaps by the system for lack of memory";
          default ->
              status > SIGNALLED
                  ? "was ended by signal " + (status - SIGNALLED)
                  : "ended with status " + status;
        };
    return lastWords.isEmpty() ? how : how + ": " + String.join("\n", List.copyOf(lastWords));
  }

  private String placeOfCrash() {
    try (Stream<String> log = Files.lines(scratch.resolve(CRASH_LOG), ISO_8859_1)) {
      return log.dropWhile(line -> !line.startsWith("# Problematic frame:"))
          .skip(1)
          .findFirst()
          .map(frame -> ", at " + frame.substring(1).strip())
          .orElse("");
    } catch (IOException e) {
      return "";
    }
  }

  /** Lets an idle worker end by itself. */
  void dismiss() {
    try {
      process.getOutputStream().close();
      process.waitFor(SECONDS_TO_LEAVE, SECONDS);
    } catch (IOException | InterruptedException e) {
      lastWords.add(e.toString());
    }
    kill();
  }

  /** A Clang that started since the last look is known only by the files that it was given. */
  private void killOrphans() {
    String own = scratch + "/";
    ProcessHandle.allProcesses()
        .filter(
            each ->
                each.info()
                    .commandLine()
                    .filter(line -> line.contains(own) && line.contains(" -emit-llvm "))
                    .isPresent())
        .forEach(ProcessHandle::destroyForcibly);
  }

  /** Leaves no process and no temporary file. */
  void kill() {
    List<ProcessHandle> family =
        Stream.concat(children.stream(), process.isAlive() ? process.descendants() : Stream.of())
            .toList();
    process.toHandle().destroyForcibly();
    family.forEach(ProcessHandle::destroyForcibly);
    if (process.onExit().join().exitValue() != 0) {
      killOrphans();
    }
    Uninterruptibles.joinUninterruptibly(listener, 1, SECONDS);
    try {
      if (Files.exists(scratch)) {
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      lastWords.add(e.toString());
    }
  }
}
