package heddle.plan;

import heddle.syntax.Expression;
import heddle.syntax.Statement;
import heddle.verdict.Guard;
import java.util.ArrayList;
import java.util.List;

/** The memory that a loop's threads need. The guard fails, and holds none, if any is lacking. */
public final class Allocations {
  private final List<Statement> statements = new ArrayList<>();
  private final List<Expression> pointers = new ArrayList<>();

  /** Sets a variable that the allocations after it use. */
  void set(Expression variable, Expression value) {
    statements.add(Statement.assign(variable, value));
  }

  public void add(Expression pointer, String allocator, Expression... arguments) {
    set(pointer, Expression.castLike(pointer, new Expression.Call(allocator, List.of(arguments))));
    pointers.add(pointer);
  }

  /** Makes them the guard's last step, and gives the statements that free them. */
  public List<Statement> commit(Guard guard) {
    if (pointers.isEmpty()) {
      return List.of();
    }
    List<Statement> releases =
        pointers.stream().map(pointer -> Statement.call("__builtin_free", pointer)).toList();
    statements.add(
        new Statement.Assignment(
            Guard.FLAG,
            pointers.stream()
                .<Expression>map(pointer -> new Expression.Binary(pointer, "!=", Expression.of(0)))
                .toList()));
    if (pointers.size() > 1) {
      statements.add(Statement.when(new Expression.Prefix("!", Guard.FLAG), releases));
    }
    guard.run(List.copyOf(statements));
    return releases;
  }
}
