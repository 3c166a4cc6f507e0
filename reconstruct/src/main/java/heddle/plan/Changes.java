package heddle.plan;

import static java.util.Objects.requireNonNull;

import heddle.directives.Conditionals;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a stretch of a function assigns and declares, and so what may not be spelled across it. */
public record Changes(Study study, Range range) {
  List<Variable> assigned() {
    Body body = study.subject().body();
    return body.instructions().stream()
        .filter(store -> store.opcode() == Opcode.STORE && range.contains(store.offset()))
        .flatMap(store -> variableOf(store, body).stream())
        .distinct()
        .toList();
  }

  List<Variable> declared() {
    return study.subject().function().locals().stream()
        .filter(local -> range.contains(local.offset()))
        .toList();
  }

  /** Whether some text means the same, and has the same value, all through the stretch. */
  public boolean spare(String text) {
    List<String> words = Conditionals.wordsOf(text);
    return Stream.concat(assigned().stream(), declared().stream())
        .noneMatch(variable -> words.contains(variable.name()));
  }

  /** The variables whose storage an instruction of the function takes as an input. */
  static List<Variable> variablesNamedBy(Instruction user, Study study) {
    Body body = study.subject().body();
    List<Variable> named = new ArrayList<>();
    for (Operand input : user.inputs()) {
      if (input instanceof Operand.GlobalAddress address) {
        requireNonNull(study.subject().unit().globals().get(address.name()))
            .variable()
            .ifPresent(named::add);
      } else if (input instanceof Operand.Argument argument) {
        body.routine().parameters().get(argument.index()).object().ifPresent(named::add);
      }
      body.definition(input, Opcode.ALLOCA)
          .flatMap(slot -> body.slot(slot.id()).variable())
          .ifPresent(named::add);
    }
    return named;
  }

  /** The variable whose register an instruction loads or stores. */
  static Optional<Variable> variableOf(Instruction use, Body body) {
    return body.registerOf(use) < 0 ? Optional.empty() : body.slot(body.registerOf(use)).variable();
  }
}
