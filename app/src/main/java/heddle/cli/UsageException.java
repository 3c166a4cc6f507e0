package heddle.cli;

/** A request that is refused before any work is done. The message is one line for the user. */
final class UsageException extends RuntimeException {
  UsageException(String message) {
    super(message);
  }
}
