package heddle.directives;

import heddle.syntax.Lexeme;
import heddle.syntax.Range;
import java.util.List;

/** A position among the tokens of one directive. */
final class Cursor {
  private final List<Lexeme> tokens;
  private int at;

  Cursor(List<Lexeme> tokens) {
    this.tokens = tokens;
  }

  int position() {
    return at;
  }

  void moveTo(int position) {
    at = position;
  }

  boolean isDone() {
    return at >= tokens.size();
  }

  Lexeme get(int position) {
    return tokens.get(position);
  }

  /** The text of a later token; empty past the end. */
  String peek(int ahead) {
    return at + ahead < tokens.size() ? tokens.get(at + ahead).text() : "";
  }

  boolean sees(String text) {
    return peek(0).equals(text);
  }

  boolean seesWord() {
    return !isDone() && tokens.get(at).isWord();
  }

  /** Moves past some tokens if they come next. */
  boolean accept(String... texts) {
    for (int i = 0; i < texts.length; i++) {
      if (!peek(i).equals(texts[i])) {
        return false;
      }
    }
    at += texts.length;
    return true;
  }

  void expect(String text) throws Malformed {
    if (!accept(text)) {
      throw expected("'" + text + "'");
    }
  }

  Lexeme next(String wanted) throws Malformed {
    if (isDone()) {
      throw expected(wanted);
    }
    return tokens.get(at++);
  }

  String word(String wanted) throws Malformed {
    if (!seesWord()) {
      throw expected(wanted);
    }
    return next(wanted).text();
  }

  /** Moves past the parentheses that come next, and all between them. */
  void skipGroup() throws Malformed {
    expect("(");
    while (!accept(")")) {
      if (sees("(")) {
        skipGroup();
      } else {
        next("')'");
      }
    }
  }

  Malformed expected(String wanted) {
    if (isDone()) {
      int end = tokens.get(tokens.size() - 1).range().end();
      return new Malformed(
          new Range(end, end), "expected " + wanted + " at the end of the directive");
    }
    return new Malformed(
        tokens.get(at).range(), "expected " + wanted + " before '" + peek(0) + "'");
  }

  /** The place of the tokens from a position up to this one. */
  Range rangeFrom(int start) {
    return new Range(tokens.get(start).range().start(), tokens.get(at - 1).range().end());
  }

  /** The same tokens as text. A macro use that lies wholly among them stays as it is written. */
  String textFrom(int start) {
    StringBuilder text = new StringBuilder();
    for (int i = start; i < at; i++) {
      Lexeme token = tokens.get(i);
      int end = i + 1;
      while (end < tokens.size() && tokens.get(end).written().isEmpty()) {
        end++;
      }
      boolean whole = !token.written().isEmpty() && end <= at;
      text.append(token.spaced() && i > start ? " " : "");
      text.append(whole ? token.written() : token.text());
      i = whole ? end - 1 : i;
    }
    return text.toString();
  }

  /** The same tokens as the compiler sees them. */
  String expansionFrom(int start) {
    StringBuilder text = new StringBuilder();
    for (Lexeme token : tokens.subList(start, at)) {
      text.append(token.spaced() && !text.isEmpty() ? " " : "").append(token.text());
    }
    return text.toString();
  }

  /** The macros that give just the tokens from a position up to this one, the outermost first. */
  List<String> macrosFrom(int start) {
    List<String> first = tokens.get(start).macros();
    int all = first.size();
    for (int i = start + 1; i < at; i++) {
      all = Math.min(all, shared(start, i));
    }
    int wider = Math.max(shared(start - 1, start), shared(at - 1, at));
    return wider < all ? first.subList(wider, all) : List.of();
  }

  /** How many of their outer macros two tokens have in common. */
  private int shared(int one, int other) {
    if (one < 0 || other >= tokens.size() || !tokens.get(other).written().isEmpty()) {
      return 0;
    }
    List<String> left = tokens.get(one).macros();
    List<String> right = tokens.get(other).macros();
    int count = 0;
    while (count < Math.min(left.size(), right.size())
        && left.get(count).equals(right.get(count))) {
      count++;
    }
    return count;
  }
}
