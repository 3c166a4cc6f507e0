package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_UnionDecl;
import static org.bytedeco.llvm.global.clang.CXType_Atomic;
import static org.bytedeco.llvm.global.clang.CXType_BFloat16;
import static org.bytedeco.llvm.global.clang.CXType_Bool;
import static org.bytedeco.llvm.global.clang.CXType_Char_S;
import static org.bytedeco.llvm.global.clang.CXType_Complex;
import static org.bytedeco.llvm.global.clang.CXType_ConstantArray;
import static org.bytedeco.llvm.global.clang.CXType_DependentSizedArray;
import static org.bytedeco.llvm.global.clang.CXType_Double;
import static org.bytedeco.llvm.global.clang.CXType_Enum;
import static org.bytedeco.llvm.global.clang.CXType_ExtVector;
import static org.bytedeco.llvm.global.clang.CXType_Float;
import static org.bytedeco.llvm.global.clang.CXType_Float128;
import static org.bytedeco.llvm.global.clang.CXType_Float16;
import static org.bytedeco.llvm.global.clang.CXType_FunctionNoProto;
import static org.bytedeco.llvm.global.clang.CXType_FunctionProto;
import static org.bytedeco.llvm.global.clang.CXType_Half;
import static org.bytedeco.llvm.global.clang.CXType_IncompleteArray;
import static org.bytedeco.llvm.global.clang.CXType_Int128;
import static org.bytedeco.llvm.global.clang.CXType_LValueReference;
import static org.bytedeco.llvm.global.clang.CXType_LongDouble;
import static org.bytedeco.llvm.global.clang.CXType_MemberPointer;
import static org.bytedeco.llvm.global.clang.CXType_Pointer;
import static org.bytedeco.llvm.global.clang.CXType_RValueReference;
import static org.bytedeco.llvm.global.clang.CXType_Record;
import static org.bytedeco.llvm.global.clang.CXType_VariableArray;
import static org.bytedeco.llvm.global.clang.CXType_Vector;
import static org.bytedeco.llvm.global.clang.clang_Cursor_isAnonymous;
import static org.bytedeco.llvm.global.clang.clang_Type_getSizeOf;
import static org.bytedeco.llvm.global.clang.clang_getArrayElementType;
import static org.bytedeco.llvm.global.clang.clang_getArraySize;
import static org.bytedeco.llvm.global.clang.clang_getCanonicalCursor;
import static org.bytedeco.llvm.global.clang.clang_getCanonicalType;
import static org.bytedeco.llvm.global.clang.clang_getCursorSpelling;
import static org.bytedeco.llvm.global.clang.clang_getCursorType;
import static org.bytedeco.llvm.global.clang.clang_getEnumDeclIntegerType;
import static org.bytedeco.llvm.global.clang.clang_getPointeeType;
import static org.bytedeco.llvm.global.clang.clang_getTypeDeclaration;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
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
  private final Map<String, CXType> records = new LinkedHashMap<>();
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

  /** Whether it is a built-in integer or real type. */
  static boolean isNumber(CXType type) {
    return type.kind() >= CXType_Bool && type.kind() <= CXType_LongDouble;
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

  static long size(CXType type) {
    return Math.max(-1, clang_Type_getSizeOf(type));
  }

  static CXType declared(CXCursor declaration) {
    return clang_getCanonicalType(clang_getCursorType(declaration));
  }

  /** Whether it is an array of constant size, a {@code std::array} or a {@code std::vector}. */
  static boolean isSequence(CXType type) {
    return (type.kind() == CXType_ConstantArray && size(type) > 0)
        || Library.wrappedArray(type).or(() -> Library.vectorElement(type)).isPresent();
  }

  CType pointerTo(CXType type) {
    return new CType.Pointer(pointerBytes, of(type));
  }

  /** The key of a class, or the empty string if it isn't converted to a struct. */
  String key(CXType type) {
    return of(type) instanceof CType.Struct struct ? struct.key() : "";
  }

  void setCaptures(CXType closure, List<CType.Member> captures) {
    members.put(key(closure), captures);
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
      case CXType_LValueReference, CXType_RValueReference ->
          new CType.Reference(pointerBytes, of(clang_getPointeeType(type)));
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
    CXType array = Library.wrappedArray(type).orElse(null);
    if (array != null) {
      CType element = of(clang_getArrayElementType(array));
      return new CType.Array(size(type), element, clang_getArraySize(array), false, true);
    }
    CXType element = Library.vectorElement(type).orElse(null);
    if (element != null) {
      return new CType.Vector(size(type), of(element));
    }
    return structs.computeIfAbsent(
        Node.identity(declaration),
        unused -> {
          // libclang names an anonymous struct by its path, which may be a temporary one.
          String name =
              clang_Cursor_isAnonymous(declaration) != 0
                      || Libclang.take(clang_getCursorSpelling(declaration)).startsWith("(")
                  ? ""
                  : Libclang.take(clang_getCursorSpelling(declaration));
          String key = name + "#" + structs.size();
          unlisted.add(Map.entry(key, type));
          records.put(key, type);
          return new CType.Struct(size(type), key);
        });
  }

  /** Of the structs that {@link #members} has listed, those that can't be moved as plain bytes. */
  ImmutableSet<String> unmappable() {
    PlainData plain = new PlainData();
    return ImmutableSet.copyOf(Maps.filterValues(records, type -> !plain.test(type)).keySet());
  }

  /** The members of each struct that a converted type leads to. */
  ImmutableMap<String, List<CType.Member>> members() {
    while (!unlisted.isEmpty()) {
      Map.Entry<String, CXType> struct = unlisted.remove();
      members.computeIfAbsent(struct.getKey(), key -> new Members(this).of(struct.getValue()));
    }
    return ImmutableMap.copyOf(members);
  }
}
