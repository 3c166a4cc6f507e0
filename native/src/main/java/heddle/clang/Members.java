package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import heddle.syntax.CType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXType;

/** Lists the members that {@code object.name} reaches, and who may name each. */
record Members(Types types) {
  /** {@code owner} is the class that has the access, unless that is public. */
  private record Field(String name, long offset, CXType type, int access, CXType owner) {}

  static long offsetOfBase(CXType struct, CXCursor base) {
    return clang_getOffsetOfBase(clang_getTypeDeclaration(struct), base) / Byte.SIZE;
  }

  List<CType.Member> of(CXType struct) {
    List<CType.Member> members = new ArrayList<>();
    for (Library.Leaf leaf : Library.spanMembers(struct)) {
      members.add(new CType.Member(leaf.name(), leaf.offset(), types.of(leaf.type())));
    }
    for (Field field : fields(struct)) {
      boolean open = field.access() == CX_CXXPublic;
      if (open || !Node.isInSystemHeader(clang_getTypeDeclaration(field.owner()))) {
        String owner = open ? "" : types.key(field.owner());
        members.add(
            new CType.Member(field.name(), field.offset(), types.of(field.type()), owner, false));
      }
    }
    return List.copyOf(members);
  }

  private static List<Field> fields(CXType struct) {
    if (Types.size(struct) < 0) {
      return List.of();
    }
    List<Field> found = inherited(struct);
    for (CXCursor field : Libclang.fields(struct)) {
      String name = Libclang.take(clang_getCursorSpelling(field));
      CXType type = Types.declared(field);
      long offset = clang_Cursor_getOffsetOfField(field) / Byte.SIZE;
      // C has no access at all, which libclang numbers below public.
      int access = Math.max(CX_CXXPublic, clang_getCXXAccessSpecifier(field));
      CXCursor declaration = clang_getTypeDeclaration(type);
      if (clang_Cursor_isAnonymousRecordDecl(declaration) == 0) {
        // The names of libstdc++'s own members aren't portable, though some are public.
        if (clang_Cursor_isBitField(field) == 0 && !name.isEmpty() && !name.startsWith("_M_")) {
          found.add(new Field(name, offset, type, access, struct));
        }
      } else if (declaration.kind() != CXCursor_UnionDecl) {
        for (Field inner : fields(type)) {
          found.add(new Field(inner.name(), offset + inner.offset(), inner.type(), access, struct));
        }
      }
    }
    return found;
  }

  /** The fields of the non-virtual bases that no other name in the hierarchy can hide. */
  private static List<Field> inherited(CXType struct) {
    List<Field> found = new ArrayList<>();
    for (CXCursor base : Libclang.bases(struct)) {
      if (clang_isVirtualBase(base) == 0) {
        for (Field field : fields(Types.declared(base))) {
          inherit(field, struct, base).ifPresent(found::add);
        }
      }
    }
    if (!found.isEmpty()) {
      Multiset<String> names = HashMultiset.create();
      addNames(struct, names);
      found.removeIf(field -> names.count(field.name()) > 1);
    }
    return found;
  }

  private static Optional<Field> inherit(Field field, CXType struct, CXCursor base) {
    int path = clang_getCXXAccessSpecifier(base);
    long offset = offsetOfBase(struct, base) + field.offset();
    if (field.access() != CX_CXXPrivate) {
      int access = Math.max(field.access(), path);
      return Optional.of(new Field(field.name(), offset, field.type(), access, struct));
    }
    return path == CX_CXXPublic
        ? Optional.of(new Field(field.name(), offset, field.type(), CX_CXXPrivate, field.owner()))
        : Optional.empty();
  }

  private static void addNames(CXType struct, Multiset<String> names) {
    CXCursor declaration = clang_getTypeDeclaration(struct);
    List<CXCursor> members =
        Libclang.children(declaration, each -> clang_isDeclaration(each.kind()) != 0);
    if (members.isEmpty()) {
      // libclang shows an instance's members only in its template.
      CXCursor pattern = clang_getCursorDefinition(clang_getSpecializedCursorTemplate(declaration));
      if (clang_isDeclaration(pattern.kind()) != 0) {
        members = Libclang.children(pattern, each -> clang_isDeclaration(each.kind()) != 0);
      }
    }
    for (CXCursor member : members) {
      names.add(Libclang.take(clang_getCursorSpelling(member)));
      if (clang_Cursor_isAnonymousRecordDecl(member) != 0) {
        addNames(Types.declared(member), names);
      }
    }
    Libclang.bases(struct).forEach(base -> addNames(Types.declared(base), names));
  }
}
