package heddle.plan;

import com.google.common.collect.Streams;
import heddle.edit.Code;
import heddle.ir.Instruction;
import heddle.loops.Body;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceStatement;
import heddle.verdict.Study;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The places in a region where a directive can stand by itself, as a statement of a block. */
final class Anchors {
  private final Body body;
  private final Code code;
  private final List<SourceLoop> loops;
  private final List<Range> statements;

  Anchors(Study study) {
    this.body = study.subject().body();
    this.code = new Code(study.subject().unit().source(), study.range());
    this.loops = study.sites().stream().flatMap(site -> site.source().andDescendants()).toList();
    this.statements =
        Stream.concat(
                study.statements().stream().map(SourceStatement::range),
                loops.stream().flatMap(Anchors::statementsAt))
            .filter(study.range()::contains)
            .toList();
  }

  private static Stream<Range> statementsAt(SourceLoop loop) {
    return Streams.concat(
        loop.neighbours().stream(),
        loop.statements().stream(),
        Stream.of(loop).filter(Anchors::isClosed).map(SourceLoop::range));
  }

  private static boolean isClosed(SourceLoop loop) {
    return loop.is(SourceLoop.Trait.DELIMITED)
        && loop.is(SourceLoop.Trait.IN_BLOCK)
        && !loop.is(SourceLoop.Trait.HAS_EXIT)
        && !loop.is(SourceLoop.Trait.HAS_VARIABLE_TYPE);
  }

  /** The widest statement around an offset that no jump leaves, and that holds no kernel. */
  Optional<Range> statementAt(int offset, List<Range> kernels) {
    return statements.stream()
        .filter(text -> text.contains(offset) && kernels.stream().noneMatch(text::overlaps))
        .max(Comparator.comparingInt(text -> text.end() - text.start()));
  }

  /** The token after a statement. */
  int after(Range statement) {
    return code.next(statement.end());
  }

  /**
   * The start of a statement that runs before the code at an offset, in the same iteration, with
   * none of the device's code between them. That serves a declaration or a test.
   */
  Optional<Integer> before(int offset, List<Range> device) {
    Optional<SourceLoop> around = innermostAt(offset);
    Stream<Integer> starts =
        Stream.concat(
            around.flatMap(SourceLoop::body).map(Range::start).stream()
                .filter(brace -> code.at(brace) == '{')
                .map(brace -> code.next(brace + 1)),
            statements.stream()
                .filter(text -> text.end() <= offset && innermostAt(text.end()).equals(around))
                .filter(text -> runsBefore(text, offset))
                .map(this::after));
    return starts
        .filter(start -> start <= offset)
        .max(Comparator.naturalOrder())
        .filter(
            start ->
                device.stream()
                    .noneMatch(text -> text.end() > start && startsBefore(text, offset)));
  }

  /** A call may be written after an operand, and still be evaluated first. */
  private boolean startsBefore(Range text, int offset) {
    int last = codeAt(offset).mapToInt(Instruction::id).max().orElse(Integer.MAX_VALUE);
    return text.start() <= offset
        || body.instructions().stream()
            .anyMatch(step -> step.id() <= last && text.contains(step.offset()));
  }

  private boolean runsBefore(Range statement, int offset) {
    return body.instructions().stream()
        .filter(step -> statement.contains(step.offset()))
        .findFirst()
        .filter(
            first ->
                codeAt(offset)
                    .allMatch(
                        step -> body.flow().dominates(body.blockOf(first), body.blockOf(step))))
        .isPresent();
  }

  private Stream<Instruction> codeAt(int offset) {
    return body.instructions().stream().filter(step -> step.offset() == offset);
  }

  private Optional<SourceLoop> innermostAt(int offset) {
    return loops.stream().filter(loop -> loop.range().contains(offset)).reduce((outer, in) -> in);
  }
}
