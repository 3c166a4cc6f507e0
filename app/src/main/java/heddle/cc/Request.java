package heddle.cc;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of {@code heddle cc}. They are split by hand, since a cached call has no time to
 * start picocli.
 *
 * @param options the words that decide what is inserted, which are not parsed here
 * @param command the compiler, any launchers before it, and its arguments
 */
public record Request(
    List<String> options,
    Optional<Path> database,
    Optional<Path> settingsFile,
    boolean noSettings,
    Optional<Path> reports,
    boolean verbose,
    List<String> command) {

  private static final Set<String> OWN = Set.of("-p", "--config", "--report-dir");
  private static final Set<String> OWN_SWITCHES = Set.of("--no-config", "--verbose");
  private static final Set<String> OPTIONS =
      Set.of("--target", "--function", "--min-work", "--time-limit", "--memory-limit");
  private static final Set<String> SWITCHES =
      Set.of(
          "--exact-float",
          "--no-exact-float",
          "--acc-kernels",
          "--no-acc-kernels",
          "--restructure",
          "--no-restructure");

  /** Empty if the arguments ask for help, or are not a call of a compiler. */
  public static Optional<Request> of(List<String> arguments) {
    Deque<String> rest = new ArrayDeque<>(arguments);
    List<String> options = new ArrayList<>();
    Map<String, String> own = new HashMap<>();
    while (!rest.isEmpty() && rest.element().startsWith("-")) {
      String word = rest.remove();
      int equals = word.indexOf('=');
      String name = equals < 0 ? word : word.substring(0, equals);
      if (word.equals("--")) {
        break;
      } else if (SWITCHES.contains(word)) {
        options.add(word);
      } else if (OWN_SWITCHES.contains(word)) {
        own.put(word, "");
      } else if (rest.isEmpty() || !(OWN.contains(name) || OPTIONS.contains(name))) {
        return Optional.empty();
      } else {
        String value = equals < 0 ? rest.remove() : word.substring(equals + 1);
        if (OWN.contains(name)) {
          own.put(name, value);
        } else {
          options.addAll(List.of(name, value));
        }
      }
    }
    if (rest.isEmpty() || (own.containsKey("--config") && own.containsKey("--no-config"))) {
      return Optional.empty();
    }
    return Optional.of(
        new Request(
            List.copyOf(options),
            pathOf(own.get("-p")),
            pathOf(own.get("--config")),
            own.containsKey("--no-config"),
            pathOf(own.get("--report-dir")),
            own.containsKey("--verbose"),
            withoutHeddle(List.copyOf(rest))));
  }

  /** Only the command line can ask for that target. */
  boolean wantsCodelets() {
    int last = options.lastIndexOf("--target");
    return last >= 0 && last + 1 < options.size() && options.get(last + 1).equals("codelet");
  }

  private static Optional<Path> pathOf(@Nullable String value) {
    return value == null ? Optional.empty() : Optional.of(Path.of(value));
  }

  /** A build may name Heddle both as its launcher and in its compiler. */
  static List<String> withoutHeddle(List<String> command) {
    return command.size() > 2
            && ("/" + command.get(0)).endsWith("/heddle")
            && command.get(1).equals("cc")
        ? of(command.subList(2, command.size())).map(Request::command).orElse(command)
        : command;
  }
}
