package heddle.translate;

import heddle.calls.Library;
import heddle.diagnostic.Refusal;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Item;
import heddle.directives.Notation;
import heddle.edit.Code;
import heddle.emit.Pragma;
import heddle.ir.Routine;
import heddle.plan.DeviceConstants;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceText;
import heddle.verdict.Finding;
import java.util.List;
import java.util.Optional;

/** Translates the directives that give a device functions and globals, and adds those it lacks. */
record Declarations(Family family, Facts facts, Aim aim, Draft draft) {
  /** Also sees to all that some launches call. */
  void translate(List<Launch> launches) throws Objection {
    if (aim == Aim.THREADS || aim == Aim.CUDA) {
      return;
    }
    for (Construct each :
        family.all().filter(own -> own.is(Kind.ROUTINE) || own.is(Kind.DECLARE)).toList()) {
      List<String> variables = Family.declaredBy(each, facts);
      if (!variables.isEmpty()) {
        declare(each, variables);
      }
      if (!aim.infers()) {
        markFunctions(each);
      }
    }
    for (Launch launch : aim.infers() ? List.<Launch>of() : launches) {
      markCallees(launch);
    }
  }

  private void declare(Construct construct, List<String> variables) throws Objection {
    int offset = construct.directive().start();
    if (aim.infers()
        || facts.functionAt(offset).isPresent()
        || construct.clauses().stream()
            .flatMap(clause -> clause.items().stream())
            .anyMatch(
                item ->
                    item.root().filter(root -> root.type() instanceof CType.Pointer).isPresent())) {
      throw new Objection(
          offset, aim.notation().title() + " can't express this `" + construct.name() + "`");
    }
    draft.put(
        construct.statement().map(Range::end).orElse(offset), List.of(resident(variables, aim)));
  }

  /** The directive that keeps some globals on the device for good. */
  static Pragma resident(List<String> variables, Aim aim) {
    return aim == Aim.OPENACC
        ? new Pragma("acc declare", Pragma.clause("copyin", "", variables))
        : new Pragma("omp declare target", Pragma.clause("to", "", variables));
  }

  private void markFunctions(Construct construct) throws Objection {
    int offset = construct.directive().start();
    List<String> named =
        construct.items(Clause.Key.LIST).stream()
            .filter(item -> item.root().isEmpty())
            .map(Item::text)
            .toList();
    for (String name : named) {
      draft.put(
          offset,
          List.of(
              aim == Aim.OPENACC
                  ? new Pragma("acc routine(" + name + ") seq", List.of())
                  : resident(List.of(name), aim)));
    }
    if (!construct.items(Clause.Key.LIST).isEmpty()
        || construct.clauses().stream().anyMatch(clause -> clause.key().isData())) {
      return;
    }
    if (aim == Aim.OPENACC && construct.is(Kind.DECLARE)) {
      facts.unit().syntax().functions().stream()
          .filter(
              function ->
                  Family.marks(construct, function)
                      && facts.functionAt(function.range().start() - 1).isEmpty())
          .forEach(function -> draft.call(function.range()));
      checkNoPrototypes(construct);
    } else if (aim == Aim.OPENACC) {
      construct
          .statement()
          .ifPresentOrElse(
              draft::call,
              () -> draft.put(offset, List.of(new Pragma("acc routine seq", List.of()))));
    } else {
      draft.put(offset, List.of(new Pragma("omp declare target", List.of())));
      draft.follow(
          new Range(
              offset,
              construct.statement().map(Range::end).orElseGet(() -> endOfPrototype(construct))),
          new Pragma("omp end declare target", List.of()));
    }
  }

  /** OpenACC marks one declaration at a time, and the syntax lists only definitions. */
  private void checkNoPrototypes(Construct declare) throws Objection {
    Range text = declare.statement().orElse(declare.directive());
    Code code = new Code(facts.unit().source(), text);
    for (int at = text.start(); at < text.end(); at++) {
      if (code.at(at) == ')'
          && code.at(code.next(at + 1)) == ';'
          && facts.functionAt(at).isEmpty()) {
        throw new Objection(
            at,
            "a function is only declared under `"
                + declare.name()
                + "`; name it in a `to` clause instead");
      }
    }
  }

  private int endOfPrototype(Construct routine) {
    SourceText source = facts.unit().source();
    Code code = new Code(source, new Range(routine.directive().end(), source.length()));
    int end = routine.directive().end();
    while (end < source.length() - 1 && code.at(end) != ';') {
      end++;
    }
    return end + 1;
  }

  private void markCallees(Launch launch) throws Objection {
    int offset = launch.range().start();
    // A kernel that was written for a device calls only what its author has put there.
    boolean vouched =
        family.all().noneMatch(each -> each.notation() == Notation.API) && !family.isHost();
    for (String name : vouched ? List.<String>of() : facts.externalsOf(launch.range())) {
      if (List.of(Library.Effect.UNKNOWN, Library.Effect.ALLOCATE, Library.Effect.FREE)
              .contains(Library.effectOf(name))
          && !name.startsWith("llvm.")) {
        throw new Objection(
            offset,
            "it calls `"
                + facts.unit().syntax().functionNames().getOrDefault(name, name)
                + "`, which a device may not have");
      }
    }
    for (Routine callee : facts.reachedFrom(launch.range())) {
      Optional<SourceFunction> own =
          callee.source().filter(function -> function.range().start() >= 0);
      if (own.filter(function -> family.all().anyMatch(each -> Family.marks(each, function)))
          .isPresent()) {
        continue;
      }
      if (own.isPresent() ? !own.get().globals().isEmpty() || own.get().generic() : !vouched) {
        declareConstants(callee, offset);
      }
      own.filter(any -> aim == Aim.OPENACC).ifPresent(function -> draft.call(function.range()));
    }
  }

  private void declareConstants(Routine callee, int offset) throws Objection {
    List<String> declared =
        family
            .all()
            .filter(each -> each.is(Kind.DECLARE))
            .flatMap(each -> Family.declaredBy(each, facts).stream())
            .toList();
    if (callee
        .source()
        .filter(
            function ->
                !function.generic()
                    && function.globals().stream()
                        .allMatch(global -> declared.contains(global.name())))
        .isPresent()) {
      return;
    }
    try {
      Finding any =
          facts
              .anyFindingAt(offset)
              .orElseThrow(() -> new Objection(offset, "Heddle couldn't analyse what it calls"));
      DeviceConstants.of(callee, any.study(), aim == Aim.OPENACC).forEach(draft::declare);
    } catch (Refusal refusal) {
      throw new Objection(offset, refusal.reason().message());
    }
  }
}
