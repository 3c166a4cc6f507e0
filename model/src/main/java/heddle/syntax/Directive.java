package heddle.syntax;

import java.util.List;
import java.util.Optional;

/**
 * A preprocessor line.
 *
 * @param name such as {@code ifdef} or {@code pragma}
 * @param argument the tokens after the name, without comments or line continuations, with one space
 *     wherever the source separates two
 * @param range from the {@code #} to the end of the logical line, without its line end
 * @param active for a conditional that opens a branch, whether that branch is compiled; for any
 *     other, whether the line itself is
 * @param statement for a pragma, the statement or the function's definition that comes next in
 *     compiled text
 * @param tokens for a compiled pragma of a parallel dialect, those from the dialect's name on
 * @param alone false for a {@code _Pragma} from a macro use that gives code too
 */
public record Directive(
    String name,
    String argument,
    Range range,
    boolean active,
    Optional<Range> statement,
    List<Lexeme> tokens,
    boolean alone) {}
