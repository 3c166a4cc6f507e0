package heddle.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import com.google.common.collect.ImmutableSet;
import heddle.ir.Linkage;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Finds the functions of a module that are internal, and those that have more uses than calls. */
final class Linkages {
  private Linkages() {}

  /**
   * Reads a module.
   *
   * @param converted the functions whose calls the analysis gets to see
   */
  static Linkage of(LLVMModuleRef module, Set<String> converted) {
    ImmutableSet.Builder<String> internal = ImmutableSet.builder();
    ImmutableSet.Builder<String> hidden = ImmutableSet.builder();
    for (LLVMValueRef function :
        Handles.chain(LLVMGetFirstFunction(module), each -> LLVMGetNextFunction(each))) {
      if (LLVMGetLinkage(function) == LLVMInternalLinkage) {
        internal.add(Handles.name(function));
      }
      for (LLVMUseRef use = LLVMGetFirstUse(function); use != null; use = LLVMGetNextUse(use)) {
        if (!isVisibleCall(LLVMGetUser(use), function, converted)) {
          hidden.add(Handles.name(function));
        }
      }
    }
    return new Linkage(internal.build(), hidden.build());
  }

  private static boolean isVisibleCall(
      LLVMValueRef user, LLVMValueRef function, Set<String> converted) {
    if (LLVMIsACallInst(user) == null && LLVMIsAInvokeInst(user) == null) {
      return false;
    }
    for (int i = 0; i < LLVMGetNumArgOperands(user); i++) {
      if (LLVMGetOperand(user, i).address() == function.address()) {
        return false;
      }
    }
    return LLVMGetCalledFunctionType(user).address() == LLVMGlobalGetValueType(function).address()
        && converted.contains(
            Handles.name(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user))));
  }
}
