package heddle.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import com.google.common.collect.ImmutableMap;
import heddle.ir.Global;
import heddle.ir.Operand;
import java.util.Optional;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Reads what a module's globals hold when {@code main} starts. */
final class Initializers {
  /** A larger table would cost every run more than it tells. */
  private static final int MAX_PARTS = 4096;

  private final LLVMTargetDataRef layout;
  private final Constants constants;
  private int parts;

  Initializers(LLVMModuleRef module, Constants constants) {
    this.layout = LLVMGetModuleDataLayout(module);
    this.constants = constants;
  }

  Optional<Global.Contents> of(LLVMValueRef global) {
    LLVMValueRef value = LLVMGetInitializer(global);
    if (value == null || Constants.isReplaceable(global) || isSetAtStartUp(global)) {
      return Optional.empty();
    }
    ImmutableMap.Builder<Long, Operand> scalars = ImmutableMap.builder();
    parts = 0;
    return add(value, 0, scalars)
        ? Optional.of(
            new Global.Contents(
                LLVMABISizeOfType(layout, LLVMTypeOf(value)), scalars.buildOrThrow()))
        : Optional.empty();
  }

  private static boolean isSetAtStartUp(LLVMValueRef global) {
    return Handles.chain(LLVMGetFirstUse(global), each -> LLVMGetNextUse(each)).stream()
        .map(use -> LLVMGetUser(use))
        .filter(user -> LLVMIsAInstruction(user) != null)
        .map(user -> Handles.name(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user))))
        .anyMatch(function -> function.startsWith("__cxx_global_var_init"));
  }

  private boolean add(
      LLVMValueRef value, long offset, ImmutableMap.Builder<Long, Operand> scalars) {
    if (LLVMIsNull(value) != 0 || LLVMIsUndef(value) != 0) {
      return true;
    }
    LLVMTypeRef type = LLVMTypeOf(value);
    boolean array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    if (!array && LLVMGetTypeKind(type) != LLVMStructTypeKind) {
      scalars.put(offset, constants.operand(value));
      return true;
    }
    long count = array ? LLVMGetArrayLength2(type) : LLVMCountStructElementTypes(type);
    long stride = array ? LLVMABISizeOfType(layout, LLVMGetElementType(type)) : 0;
    for (int i = 0; i < count; i++) {
      long at = offset + (array ? i * stride : LLVMOffsetOfElement(layout, type, i));
      if (count > MAX_PARTS
          || ++parts > MAX_PARTS
          || !add(LLVMGetAggregateElement(value, i), at, scalars)) {
        return false;
      }
    }
    return true;
  }
}
