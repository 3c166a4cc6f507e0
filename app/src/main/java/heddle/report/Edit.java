package heddle.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import heddle.edit.Stripped;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts {@code text}, which has one char for each byte, in the place of {@code length} bytes of the
 * input.
 */
public record Edit(int offset, int length, String text) {
  public int end() {
    return offset + length;
  }

  /**
   * Goes by Heddle's markers, as a diff could take the copy of a loop for the original. A change
   * that they don't account for is found by a diff after all.
   */
  static List<Edit> between(byte[] input, byte[] output) {

    try {
      Marked before = Marked.of(input);
      Marked after = Marked.of(output);
      return Arrays.equals(before.rest().bytes(), after.rest().bytes())
          ? between(before.spans(), after.spans())
          : byLines(input, output);
    } catch (Stripped.EditedException e) {
      return byLines(input, output);
    }
  }

  private static List<Edit> byLines(byte[] input, byte[] output) {
    List<String> lines = UnifiedDiff.lines(input);
    List<Edit> edits = new ArrayList<>();
    int line = 0;
    int offset = 0;
    for (AbstractDelta<String> delta :
        DiffUtils.diff(lines, UnifiedDiff.lines(output)).getDeltas()) {
      List<String> old = delta.getSource().getLines();
      List<String> fresh = delta.getTarget().getLines();
      while (line < delta.getSource().getPosition()) {
        offset += lines.get(line++).length();
      }
      if (old.size() != fresh.size()) {
        edits.add(new Edit(offset, String.join("", old).length(), String.join("", fresh)));
        continue;
      }
      for (String changed : fresh) {
        edits.add(within(offset, lines.get(line), changed));
        offset += lines.get(line++).length();
      }
    }
    return edits;
  }

  /** Leaves out the ASCII that both ends of a line keep, so that no character is cut in two. */
  private static Edit within(int offset, String old, String fresh) {
    int shorter = Math.min(old.length(), fresh.length());
    int head = 0;
    while (head < shorter && isKept(old.charAt(head), fresh.charAt(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && isKept(old.charAt(old.length() - 1 - tail), fresh.charAt(fresh.length() - 1 - tail))) {
      tail++;
    }
    return new Edit(
        offset + head, old.length() - head - tail, fresh.substring(head, fresh.length() - tail));
  }

  private static boolean isKept(char old, char fresh) {
    return old == fresh && old <= Ascii.MAX;
  }

  private static List<Edit> between(Map<Integer, String> before, Map<Integer, String> after) {
    List<Edit> edits = new ArrayList<>();
    int passed = 0;
    for (int offset : ImmutableSortedSet.copyOf(Sets.union(before.keySet(), after.keySet()))) {
      String old = before.getOrDefault(offset, "");
      String fresh = after.getOrDefault(offset, "");
      if (!old.equals(fresh)) {
        edits.add(new Edit(offset + passed, old.length(), fresh));
      }
      passed += old.length();
    }
    return edits;
  }

  /** The user's text, and Heddle's by its offsets in that. */
  private record Marked(SourceText rest, Map<Integer, String> spans) {
    static Marked of(byte[] bytes) throws Stripped.EditedException {
      Stripped stripped = Stripped.of(new SourceText(bytes));
      Map<Integer, String> spans = new HashMap<>();
      int removed = 0;
      for (Range span : stripped.removed()) {
        String text = new String(bytes, span.start(), span.end() - span.start(), ISO_8859_1);
        spans.merge(span.start() - removed, text, String::concat);
        removed += text.length();
      }
      return new Marked(stripped.source(), spans);
    }
  }
}
