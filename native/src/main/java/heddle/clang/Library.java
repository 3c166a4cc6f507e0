package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXType;

/**
 * Recognizes the classes of libstdc++ that stand for C's arrays and pointers, by name and layout.
 */
final class Library {
  private Library() {}

  /** A member that isn't of a class type, at any depth. */
  record Leaf(String name, long offset, CXType type) {}

  /**
   * The element type of a {@code std::vector} that is the three pointers begin, end and capacity.
   */
  static Optional<CXType> vectorElement(CXType type) {
    return isInstance(type, "std::vector<")
            && isInstance(argument(type, 1), "std::allocator<")
            && hasLeaves(type, "_M_start", "_M_finish", "_M_end_of_storage")
        ? Optional.of(argument(type, 0))
        : Optional.empty();
  }

  /** The built-in array that a {@code std::array} is. */
  static Optional<CXType> wrappedArray(CXType type) {
    return isInstance(type, "std::array<") && hasLeaves(type, "_M_elems")
        ? Optional.of(leaves(type).get(0).type()).filter(Types::isArray)
        : Optional.empty();
  }

  /** The pointer that the iterator of a vector, a string or a span is. */
  static Optional<CXType> wrappedPointer(CXType type) {
    return isInstance(type, "__gnu_cxx::__normal_iterator<")
        ? Optional.of(argument(type, 0)).filter(pointer -> pointer.kind() == CXType_Pointer)
        : Optional.empty();
  }

  /** The members of a {@code std::span}, each named by the call that gives it. */
  static List<Leaf> spanMembers(CXType type) {
    List<Leaf> members = new ArrayList<>();
    for (Leaf leaf : isInstance(type, "std::span<") ? leaves(type) : List.<Leaf>of()) {
      if (leaf.name().equals("_M_ptr") || leaf.name().equals("_M_extent_value")) {
        String call = leaf.name().equals("_M_ptr") ? "data()" : "size()";
        members.add(new Leaf(call, leaf.offset(), leaf.type()));
      }
    }
    return members;
  }

  private static boolean isInstance(CXType type, String prefix) {
    if (type.kind() != CXType_Record || clang_Type_getNumTemplateArguments(type) <= 0) {
      return false;
    }
    CXCursor declaration = clang_getTypeDeclaration(type);
    // A class inside an instance is spelled with the same prefix.
    return prefix.endsWith("::" + Libclang.take(clang_getCursorSpelling(declaration)) + "<")
        && Node.isInSystemHeader(declaration)
        && Libclang.take(clang_getTypeSpelling(clang_getUnqualifiedType(type))).startsWith(prefix);
  }

  private static CXType argument(CXType type, int index) {
    return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, index));
  }

  private static boolean hasLeaves(CXType type, String... names) {
    List<Leaf> leaves = leaves(type);
    return leaves.stream().map(Leaf::name).toList().equals(List.of(names))
        && leaves.stream().mapToLong(leaf -> Types.size(leaf.type())).sum() == Types.size(type);
  }

  private static List<Leaf> leaves(CXType type) {
    List<Leaf> leaves = new ArrayList<>();
    collect(type, 0, leaves);
    return leaves;
  }

  private static void collect(CXType struct, long offset, List<Leaf> leaves) {
    if (Types.size(struct) < 0) {
      return;
    }
    for (CXCursor base : Libclang.bases(struct)) {
      collect(Types.declared(base), offset + Members.offsetOfBase(struct, base), leaves);
    }
    for (CXCursor field : Libclang.fields(struct)) {
      CXType type = Types.declared(field);
      long at = offset + clang_Cursor_getOffsetOfField(field) / Byte.SIZE;
      if (type.kind() == CXType_Record) {
        collect(type, at, leaves);
      } else {
        leaves.add(new Leaf(Libclang.take(clang_getCursorSpelling(field)), at, type));
      }
    }
  }
}
