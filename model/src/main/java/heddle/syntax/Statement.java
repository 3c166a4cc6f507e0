package heddle.syntax;

import java.util.ArrayList;
import java.util.List;

/** A C statement that Heddle writes. */
public sealed interface Statement {
  /** Its lines, with one level of indentation being {@code step}. */
  List<String> lines(String step);

  /** {@code type name = value;} */
  record Declaration(String type, String name, Expression value) implements Statement {
    @Override
    public List<String> lines(String step) {
      return List.of(type + (type.endsWith("*") ? "" : " ") + name + " = " + value.print() + ";");
    }
  }

  /** {@code target = a && b;} with a line for each operand. */
  record Assignment(Expression target, List<Expression> conjuncts) implements Statement {
    @Override
    public List<String> lines(String step) {
      List<String> lines = new ArrayList<>();
      for (int i = 0; i < conjuncts.size(); i++) {
        String start = i == 0 ? target.print() + " = " : step + step + "&& ";
        String value =
            conjuncts.size() == 1 ? conjuncts.get(i).print() : conjuncts.get(i).printConjunct();
        lines.add(start + value + (i == conjuncts.size() - 1 ? ";" : ""));
      }
      return lines;
    }
  }

  /** An expression, or a keyword such as {@code break}, and a semicolon. */
  record Simple(Expression expression) implements Statement {
    @Override
    public List<String> lines(String step) {
      return List.of(expression.print() + ";");
    }
  }

  /** An {@code if} or a loop, by the text before its body. */
  record Control(String head, List<Statement> body) implements Statement {
    @Override
    public List<String> lines(String step) {
      if (body.size() == 1 && body.get(0) instanceof Block block) {
        return new Control(head, block.body()).lines(step);
      }
      boolean braces = body.size() != 1;
      List<String> lines = new ArrayList<>((head + (braces ? " {" : "")).lines().toList());
      lines.addAll(indented(body, step));
      if (braces) {
        lines.add("}");
      }
      return lines;
    }
  }

  /** An {@code if} with braces, so that no {@code else} can stray. */
  record Branch(Expression test, List<Statement> then, List<Statement> otherwise)
      implements Statement {
    @Override
    public List<String> lines(String step) {
      List<String> lines = new ArrayList<>(List.of("if (" + test.print() + ") {"));
      lines.addAll(indented(then, step));
      if (!otherwise.isEmpty()) {
        lines.add("} else {");
        lines.addAll(indented(otherwise, step));
      }
      lines.add("}");
      return lines;
    }
  }

  /** Statements in braces. */
  record Block(List<Statement> body) implements Statement {
    @Override
    public List<String> lines(String step) {
      List<String> lines = new ArrayList<>(List.of("{"));
      lines.addAll(indented(body, step));
      lines.add("}");
      return lines;
    }
  }

  /** One statement of the user's, or a comment. */
  record Text(List<String> text) implements Statement {
    @Override
    public List<String> lines(String step) {
      return text;
    }
  }

  /** A directive for the statement that follows. */
  record Pragma(String words) implements Statement {
    public static final String START = "#pragma ";

    @Override
    public List<String> lines(String step) {
      return List.of(START + words);
    }
  }

  private static List<String> indented(List<Statement> body, String step) {
    return body.stream().flatMap(each -> each.lines(step).stream()).map(step::concat).toList();
  }

  /** The same as one statement, whose declarations stay inside it. */
  static List<Statement> enclosed(List<Statement> statements) {
    return statements.stream().filter(each -> !(each instanceof Pragma)).count() > 1
        ? List.of(new Block(statements))
        : statements;
  }

  static Statement assign(Expression target, Expression value) {
    return new Assignment(target, List.of(value));
  }

  static Statement call(String name, Expression... arguments) {
    return new Simple(new Expression.Call(name, List.of(arguments)));
  }

  /** Evaluates some text for its effects, or so that no compiler calls a variable unused. */
  static Statement use(String operand) {
    return new Simple(Expression.of("(void)" + operand));
  }

  static Statement when(Expression test, List<Statement> body) {
    return new Control("if (" + test.print() + ")", body);
  }

  /** A loop that counts a declared variable up from 0 while a test holds. */
  static Statement counting(String counter, Expression test, List<Statement> body) {
    return new Control("for (" + counter + " = 0; " + test.print() + "; " + counter + "++)", body);
  }

  /** A declaration of a variable that has the type of an expression. */
  static Declaration like(Expression model, String name, Expression value) {
    return new Declaration("__typeof__(" + model.print() + ")", name, value);
  }
}
