package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXType_BFloat16;
import static org.bytedeco.llvm.global.clang.CXType_Complex;
import static org.bytedeco.llvm.global.clang.CXType_ExtVector;
import static org.bytedeco.llvm.global.clang.CXType_Float128;
import static org.bytedeco.llvm.global.clang.CXType_Float16;
import static org.bytedeco.llvm.global.clang.CXType_Half;
import static org.bytedeco.llvm.global.clang.CXType_LongDouble;
import static org.bytedeco.llvm.global.clang.CXType_Record;
import static org.bytedeco.llvm.global.clang.CXType_Vector;
import static org.bytedeco.llvm.global.clang.clang_getTypeDeclaration;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXType;

/**
 * Finds the types that only the host has. It is enough that a kernel's types lead to one: nvcc
 * rejects most of them even behind a pointer, and silently gives a {@code long double} 8 bytes,
 * which moves the members after it.
 */
final class HostTypes {
  private static final ImmutableSet<Integer> KINDS =
      ImmutableSet.of(
          CXType_LongDouble,
          CXType_Float128,
          CXType_Float16,
          CXType_Half,
          CXType_BFloat16,
          CXType_Complex,
          CXType_Vector,
          CXType_ExtVector);

  private final Set<Long> searched = new HashSet<>();

  /** One that a canonical type leads to, short of the structs that an earlier call searched. */
  Optional<CXType> firstIn(CXType whole) {
    CXType type = Iterables.getLast(Types.layers(whole));
    if (type.kind() != CXType_Record
        || Types.size(type) < 0
        || !searched.add(Node.identity(clang_getTypeDeclaration(type)))) {
      return Optional.of(type).filter(own -> KINDS.contains(own.kind()));
    }
    return Stream.concat(Libclang.bases(type).stream(), Libclang.fields(type).stream())
        .flatMap(part -> firstIn(Types.declared(part)).stream())
        .findFirst();
  }
}
