package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_Destructor;
import static org.bytedeco.llvm.global.clang.CXCursor_VarDecl;
import static org.bytedeco.llvm.global.clang.CXType_Record;
import static org.bytedeco.llvm.global.clang.clang_CXXConstructor_isCopyConstructor;
import static org.bytedeco.llvm.global.clang.clang_CXXConstructor_isMoveConstructor;
import static org.bytedeco.llvm.global.clang.clang_CXXMethod_isCopyAssignmentOperator;
import static org.bytedeco.llvm.global.clang.clang_CXXMethod_isDefaulted;
import static org.bytedeco.llvm.global.clang.clang_CXXMethod_isMoveAssignmentOperator;
import static org.bytedeco.llvm.global.clang.clang_CXXMethod_isVirtual;
import static org.bytedeco.llvm.global.clang.clang_Cursor_isNull;
import static org.bytedeco.llvm.global.clang.clang_getArrayElementType;
import static org.bytedeco.llvm.global.clang.clang_getCursorDefinition;
import static org.bytedeco.llvm.global.clang.clang_getSpecializedCursorTemplate;
import static org.bytedeco.llvm.global.clang.clang_getTypeDeclaration;
import static org.bytedeco.llvm.global.clang.clang_isVirtualBase;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXType;

/** Tells the types that are trivially copyable, and have no static data member at any depth. */
final class PlainData {
  private final Map<Long, Boolean> known = new HashMap<>();

  boolean test(CXType type) {
    if (Types.isArray(type)) {
      return test(clang_getArrayElementType(type));
    }
    if (type.kind() != CXType_Record) {
      return true;
    }
    CXCursor declaration = clang_getTypeDeclaration(type);
    Boolean plain = known.get(Node.identity(declaration));
    if (plain == null) {
      // libclang shows the members of an instance only in its template.
      plain =
          Types.size(type) >= 0
              && Stream.of(declaration, clang_getSpecializedCursorTemplate(declaration))
                  .filter(each -> clang_Cursor_isNull(each) == 0)
                  .map(each -> clang_getCursorDefinition(each))
                  .allMatch(each -> Libclang.children(each, PlainData::spoils).isEmpty())
              && Stream.concat(Libclang.bases(type).stream(), Libclang.fields(type).stream())
                  .allMatch(part -> clang_isVirtualBase(part) == 0 && test(Types.declared(part)));
      known.put(Node.identity(declaration), plain);
    }
    return plain;
  }

  private static boolean spoils(CXCursor member) {
    boolean special =
        member.kind() == CXCursor_Destructor
            || clang_CXXConstructor_isCopyConstructor(member) != 0
            || clang_CXXConstructor_isMoveConstructor(member) != 0
            || clang_CXXMethod_isCopyAssignmentOperator(member) != 0
            || clang_CXXMethod_isMoveAssignmentOperator(member) != 0;
    return member.kind() == CXCursor_VarDecl
        || clang_CXXMethod_isVirtual(member) != 0
        || (special && clang_CXXMethod_isDefaulted(member) == 0);
  }
}
