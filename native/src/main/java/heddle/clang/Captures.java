package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXType;

/**
 * Names the members of a closure. They have no names of their own, but each is declared where its
 * variable is listed or first used.
 */
record Captures(Types types) {
  /** The captures of a lambda, but for those whose names one of its own variables may hide. */
  List<CType.Member> of(Node lambda, List<Variable> locals) {
    Map<Integer, Node> named = new HashMap<>();
    for (Node node : lambda.subtree()) {
      if (node.is(CXCursor_DeclRefExpr) || node.is(CXCursor_VariableRef)) {
        node.referenced()
            .filter(Node::isVariable)
            .ifPresent(variable -> named.putIfAbsent(node.location().encoding(), variable));
      }
    }
    String key = types.key(lambda.type());
    List<CType.Member> members = new ArrayList<>();
    for (CXCursor field : Libclang.fields(lambda.type())) {
      CXType type = Types.declared(field);
      Node variable = named.get(clang_getCursorLocation(field).int_data());
      Optional<String> name =
          variable == null
              ? Optional.of("this").filter(self -> pointsToClassOf(lambda, type))
              : Optional.of(variable.name())
                  .filter(own -> holds(type, variable))
                  .filter(own -> locals.stream().noneMatch(local -> local.name().equals(own)));
      long offset = clang_Cursor_getOffsetOfField(field) / Byte.SIZE;
      name.ifPresent(own -> members.add(new CType.Member(own, offset, types.of(type), key, true)));
    }
    return List.copyOf(members);
  }

  private boolean pointsToClassOf(Node lambda, CXType type) {
    return type.kind() == CXType_Pointer
        && Functions.enclosingClass(lambda)
            .filter(owner -> types.of(owner).equals(types.of(clang_getPointeeType(type))))
            .isPresent();
  }

  /** The length of a variable array is captured at the same place as the array. */
  private boolean holds(CXType field, Node variable) {
    CType declared =
        variable.is(CXCursor_ParmDecl)
            ? types.ofParameter(variable.type())
            : types.of(variable.type());
    return referent(types.of(field)).equals(referent(declared));
  }

  private static CType referent(CType type) {
    return type instanceof CType.Reference reference ? reference.target() : type;
  }
}
