package heddle.project;

import heddle.api.ProjectException;
import java.util.ArrayList;
import java.util.List;

/** Splits text into arguments. The two readers of such text differ in what a backslash does. */
public enum Words {
  /** As a POSIX shell does. Text that a shell would replace is refused. */
  SHELL,
  /** As GCC reads a response file: a backslash escapes any character, anywhere. */
  RESPONSE_FILE;

  public List<String> split(String text) throws ProjectException {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean started = false;
    char quote = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (quote == 0 && Character.isWhitespace(c)) {
        if (started) {
          words.add(word.toString());
        }
        word.setLength(0);
        started = false;
        continue;
      }
      started = true;
      if (c == '\\' && at + 1 < text.length() && isEscaped(text.charAt(at + 1), quote)) {
        word.append(text.charAt(++at));
      } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (this == SHELL && quote != '\'' && (c == '`' || text.startsWith("$(", at))) {
        throw new ProjectException("it takes flags from another command, which Heddle doesn't run");
      } else {
        word.append(c);
      }
    }
    if (quote != 0) {
      throw new ProjectException("it has a " + quote + " that is never closed");
    }
    if (started) {
      words.add(word.toString());
    }
    return words;
  }

  private boolean isEscaped(char next, char quote) {
    return this == RESPONSE_FILE || quote == 0 || (quote == '"' && "\"\\$`".indexOf(next) >= 0);
  }
}
