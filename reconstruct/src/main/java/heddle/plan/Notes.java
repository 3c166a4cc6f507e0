package heddle.plan;

import static java.util.stream.Collectors.joining;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.edit.Code;
import heddle.scalars.Pick;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.util.List;

/**
 * Carries out a {@link Pick}. Each assignment also goes into its thread's note, and after the loop
 * the notes are read in the threads' order.
 */
record Notes(Study study, Guard guard, Allocations allocations, Rewrite.Draft copy) {
  private static final String SET = "HEDDLE_SET";
  private static final Expression THREADS = new Expression.Call("heddle_threads", List.of());

  void keep(Pick pick, Range loop) throws Refusal {
    Expression notes = Expression.of("heddle_" + pick.variables().get(0).name() + "_notes");
    String members =
        pick.variables().stream()
            .map(variable -> "__typeof__(%1$s) heddle_%1$s; ".formatted(variable.name()))
            .collect(joining());
    // The gap keeps the notes of two threads out of one cache line.
    String type = "struct { " + members + "char " + SET + ", HEDDLE_GAP[64]; } *";
    guard.declare(new Statement.Declaration(type, notes.print(), Expression.of(0)));
    allocations.add(notes, "__builtin_calloc", THREADS, new Expression.Prefix("sizeof *", notes));
    Code code = new Code(study.subject().unit().source(), loop);
    Expression own = new Expression.Index(notes, new Expression.Call("heddle_thread", List.of()));
    for (int i = 0; i < pick.variables().size(); i++) {
      String name = pick.variables().get(i).name();
      Expression note = i == 0 ? new Expression.Call("HEDDLE_KEEP", List.of(own)) : own;
      for (int store : pick.stores().get(i)) {
        if (code.at(store) != '=' || code.operandAt(code.previous(store), name).isEmpty()) {
          throw new Refusal(Cause.CONDITIONAL_LAST_VALUE.at(store, name));
        }
        copy.replace(new Range(store, store + 1), "= " + memberOf(note, name).print() + " =");
      }
    }
    copy.after(reading(pick, notes));
  }

  /** In C++ a member can't have the name of the variable that gives it its type. */
  private static Expression memberOf(Expression note, String variable) {
    return new Expression.Member(note, "heddle_" + variable);
  }

  private Statement reading(Pick pick, Expression notes) {
    Expression thread =
        copy.declare(new Statement.Declaration("int", "heddle_note", Expression.of(0)));
    Expression note = new Expression.Index(notes, thread);
    Expression wins = new Expression.Member(note, SET);
    if (pick.rule().isPresent()) {
      Variable key = pick.variables().get(0);
      Expression old = Expression.of(key.name());
      Expression better = new Expression.Binary(memberOf(note, key.name()), pick.rule().get(), old);
      // Only `fmin` and `fmax` leave a number in a note after starting from a NaN.
      boolean mayLeaveNan = pick.variables().size() == 1 && key.type() instanceof CType.Floating;
      wins =
          new Expression.Binary(
              wins,
              "&&",
              mayLeaveNan
                  ? new Expression.Binary(better, "||", new Expression.Binary(old, "!=", old))
                  : better);
    }
    List<Statement> take =
        pick.variables().stream()
            .map(each -> Statement.assign(Expression.of(each.name()), memberOf(note, each.name())))
            .toList();
    return Statement.counting(
        thread.print(),
        new Expression.Binary(thread, "<", THREADS),
        List.of(Statement.when(wins, take)));
  }
}
