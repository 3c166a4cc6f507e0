package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Sets;
import heddle.cc.Lines.Line;
import heddle.edit.Comments;
import heddle.syntax.Range;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The code that a preprocessor selects from the user's files, with no macro expanded. It is made
 * from the output under {@code -fdirectives-only}.
 */
final class Selection {
  private final Lines lines;

  Selection(String output) {
    lines = new Lines(new Preprocessed(withoutComments(output)), Preprocessed.Stretch::isUsers);
  }

  private static String withoutComments(String text) {
    char[] chars = text.toCharArray();
    for (Range comment : Comments.of(text)) {
      for (int at = comment.start(); at < comment.end(); at++) {
        chars[at] = chars[at] == '\n' ? '\n' : ' ';
      }
    }
    return new String(chars).replace("\\\r\n", "").replace("\\\n", "");
  }

  /**
   * The first place at which another selection differs in more than spacing. A macro that differs
   * is passed over if it can only steer conditionals in the user's files, whose outcome is compared
   * anyway. The usual one is a stand-in for {@code __has_feature}.
   */
  Optional<String> firstDifference(Selection other, Probe probe) throws IOException {
    if (lines.firstDifference(other.lines).isEmpty()) {
      return Optional.empty();
    }
    Set<String> used = Sets.union(usedWords(), other.usedWords());
    Set<String> steering = new HashSet<>();
    for (Path header : probe.files(true)) {
      Preprocessed.wordsOf(Files.readString(header, ISO_8859_1)).forEach(steering::add);
    }
    Predicate<Line> matters =
        line ->
            line.macro().isEmpty()
                || used.contains(line.macro())
                || (steering.contains(line.macro()) && !isQuery(line.macro()));
    return lines.filter(matters).firstDifference(other.lines.filter(matters));
  }

  /** Such a name is the compiler's, and a definition only stands in for one that it lacks. */
  private static boolean isQuery(String macro) {
    return macro.startsWith("__has_");
  }

  /** The words of the code, of the macros that it uses, and the macros that pasting may form. */
  private Set<String> usedWords() {
    Set<String> used = new HashSet<>();
    boolean pastes = false;
    List<Line> waiting = lines.all();
    for (int before = -1; before != waiting.size(); ) {
      before = waiting.size();
      List<Line> rest = new ArrayList<>();
      for (Line line : waiting) {
        if (line.macro().isEmpty()
            || used.contains(line.macro())
            || (pastes && !isQuery(line.macro()) && isPastedFrom(line.macro(), used))) {
          Preprocessed.wordsOf(line.text()).forEach(used::add);
          pastes |= line.text().contains("##");
        } else {
          rest.add(line);
        }
      }
      waiting = rest;
    }
    return used;
  }

  private static boolean isPastedFrom(String name, Set<String> words) {
    BitSet ends = new BitSet();
    ends.set(0);
    for (int start = 0; start >= 0; start = ends.nextSetBit(start + 1)) {
      for (int end = start + 1; end <= name.length(); end++) {
        if (words.contains(name.substring(start, end))) {
          ends.set(end);
        }
      }
    }
    return ends.get(name.length());
  }
}
