package heddle.llvm;

import static org.bytedeco.llvm.global.LLVM.*;
import static org.bytedeco.llvm.global.LLVM.LLVMAdd;
import static org.bytedeco.llvm.global.LLVM.LLVMPtrToInt;

import heddle.ir.IrType;
import heddle.ir.Operand;
import heddle.ir.Step;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Converts what the functions of a module share: types, constants and addresses of globals. */
final class Constants {
  private final LLVMTargetDataRef layout;
  private final Origins origins;
  private final Set<Long> aliased = new HashSet<>();
  private final Map<Long, IrType> types = new HashMap<>();
  private final Map<Long, Operand> operands = new HashMap<>();
  private final Map<Long, String> unnamed = new HashMap<>();

  Constants(LLVMModuleRef module, Origins origins) {
    this.layout = LLVMGetModuleDataLayout(module);
    this.origins = origins;
    for (LLVMValueRef alias :
        Handles.chain(LLVMGetFirstGlobalAlias(module), each -> LLVMGetNextGlobalAlias(each))) {
      LLVMValueRef target = LLVMAliasGetAliasee(alias);
      while (LLVMIsAConstantExpr(target) != null) {
        target = LLVMGetOperand(target, 0);
      }
      aliased.add(target.address());
    }
  }

  /** Whether the linker may bind the name to a definition that behaves differently, or to none. */
  static boolean isReplaceable(LLVMValueRef global) {
    int linkage = LLVMGetLinkage(global);
    return linkage == LLVMWeakAnyLinkage
        || linkage == LLVMLinkOnceAnyLinkage
        || linkage == LLVMExternalWeakLinkage;
  }

  /** What a call calls. A C++ constructor is often called through an alias. */
  static LLVMValueRef target(LLVMValueRef call) {
    LLVMValueRef target = LLVMGetCalledValue(call);
    while (LLVMIsAGlobalAlias(target) != null && !isReplaceable(target)) {
      target = LLVMAliasGetAliasee(target);
    }
    return target;
  }

