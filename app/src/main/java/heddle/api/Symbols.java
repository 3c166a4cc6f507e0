package heddle.api;

import java.util.List;

/**
 * Internal: what ties a source file to others. Each list holds linker names, sorted.
 *
 * @param defined the functions that other files can link to
 * @param wanted the functions that its loops call at any remove, and that no file of the run
 *     defines
 */
public record Symbols(List<String> defined, List<String> wanted) {
  public static final Symbols NONE = new Symbols(List.of(), List.of());

  public Symbols {
    defined = List.copyOf(defined);
    wanted = List.copyOf(wanted);
  }
}
