package heddle.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
   * that they don't account for replaces the whole file.
   */
  static List<Edit> between(byte[] input, byte[] output) {
    List<Edit> whole = List.of(new Edit(0, input.length, new String(output, ISO_8859_1)));
    try {
      Marked before = Marked.of(input);
      Marked after = Marked.of(output);
      return Arrays.equals(before.rest().bytes(), after.rest().bytes())
          ? between(before.spans(), after.spans())
          : whole;
    } catch (Stripped.EditedException e) {
      return whole;
    }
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
