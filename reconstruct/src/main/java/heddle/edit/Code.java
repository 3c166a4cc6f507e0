package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import heddle.directives.Conditionals;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.List;
import java.util.Optional;

/** A stretch of a file as its tokens spell it, with the comments blanked out. */
public final class Code {
  private final int start;
  private final String text;

  /** The range must not start inside a token or a comment. */
  public Code(SourceText source, Range range) {
    StringBuilder code = new StringBuilder(new String(source.bytes(range), ISO_8859_1));
    for (Range comment : Comments.of(code.toString())) {
      code.replace(comment.start(), comment.end(), " ".repeat(comment.end() - comment.start()));
    }
    this.start = range.start();
    this.text = code.toString();
  }

  /** The whole operand that holds an offset and is spelled in a given way, spacing aside. */
  public Optional<Range> operandAt(int offset, String spelling) {
    String wanted = CharMatcher.whitespace().removeFrom(SourceText.encode(spelling));
    int from = offset;
    for (int skipped = 0; skipped < wanted.length() && from >= start; skipped++) {
      int end = endOf(wanted, from);
      if (end > offset && isWhole(from, end, offset)) {
        return Optional.of(new Range(from, end));
      }
      from = previous(from);
    }
    return Optional.empty();
  }

  private int endOf(String wanted, int from) {
    int end = from;
    for (int i = 0; i < wanted.length(); i++) {
      end = next(end);
      if (at(end++) != wanted.charAt(i)) {
        return -1;
      }
    }
    return end;
  }

  private boolean isWhole(int from, int end, int offset) {
    if (isWord(end - 1) && isWord(end)) {
      return false;
    }
    // Clang places no call at the parenthesis of its arguments.
    return at(from) == '*'
        ? !hasPostfix(end)
        : (at(from) == '(' && from == offset) || !continuesAnOperand(from);
  }

  /** Whether what follows binds tighter than a prefix operator. */
  private boolean hasPostfix(int end) {
    int next = next(end);
    return "[(.".indexOf(at(next)) >= 0
        || List.of("->", "++", "--").contains("" + at(next) + at(next + 1));
  }

  private boolean continuesAnOperand(int from) {
    int before = previous(from);
    String pair = "" + at(before - 1) + at(before);
    return (isWord(from) ? isWord(from - 1) : isWord(before) || "])".indexOf(at(before)) >= 0)
        || at(before) == '.'
        || pair.equals("->")
        || pair.equals("::");
  }

  /** The first offset from a given one on that is no space. */
  public int next(int offset) {
    int at = offset;
    while (Character.isWhitespace(at(at))) {
      at++;
    }
    return at;
  }

  /** The last offset before a given one that is no space. */
  public int previous(int offset) {
    int at = offset - 1;
    while (Character.isWhitespace(at(at))) {
      at--;
    }
    return at;
  }

  /** The byte at an offset, or 0 outside the stretch. */
  public char at(int offset) {
    return offset >= start && offset < start + text.length() ? text.charAt(offset - start) : 0;
  }

  public boolean isWord(int offset) {
    char c = at(offset);
    return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }

  /** The text, as people read it. */
  public String text() {
    return new String(text.getBytes(ISO_8859_1), UTF_8);
  }

  public List<String> words() {
    return Conditionals.wordsOf(text());
  }
}
