package heddle.clang;

import java.nio.file.Path;

/** Refuses loops whose reading would take time that grows with the square of their depth. */
final class Nesting {
  private static final int MAX_LOOPS = 64;
  private static final int MAX_STATEMENTS_IN_A_LOOP = 1000;

  private Nesting() {}

  static void check(Node function, Path file) throws CompileException {
    check(function, 0, 0, file);
  }

  private static void check(Node node, int loops, int statements, Path file)
      throws CompileException {
    if (loops > MAX_LOOPS) {
      throw tooDeep(file, "loops", MAX_LOOPS);
    }
    if (statements > MAX_STATEMENTS_IN_A_LOOP) {
      throw tooDeep(file, "the statements of a loop", MAX_STATEMENTS_IN_A_LOOP);
    }
    for (Node child : node.children()) {
      check(
          child,
          child.isLoop() ? loops + 1 : loops,
          loops > 0 && child.isStatement() ? statements + 1 : statements,
          file);
    }
  }

  private static CompileException tooDeep(Path file, String what, int limit) {
    return new CompileException(
        file + ": error: " + what + " are nested more than " + limit + " deep", true);
  }
}
