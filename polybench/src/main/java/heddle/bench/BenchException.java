package heddle.bench;

/** Bad usage or a missing tool. The message is all that the user sees. */
final class BenchException extends RuntimeException {
  BenchException(String message) {
    super(message);
  }
}
