package heddle.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.HashMap;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Decides from the bodies of a module which calls may throw. A recursive one is taken to. */
final class Throwing {
  private static final String NO_UNWIND = "nounwind";

  private final int noUnwind = LLVMGetEnumAttributeKindForName(NO_UNWIND, NO_UNWIND.length());
  private final Map<Long, Boolean> functions = new HashMap<>();

  boolean mayThrow(LLVMValueRef call) {
    if (LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, noUnwind) != null) {
      return false;
    }
    LLVMValueRef target = Constants.target(call);
    if (LLVMIsAFunction(target) == null) {
      return true;
    }
    Boolean known = functions.putIfAbsent(target.address(), true);
    if (known != null) {
      return known;
    }
    boolean throwing =
        LLVMGetEnumAttributeAtIndex(target, LLVMAttributeFunctionIndex, noUnwind) == null
            && (LLVMIsDeclaration(target) != 0
                || Constants.isReplaceable(target)
                || Handles.instructions(target).stream().anyMatch(this::raises));
    functions.put(target.address(), throwing);
    return throwing;
  }

  private boolean raises(LLVMValueRef instruction) {
    int code = LLVMGetInstructionOpcode(instruction);
    return (code == LLVMCall || code == LLVMInvoke) && mayThrow(instruction);
  }
}
