package heddle.llvm;

import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/** Answers where in the user's file the names and debug locations of a module come from. */
public interface Origins {
  /** Whether a path from the debug information names the file itself. */
  boolean isMainFile(String path);

  /** The offset of a line and a column of the text that was compiled, or -1. */
  int offset(int line, int column);

  /** The definition that has this linker name. */
  Optional<SourceFunction> function(String linkerName);

  /** The innermost definition with this source name that holds all of {@code code}. */
  Optional<SourceFunction> function(String name, Range code);

  /**
   * The automatic variables of a function with this name that are declared at an offset, in order.
   * One macro use may declare several.
   */
  List<Variable> locals(SourceFunction function, String name, int offset);

  /** The variable outside any function that has this linker name. */
  Optional<Variable> global(String linkerName);

  /** The static variable with this name that a function declares on a line. */
  Optional<Variable> staticLocal(String name, int line);

  /** Whether an {@code asm} label chose this linker name. */
  boolean isAsmLabel(String linkerName);

  /** Whether {@code omp threadprivate} may name the variable that has this linker name. */
  boolean isThreadPrivate(String linkerName);

  /** Whether a header has an OpenMP or OpenACC directive on one of these lines. */
  boolean hasDirective(String path, int firstLine, int lastLine);
}
