package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXBinaryOperator_Assign;
import static org.bytedeco.llvm.global.clang.CXCursor_BinaryOperator;
import static org.bytedeco.llvm.global.clang.CXCursor_CStyleCastExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_CallExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_DeclRefExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_MemberRefExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_ParenExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_ParmDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_UnaryOperator;
import static org.bytedeco.llvm.global.clang.CXType_Pointer;
import static org.bytedeco.llvm.global.clang.CXType_Record;
import static org.bytedeco.llvm.global.clang.CXUnaryOperator_AddrOf;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Streams;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import heddle.syntax.CodeletText.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXType;

/**
 * Finds the variables of a C file from which each other may have an address. It ignores the order
 * of statements, and takes a variable for one with its members and all that it points to.
 */
final class AddressFlows {
  private final MutableGraph<Name> sources = GraphBuilder.directed().allowsSelfLoops(true).build();
  private final List<Store> stores = new ArrayList<>();

  /** Addresses that go into what some variables lead to, and so into their own sources too. */
  private record Store(List<Name> places, List<Name> values) {}

  private AddressFlows() {}

  /** From each variable to its sources, at any distance. */
  static ImmutableSetMultimap<Name, Name> of(List<Node> topLevel) {
    AddressFlows flows = new AddressFlows();
    topLevel.stream()
        .filter(node -> (node.isVariable() || node.isFunction()) && !node.isInSystemHeader())
        .forEach(node -> node.subtree().forEach(flows::add));
    for (int edges = -1; edges < flows.sources.edges().size(); ) {
      edges = flows.sources.edges().size();
      for (Store store : flows.stores) {
        flows.connect(store.places().stream().flatMap(flows::behind).toList(), store.values());
      }
    }
    return flows.sources.nodes().stream()
        .collect(ImmutableSetMultimap.flatteningToImmutableSetMultimap(own -> own, flows::behind));
  }

  private Stream<Name> behind(Name variable) {
    sources.addNode(variable);
    return Graphs.reachableNodes(sources, variable).stream();
  }

  private void connect(List<Name> holders, List<Name> values) {
    holders.forEach(holder -> values.forEach(value -> sources.putEdge(holder, value)));
  }

  private void add(Node node) {
    if (node.isVariable() && mayHoldAddress(node.type())) {
      node.initializer().ifPresent(value -> connect(List.of(nameOf(node)), namesIn(value)));
    } else if (node.is(CXCursor_BinaryOperator)
        && node.binaryOperator() == CXBinaryOperator_Assign
        && mayHoldAddress(node.type())) {
      List<Name> places = namesIn(node.child(0));
      if (node.child(0).bare().is(CXCursor_DeclRefExpr)) {
        connect(places, namesIn(node.last()));
      } else {
        stores.add(new Store(places, namesIn(node.last())));
      }
    } else if (node.is(CXCursor_CallExpr)) {
      node.referenced().filter(Node::isFunction).ifPresent(callee -> pass(node, callee));
    }
  }

  /** The user's code in another file may put any argument into a struct that it is given. */
  private void pass(Node call, Node callee) {
    List<Node> arguments = call.children().subList(1, call.children().size());
    Node definition = callee.definition();
    if (definition.isDefinition()) {
      Streams.forEachPair(
          definition.children().stream().filter(child -> child.is(CXCursor_ParmDecl)),
          arguments.stream(),
          (parameter, value) -> connect(List.of(nameOf(parameter)), namesIn(value)));
    } else if (!callee.isInSystemHeader()) {
      List<Name> all = arguments.stream().flatMap(each -> namesIn(each).stream()).toList();
      arguments.stream()
          .filter(each -> Types.layers(each.type()).stream().skip(1).anyMatch(AddressFlows::holds))
          .forEach(each -> stores.add(new Store(namesIn(each), all)));
    }
  }

  private static boolean holds(CXType type) {
    return type.kind() == CXType_Pointer
        || (type.kind() == CXType_Record && !CodeletReader.isFlat(type));
  }

  private static boolean mayHoldAddress(CXType type) {
    return Types.layers(type).stream().anyMatch(AddressFlows::holds);
  }

  private static Name nameOf(Node variable) {
    return new Name(
        variable.owner().filter(Node::isFunction).map(Node::name).orElse(""), variable.name());
  }

  private static List<Name> namesIn(Node value) {
    return variablesIn(value, false).map(AddressFlows::nameOf).distinct().toList();
  }

  /** A number leads to no variable, unless its place is wanted or it was an address. */
  private static Stream<Node> variablesIn(Node value, boolean place) {
    if (!place && !Types.isArray(value.type()) && !mayHoldAddress(value.type())) {
      return Streams.stream(value.subtree())
          .filter(node -> node.is(CXCursor_CStyleCastExpr) && mayHoldAddress(node.last().type()))
          .flatMap(cast -> variablesIn(cast.last(), false));
    }
    if (value.is(CXCursor_DeclRefExpr)) {
      return value.referenced().filter(Node::isVariable).stream();
    }
    boolean inner =
        value.is(CXCursor_MemberRefExpr)
            || (value.is(CXCursor_ParenExpr) && place)
            || (value.is(CXCursor_UnaryOperator)
                && value.unaryOperator() == CXUnaryOperator_AddrOf);
    return Stream.concat(
        value.children().stream()
            .filter(Node::isExpression)
            .flatMap(child -> variablesIn(child, inner)),
        value.is(CXCursor_CallExpr)
            ? value.referenced().stream().flatMap(AddressFlows::staticsOf)
            : Stream.empty());
  }

  /** A function's result comes from its arguments or from these, or else it is new. */
  private static Stream<Node> staticsOf(Node function) {
    return Streams.stream(Traverser.forGraph(AddressFlows::namedBy).breadthFirst(function))
        .filter(node -> node.isVariable() && node.hasStaticStorage())
        .filter(node -> !node.isInSystemHeader() && !Types.isNumber(node.type()));
  }

  private static List<Node> namedBy(Node declaration) {
    return Stream.of(declaration)
        .filter(Node::isFunction)
        .flatMap(function -> Streams.stream(function.definition().subtree()))
        .filter(node -> node.is(CXCursor_DeclRefExpr))
        .flatMap(node -> node.referenced().stream())
        .toList();
  }
}
