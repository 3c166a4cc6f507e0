package heddle.api;

/**
 * Why a file has no output.
 *
 * @param kind whose fault it is
 * @param message a first line that names the cause but not the file, then any detail, such as
 *     Clang's diagnostics
 */
public record Failure(Kind kind, String message) {
  /** Whose fault a failure is. */
  public enum Kind {
    /** The file is missing, isn't source text, doesn't compile or holds an edited copy. */
    BAD_INPUT,
    /** A fault in Heddle, or the death of its worker process. */
    INTERNAL,
    /** The file is past a limit on size, nesting, time or memory. */
    LIMIT,
    /** The machine is to blame, as with a full disk or a cache that can't be written. */
    SYSTEM
  }

  public static Failure badInput(String message) {
    return new Failure(Kind.BAD_INPUT, message);
  }

  public static Failure limit(String message) {
    return new Failure(Kind.LIMIT, message);
  }

  public static Failure system(String message) {
    return new Failure(Kind.SYSTEM, message);
  }

  public static Failure internal(String message) {
    return new Failure(Kind.INTERNAL, message);
  }
}
