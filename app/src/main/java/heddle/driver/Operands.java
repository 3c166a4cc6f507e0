package heddle.driver;

import heddle.syntax.Range;
import heddle.syntax.SourceText;

/**
 * Widens the place of an instruction to the text worth underlining. Clang places a load at the
 * start of its operand or at its last member, and a store at the assignment's operator.
 */
final class Operands {
  private Operands() {}

  static Range around(SourceText source, int offset) {
    Range line = source.lineRange(source.line(offset));
    int start = offset;
    int end = offset;
    if (isWord(source.at(offset)) || (source.at(offset) == '*' && source.at(offset + 1) != '=')) {
      end = forward(source, offset + 1, line.end());
    } else {
      while (end > line.start() && Character.isWhitespace(source.at(end - 1))) {
        end--;
      }
      start = end;
    }
    start = backward(source, start, line.start());
    return start < end ? new Range(start, end) : new Range(offset, offset + 1);
  }

  private static int forward(SourceText source, int from, int limit) {
    int at = from;
    for (int depth = 0; at < limit; at++) {
      int c = source.at(at);
      depth += c == '[' ? 1 : c == ']' ? -1 : 0;
      if (depth < 0 || (depth == 0 && !isWord(c) && c != ']')) {
        break;
      }
    }
    return at;
  }

  private static int backward(SourceText source, int from, int limit) {
    int at = from;
    for (int depth = 0; at > limit; at--) {
      int c = source.at(at - 1);
      boolean arrow = c == '>' ? source.at(at - 2) == '-' : c == '-' && source.at(at) == '>';
      depth += c == ']' ? 1 : c == '[' ? -1 : 0;
      if (depth < 0 || (depth == 0 && !isWord(c) && c != '[' && c != '.' && !arrow)) {
        break;
      }
    }
    return at;
  }

  private static boolean isWord(int c) {
    return c >= 0x80 || c == '_' || (c > 0 && Character.isLetterOrDigit(c));
  }
}
