package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.edit.Code;
import heddle.memory.Access;
import heddle.symbolic.Selection;
import heddle.symbolic.Speller;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Syntax;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the text by which a region reads or writes a fixed place in memory. */
final class Spellings {
  private final Study study;
  private final Code code;
  private final Changes changes;

  Spellings(Study study) {
    this.study = study;
    this.code = new Code(study.subject().unit().source(), study.range());
    this.changes = new Changes(study, study.range());
  }

  /**
   * The operand that an access goes to, if it is spelled as a guard would spell it. For the pointer
   * to a container's elements, that may be the container before a subscript.
   */
  Optional<Range> operandOf(Access access) {
    // Clang places a store at its operator.
    int offset =
        access.write() && !code.isWord(access.offset())
            ? code.previous(access.offset())
            : access.offset();
    return of(access)
        .filter(changes::spare)
        .flatMap(
            spelling ->
                code.operandAt(offset, spelling).stream()
                    .map(
                        text ->
                            spelling.endsWith("[")
                                ? new Range(text.start(), text.end() - 1)
                                : text))
        .findFirst();
  }

  /** The operands of a total's updates. */
  List<Range> targetsOf(Remedies.Accumulator total) throws Refusal {
    if (!total.targets().isEmpty()) {
      return total.targets();
    }
    Set<Range> targets = new LinkedHashSet<>();
    for (Access access : total.accesses()) {
      String name = study.prose().place(access.address(), access.bytes()).print();
      targets.add(
          operandOf(access)
              .orElseThrow(() -> new Refusal(Cause.SHARED_SCRATCH.at(access.offset(), name))));
    }
    return List.copyOf(targets);
  }

  private Stream<String> of(Access access) {
    Syntax syntax = study.subject().unit().syntax();
    Selection cell = Selection.at(access.address(), access.bytes(), syntax).orElseThrow();
    boolean container = cell.type() instanceof CType.Reference || cell.endsIn("data");
    return Stream.of(new Speller(syntax, condition -> true, Speller.Style.CODE), study.prose())
        .map(speller -> speller.place(access.address(), access.bytes()).print())
        .flatMap(text -> Stream.of(text, text.replace("this->", "")))
        .flatMap(text -> Stream.of(text, withoutQualifier(text)))
        .flatMap(text -> withoutAccessor(text, container))
        .distinct();
  }

  private static String withoutQualifier(String text) {
    return text.startsWith("::") ? text.substring(text.lastIndexOf("::") + 2) : text;
  }

  private static Stream<String> withoutAccessor(String text, boolean container) {
    if (text.endsWith(".data()")) {
      return Stream.of(text, text.substring(0, text.lastIndexOf('.')) + "[");
    }
    if (text.endsWith("->data()")) {
      return Stream.of(text, "(*" + text.substring(0, text.lastIndexOf("->")) + ")[");
    }
    return Stream.of(container ? text + "[" : text);
  }
}
