package heddle.clang;

import static java.util.stream.Collectors.toSet;
import static org.bytedeco.llvm.global.clang.CXBinaryOperator_Assign;
import static org.bytedeco.llvm.global.clang.CXBinaryOperator_Comma;
import static org.bytedeco.llvm.global.clang.CXBinaryOperator_LAnd;
import static org.bytedeco.llvm.global.clang.CXBinaryOperator_LOr;
import static org.bytedeco.llvm.global.clang.CXCursor_BinaryOperator;
import static org.bytedeco.llvm.global.clang.CXCursor_CStyleCastExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_DeclRefExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_ParmDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_UnexposedExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_VarDecl;
import static org.bytedeco.llvm.global.clang.CXType_Pointer;
import static org.bytedeco.llvm.global.clang.clang_isConstQualifiedType;

import com.google.common.collect.Streams;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds code that could tell copies of its arrays from the arrays themselves. */
final class AddressUses {
  private static final List<Integer> NO_COMPARISONS =
      List.of(
          CXBinaryOperator_Assign,
          CXBinaryOperator_Comma,
          CXBinaryOperator_LAnd,
          CXBinaryOperator_LOr);

  /** From each variable to those whose addresses it may hold. */
  private final MutableGraph<Long> sources = GraphBuilder.directed().allowsSelfLoops(true).build();

  private final Set<Long> parameters = new HashSet<>();

  private AddressUses(Node function) {
    for (Node node : function.subtree()) {
      if (node.is(CXCursor_ParmDecl)) {
        parameters.add(node.identity());
      } else if (node.is(CXCursor_VarDecl) && !Types.isNumber(node.type())) {
        holdersIn(node).forEach(from -> sources.putEdge(node.identity(), from));
      } else if (node.is(CXCursor_BinaryOperator)
          && node.binaryOperator() == CXBinaryOperator_Assign
          && !Types.isNumber(node.type())) {
        holdersIn(node.child(0))
            .forEach(to -> holdersIn(node.child(1)).forEach(from -> sources.putEdge(to, from)));
      }
    }
  }

  /** Whether it makes a number of an address, or compares or subtracts those of two parameters. */
  static boolean areIn(Node function) {
    AddressUses uses = new AddressUses(function);
    return function.holds(
        node ->
            node.is(CXCursor_CStyleCastExpr)
                ? Types.isNumber(node.type()) && isAddress(node.last())
                : node.is(CXCursor_BinaryOperator)
                    && !NO_COMPARISONS.contains(node.binaryOperator())
                    && node.children().stream().allMatch(AddressUses::isAddress)
                    && uses.parametersBehind(node).size() > 1);
  }

  /** Whether a cast or a conversion lets it write through a pointer to constants. */
  static boolean dropConst(Node function) {
    return function.holds(
        node ->
            (node.is(CXCursor_CStyleCastExpr) || node.is(CXCursor_UnexposedExpr))
                && !node.children().isEmpty()
                && isAddress(node)
                && isAddress(node.last())
                && isReadOnly(node.last())
                && !isReadOnly(node));
  }

  /** Whether the elements that a variable or a value leads to are constant. */
  static boolean isReadOnly(Node node) {
    return Types.layers(node.type()).stream()
        .filter(layer -> layer.kind() != CXType_Pointer)
        .anyMatch(layer -> clang_isConstQualifiedType(layer) != 0);
  }

  private static boolean isAddress(Node node) {
    return node.type().kind() == CXType_Pointer || Types.isArray(node.type());
  }

  private static Stream<Long> holdersIn(Node expression) {
    return Streams.stream(expression.subtree())
        .filter(node -> node.is(CXCursor_DeclRefExpr))
        .flatMap(node -> node.referenced().stream())
        .filter(node -> node.isVariable() && !Types.isNumber(node.type()))
        .map(node -> node.identity());
  }

  private Set<Long> parametersBehind(Node expression) {
    holdersIn(expression).forEach(sources::addNode);
    return holdersIn(expression)
        .flatMap(holder -> Graphs.reachableNodes(sources, holder).stream())
        .filter(parameters::contains)
        .collect(toSet());
  }
}
