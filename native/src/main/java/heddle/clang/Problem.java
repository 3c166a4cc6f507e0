package heddle.clang;

/**
 * An error that Clang reports.
 *
 * @param offset where it is in the source, or -1 if it is in another file or nowhere
 */
public record Problem(int offset, String message) {}
