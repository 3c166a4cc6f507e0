package heddle.syntax;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * A token of a pragma, after macros are expanded.
 *
 * @param spaced whether white space comes before it
 * @param range where it is written; else the macro use or the {@code _Pragma} that gives it
 * @param macros those whose expansion it came out of, the outermost first
 * @param written what the user wrote for it. Of the tokens that one macro use gives, the first has
 *     the use's text and the others have none
 * @param variable the one that it names where the pragma stands
 * @param value that of the enumerator or the constant integer that it names
 */
public record Lexeme(
    String text,
    boolean spaced,
    Range range,
    List<String> macros,
    String written,
    Optional<Variable> variable,
    Optional<BigInteger> value) {
  public boolean is(String other) {
    return text.equals(other);
  }

  /** Whether it is an identifier or a keyword. */
  public boolean isWord() {
    return Character.isJavaIdentifierStart(text.charAt(0))
        && !text.endsWith("\"")
        && !text.endsWith("'");
  }
}