  /** Whether a slot holds one of libstdc++'s iterators that only wrap a pointer. */
  static boolean holdsIterator(LLVMValueRef slot) {
    LLVMTypeRef type = LLVMGetAllocatedType(slot);
    var name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : null;
    return name != null
        && name.getString().startsWith("class.__gnu_cxx::__normal_iterator")
        && LLVMCountStructElementTypes(type) == 1
        && LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) == LLVMPointerTypeKind;
  }

  /** The linker name, or a number as in LLVM's own listing for a global that has none. */
  String globalName(LLVMValueRef global) {
    String name = Handles.name(global);
    return name.isEmpty()
        ? unnamed.computeIfAbsent(global.address(), unused -> String.valueOf(unnamed.size()))
        : name;
  }

  IrType typeOf(LLVMValueRef value) {
    return type(LLVMTypeOf(value));
  }

  IrType type(LLVMTypeRef type) {
    return types.computeIfAbsent(
        type.address(),
        unused ->
            switch (LLVMGetTypeKind(type)) {
              case LLVMVoidTypeKind -> new IrType(IrType.Kind.VOID, 0);
              case LLVMIntegerTypeKind -> sized(IrType.Kind.INTEGER, type);
              case LLVMPointerTypeKind -> sized(IrType.Kind.POINTER, type);
              case LLVMHalfTypeKind,
                  LLVMBFloatTypeKind,
                  LLVMFloatTypeKind,
                  LLVMDoubleTypeKind,
                  LLVMX86_FP80TypeKind,
                  LLVMFP128TypeKind,
                  LLVMPPC_FP128TypeKind ->
                  sized(IrType.Kind.FLOAT, type);
              default -> new IrType(IrType.Kind.OTHER, 0);
            });
  }

  private IrType sized(IrType.Kind kind, LLVMTypeRef type) {
    return new IrType(kind, (int) LLVMSizeOfTypeInBits(layout, type));
  }

  long slotSize(LLVMValueRef slot) {
    return LLVMABISizeOfType(layout, LLVMGetAllocatedType(slot));
  }

  /** How many bytes a load or a store of this value touches. */
  long storeSize(LLVMValueRef value) {
    return LLVMStoreSizeOfType(layout, LLVMTypeOf(value));
  }

  /** Converts any value but an instruction or an argument. */
  Operand operand(LLVMValueRef value) {
    Operand known = operands.get(value.address());
    if (known == null) {
      known = convert(value);
      operands.put(value.address(), known);
    }
    return known;
  }

  private Operand convert(LLVMValueRef value) {
    IrType type = typeOf(value);
    int kind = LLVMGetValueKind(value);
    if (kind == LLVMConstantIntValueKind && type.isInteger()) {
      return new Operand.Literal(integer(value, type.bits()), type.bits());
    }
    if (kind == LLVMGlobalVariableValueKind && hasOneIdentity(value)) {
      return new Operand.GlobalAddress(globalName(value), List.of());
    }
    if (kind == LLVMConstantExprValueKind
        && type.isPointer()
        && LLVMGetConstOpcode(value) == LLVMGetElementPtr
        && operand(LLVMGetOperand(value, 0)) instanceof Operand.GlobalAddress base) {
      return new Operand.GlobalAddress(
          base.name(),
          Stream.concat(base.steps().stream(), steps(value, this::operand).stream()).toList());
    }
    if (LLVMIsAGlobalValue(value) != null) {
      // LLVM would print the whole definition.
      return new Operand.Other(type, "ptr @" + globalName(value), Optional.empty());
    }
    return new Operand.Other(
        type,
        kind == LLVMMetadataAsValueValueKind ? "metadata" : Handles.printed(value),
        locationOf(value));
  }

  private Optional<Operand.Location> locationOf(LLVMValueRef value) {
    if (LLVMGetValueKind(value) != LLVMConstantExprValueKind || typeOf(value).bits() != Long.SIZE) {
      return Optional.empty();
    }
    Operand first = operand(LLVMGetOperand(value, 0));
    int opcode = LLVMGetConstOpcode(value);
    if (opcode == LLVMPtrToInt && first instanceof Operand.GlobalAddress address) {
      return Optional.of(new Operand.Location(address, 0));
    }
    return opcode == LLVMAdd
            && first instanceof Operand.Other base
            && operand(LLVMGetOperand(value, 1)) instanceof Operand.Literal more
        ? base.location()
            .map(at -> new Operand.Location(at.address(), at.bytes() + more.value().longValue()))
        : Optional.empty();
  }

  private boolean hasOneIdentity(LLVMValueRef global) {
    return !aliased.contains(global.address())
        && !isReplaceable(global)
        && !origins.isAsmLabel(Handles.name(global));
  }

  private static BigInteger integer(LLVMValueRef constant, int bits) {
    if (bits == 1) {
      return BigInteger.valueOf(LLVMConstIntGetZExtValue(constant));
    }
    if (bits <= Long.SIZE) {
      return BigInteger.valueOf(LLVMConstIntGetSExtValue(constant));
    }
    String text = Handles.printed(constant);
    return new BigInteger(text.substring(text.indexOf(' ') + 1));
  }

  /** The indices of a {@code getelementptr}, be it an instruction or a constant. */
  List<Step> steps(LLVMValueRef address, Function<LLVMValueRef, Operand> operandOf) {
    List<Step> steps = new ArrayList<>();
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    int count = LLVMGetNumOperands(address);
    for (int i = 1; i < count; i++) {
      LLVMValueRef index = LLVMGetOperand(address, i);
      if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        int field = (int) LLVMConstIntGetZExtValue(index);
        BigInteger offset = BigInteger.valueOf(LLVMOffsetOfElement(layout, type, field));
        steps.add(new Step(Step.Kind.FIELD, new Operand.Literal(offset, Long.SIZE), 1));
        type = LLVMStructGetTypeAtIndex(type, field);
      } else {
        type = i == 1 ? type : LLVMGetElementType(type);
        steps.add(
            new Step(
                i == 1 ? Step.Kind.POINTER : Step.Kind.ELEMENT,
                operandOf.apply(index),
                LLVMABISizeOfType(layout, type)));
      }
    }
    return List.copyOf(steps);
  }
}
