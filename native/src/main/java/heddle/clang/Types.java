package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.ImmutableMap;
import heddle.syntax.CType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXType;

/** Converts libclang's canonical types, and collects the members of the structs among them. */
final class Types {
  private final int pointerBytes;
  private final Map<Long, CType.Struct> structs = new HashMap<>();
  private final Deque<Map.Entry<String, CXType>> unlisted = new ArrayDeque<>();
  private final Map<String, List<CType.Member>> members = new LinkedHashMap<>();

  Types(int pointerBytes) {
    this.pointerBytes = pointerBytes;
  }

  /** Whether it is an integer, a character, a bool or an enumeration. */
  static boolean isInteger(CXType type) {
    int kind = type.kind();
    return (kind >= CXType_Bool && kind <= CXType_Int128) || kind == CXType_Enum;
  }

  static boolean isArray(CXType type) {
    int kind = type.kind();
    return kind == CXType_ConstantArray
        || kind == CXType_IncompleteArray
        || kind == CXType_VariableArray
        || kind == CXType_DependentSizedArray;
  }

  static boolean isReference(CXType type) {
    return type.kind() == CXType_LValueReference || type.kind() == CXType_RValueReference;
  }

  /** A type and each one that it leads to through pointers, references and arrays. */
  static List<CXType> layers(CXType type) {
    List<CXType> layers = new ArrayList<>(List.of(type));
    for (CXType at = type; isArray(at) || isReference(at) || at.kind() == CXType_Pointer; ) {
      at = isArray(at) ? clang_getArrayElementType(at) : clang_getPointeeType(at);
      layers.add(at);
    }
    return layers;
  }

  /** How many dimensions have a size that is set at run time. */
  static long variableDimensions(CXType type) {
    return layers(type).stream().filter(layer -> layer.kind() == CXType_VariableArray).count();
  }

  /** The integer type that holds the values of an enumeration, or else the type itself. */
  static CXType underlying(CXType type) {
    return type.kind() == CXType_Enum
        ? clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)))
        : type;
  }

  static CType.Integral integral(CXType type) {
    int kind = underlying(type).kind();
    long bytes = size(type);
    // All the signed kinds follow all the unsigned ones.
    return new CType.Integral(
        bytes, kind == CXType_Bool ? 1 : (int) bytes * Byte.SIZE, kind >= CXType_Char_S);
  }

  private static long size(CXType type) {
    return Math.max(-1, clang_Type_getSizeOf(type));
  }

  CType ofParameter(CXType type) {
    if (isArray(type)) {
      return new CType.Pointer(pointerBytes, of(clang_getArrayElementType(type)));
    }
    return isFunction(type) ? new CType.Pointer(pointerBytes, of(type)) : of(type);
  }

  private static boolean isFunction(CXType type) {
    return type.kind() == CXType_FunctionProto || type.kind() == CXType_FunctionNoProto;
  }

  CType of(CXType type) {
    if (isInteger(type) && size(type) > 0) {
      return integral(type);
    }
    if (isArray(type)) {
      return new CType.Array(
          size(type),
          of(clang_getArrayElementType(type)),
          clang_getArraySize(type),
          type.kind() == CXType_VariableArray);
    }
    return switch (type.kind()) {
      case CXType_Float,
          CXType_Double,
          CXType_LongDouble,
          CXType_Float128,
          CXType_Half,
          CXType_Float16,
          CXType_BFloat16 ->
          new CType.Floating(size(type));
      case CXType_Pointer -> new CType.Pointer(pointerBytes, of(clang_getPointeeType(type)));
      case CXType_LValueReference, CXType_RValueReference -> new CType.Other(pointerBytes);
      case CXType_Record -> record(type);
      case CXType_Complex, CXType_Vector, CXType_ExtVector, CXType_Atomic, CXType_MemberPointer ->
          new CType.Other(size(type));
      default -> new CType.Other(-1);
    };
  }

  private CType record(CXType type) {
    CXCursor declaration = clang_getCanonicalCursor(clang_getTypeDeclaration(type));
    if (declaration.kind() == CXCursor_UnionDecl) {
      return new CType.Other(size(type));
    }
    return structs.computeIfAbsent(
        Node.identity(declaration),
        unused -> {
          // libclang names an anonymous struct by its path, which may be a temporary one.
          String name =
              clang_Cursor_isAnonymous(declaration) != 0
                  ? ""
                  : Libclang.take(clang_getCursorSpelling(declaration));
          String key = name + "#" + structs.size();
          unlisted.add(Map.entry(key, type));
          return new CType.Struct(size(type), key);
        });
  }

  /** The members of each struct that a converted type leads to. */
  ImmutableMap<String, List<CType.Member>> members() {
    while (!unlisted.isEmpty()) {
      Map.Entry<String, CXType> struct = unlisted.remove();
      members.put(struct.getKey(), membersOf(struct.getValue()));
    }
    return ImmutableMap.copyOf(members);
  }

  private List<CType.Member> membersOf(CXType struct) {
    List<CType.Member> found = new ArrayList<>();
    for (CXCursor field : size(struct) < 0 ? List.<CXCursor>of() : Libclang.fields(struct)) {
      int access = clang_getCXXAccessSpecifier(field);
      if (access == CX_CXXPrivate
          || access == CX_CXXProtected
          || clang_Cursor_isBitField(field) != 0) {
        continue;
      }
      CXType type = clang_getCanonicalType(clang_getCursorType(field));
      long offset = clang_Cursor_getOffsetOfField(field) / Byte.SIZE;
      if (clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type)) == 0) {
        found.add(
            new CType.Member(Libclang.take(clang_getCursorSpelling(field)), offset, of(type)));
      } else if (clang_getTypeDeclaration(type).kind() != CXCursor_UnionDecl) {
        for (CType.Member inner : membersOf(type)) {
          found.add(new CType.Member(inner.name(), offset + inner.offset(), inner.type()));
        }
      }
    }
    return List.copyOf(found);
  }
}
