package heddle.emit.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import heddle.emit.Emitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The fixed text that a file with kernels starts with. It has only the parts that are used. */
final class Library {
  /** A resource, and how its users can be told. Each comes before those that use it. */
  private record Part(String name, List<String> signs) {}

  private static final ImmutableList<Part> PARTS =
      ImmutableList.of(
          new Part("data", List.of("")),
          new Part("threads", List.of("")),
          new Part("totals", List.of("total<", "heddle::hand_in", "heddle::lend")),
          new Part("teams", List.of("heddle::in_teams")),
          new Part("atomic", List.of("heddle::atomic", " add(")),
          new Part("rows", List.of("heddle::rows", "HEDDLE_COLUMN")),
          new Part("phases", List.of("heddle::in_warps", "heddle::all_at_once")),
          new Part("product", List.of("heddle::in_tiles")));

  private Library() {}

  static String usedBy(String kernels, boolean choosesBlocks) {
    Deque<String> parts = new ArrayDeque<>();
    String users = kernels;
    for (Part part : PARTS.reverse()) {
      if (part.signs().stream().anyMatch(users::contains)) {
        parts.push(textOf(part.name()));
        users += parts.element();
      }
    }
    return (choosesBlocks ? "" : "#define HEDDLE_FIXED_BLOCKS\n")
        + String.join("\n", parts).strip();
  }

  private static String textOf(String name) {
    try {
      return Resources.toString(
          Resources.getResource(Emitter.class, "cuda/" + name + ".cuh"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
