package heddle.directives;

import heddle.syntax.Range;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One HMPP directive. The first spelling's clauses are restated in the later one.
 *
 * @param lines its own, and those that continue it
 * @param group empty if it names none, and so is {@code label}
 * @param backends those that its targets stand for, in order
 * @param condition C in the names of the codelet's parameters
 */
public record Hmpp(
    Kind kind,
    List<Range> lines,
    String group,
    String label,
    List<Setting> settings,
    List<String> backends,
    Optional<Value> condition,
    boolean asynchronous) {

  /** The word that says what it does. */
  public enum Kind {
    CODELET,
    CALLSITE,
    ADVANCEDLOAD,
    DELEGATEDSTORE,
    SYNCHRONIZE,
    ACQUIRE,
    ALLOCATE,
    RELEASE,
    GROUP,
    MAP,
    MAPBYNAME;

    /** Whether it does something where it stands, and has no statement. */
    public boolean standsAlone() {
      return this != CODELET
          && this != CALLSITE
          && this != GROUP
          && this != MAP
          && this != MAPBYNAME;
    }
  }

  /** What a clause says of some arguments. */
  public enum Property {
    /** It only lists them. */
    NAMED,
    IN,
    OUT,
    INOUT,
    MANUAL,
    MIRROR,
    CONSTANT,
    PRELOADED,
    SIZE,
    AS
  }

  /**
   * Some arguments.
   *
   * @param label that of their codelet, or empty
   * @param name a parameter's, or empty if it gives positions from {@code first} to {@code last}
   * @param ofCaller whether the name is that of what a callsite passes
   */
  public record Selector(String label, String name, int first, int last, boolean ofCaller) {}

  /** An expression as it is written, and its tokens after macros are expanded. */
  public record Value(String written, List<String> tokens) {}

  /** One clause about arguments. */
  public record Setting(List<Selector> selectors, Property property, List<Value> values) {}

  public int start() {
    return lines.get(0).start();
  }

  public int end() {
    return lines.get(lines.size() - 1).end();
  }

  public String name() {
    return "hmpp " + kind.name().toLowerCase(Locale.ROOT);
  }
}
