package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.CType;
import heddle.syntax.Outline.Accumulation;
import heddle.syntax.Outline.Operand;
import heddle.syntax.Outline.Term;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Takes apart {@code z += a * b - c * d} and {@code z = z + x}. Only an operator that is spelled in
 * the file splits anything, since then no macro gives both it and a part of an operand.
 */
record Accumulations(
    Lines lines, Macros macros, Statements statements, Variables variables, Effects effects) {

  private record Summand(Node node, boolean subtracted) {}

  Optional<Accumulation> of(Node statement) {
    if (!Effects.writes(statement) || statement.children().size() != 2) {
      return Optional.empty();
    }
    Node target = statement.child(0);
    int kind = target.type().kind();
    if ((kind != CXType_Float && kind != CXType_Double)
        || statement.last().type().kind() != kind
        || !statements.startsItsText(target)
        || !statement.children().stream().allMatch(effects::isPure)) {
      return Optional.empty();
    }
    List<Operand> targets = new ArrayList<>(List.of(operandOf(target)));
    List<Summand> summands = new ArrayList<>();
    if (isSpelled(statement, CXBinaryOperator_Assign, "=")) {
      collect(statement.last(), false, summands);
      Optional<Summand> own =
          summands.stream()
              .filter(each -> !each.subtracted() && wordsOf(each.node()).equals(wordsOf(target)))
              .findFirst();
      if (own.isEmpty() || summands.size() == 1) {
        return Optional.empty();
      }
      summands.remove(own.get());
      targets.add(operandOf(own.get().node()));
    } else if (isSpelled(statement, CXBinaryOperator_AddAssign, "+=")) {
      collect(statement.last(), false, summands);
    } else if (isSpelled(statement, CXBinaryOperator_SubAssign, "-=")) {
      collect(statement.last(), true, summands);
    } else {
      return Optional.empty();
    }
    return Optional.of(
        new Accumulation(
            List.copyOf(targets),
            new CType.Floating(Types.size(target.type())),
            summands.stream().map(this::termOf).toList()));
  }

  /** A conversion ends the descent, so every operation that it passes has the total's type. */
  private void collect(Node sum, boolean subtracted, List<Summand> summands) {
    Node bare = withoutParentheses(sum);
    boolean subtracts = isSpelled(bare, CXBinaryOperator_Sub, "-");
    if (subtracts || isSpelled(bare, CXBinaryOperator_Add, "+")) {
      collect(bare.child(0), subtracted, summands);
      collect(bare.child(1), subtracted != subtracts, summands);
    } else {
      summands.add(new Summand(sum, subtracted));
    }
  }

  private Term termOf(Summand summand) {
    Node bare = withoutParentheses(summand.node());
    return new Term(
        operandOf(summand.node()),
        summand.subtracted(),
        isSpelled(bare, CXBinaryOperator_Mul, "*")
            ? bare.children().stream().map(this::operandOf).toList()
            : List.of());
  }

  private static Node withoutParentheses(Node node) {
    return node.is(CXCursor_ParenExpr) && !node.start().inMacro()
        ? withoutParentheses(node.last())
        : node;
  }

  private boolean isSpelled(Node operation, int operator, String token) {
    if (!(operation.is(CXCursor_BinaryOperator) || operation.is(CXCursor_CompoundAssignOperator))
        || operation.binaryOperator() != operator) {
      return false;
    }
    Range left = macros.range(operation.child(0));
    Range right = macros.range(operation.child(1));
    return left.end() < right.start()
        && lines.nextIs(left.end(), token)
        && lines.code(new Range(left.end(), right.start())).size() == 1
        && operation.children().stream().allMatch(statements::startsItsText)
        && macros.expanded(right).stream().noneMatch(each -> each.is(";"));
  }

  private List<String> wordsOf(Node node) {
    return lines.code(macros.range(node)).stream().map(Token::text).toList();
  }

  private Operand operandOf(Node node) {
    return new Operand(macros.range(node), variables.namedIn(node));
  }
}
