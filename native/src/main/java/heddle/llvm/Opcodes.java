package heddle.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import heddle.ir.Opcode;
import java.util.List;

/** LLVM's numbers for instructions and predicates, in Heddle's words. */
final class Opcodes {
  private static final List<String> INTEGER_PREDICATES =
      List.of("eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle");
  private static final List<String> FLOAT_PREDICATES =
      List.of(
          "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge",
          "ult", "ule", "une", "true");

  private Opcodes() {}

  static Opcode of(int code) {
    return switch (code) {
      case LLVMAlloca -> Opcode.ALLOCA;
      case LLVMLoad -> Opcode.LOAD;
      case LLVMStore -> Opcode.STORE;
      case LLVMGetElementPtr -> Opcode.ADDRESS;
      case LLVMAdd -> Opcode.ADD;
      case LLVMSub -> Opcode.SUB;
      case LLVMMul -> Opcode.MUL;
      case LLVMSDiv -> Opcode.SDIV;
      case LLVMUDiv -> Opcode.UDIV;
      case LLVMSRem -> Opcode.SREM;
      case LLVMURem -> Opcode.UREM;
      case LLVMShl -> Opcode.SHL;
      case LLVMLShr -> Opcode.LSHR;
      case LLVMAShr -> Opcode.ASHR;
      case LLVMAnd -> Opcode.AND;
      case LLVMOr -> Opcode.OR;
      case LLVMXor -> Opcode.XOR;
      case LLVMFAdd -> Opcode.FADD;
      case LLVMFSub -> Opcode.FSUB;
      case LLVMFMul -> Opcode.FMUL;
      case LLVMFDiv -> Opcode.FDIV;
      case LLVMTrunc -> Opcode.TRUNC;
      case LLVMZExt -> Opcode.ZEXT;
      case LLVMSExt -> Opcode.SEXT;
      case LLVMFPTrunc, LLVMFPExt -> Opcode.FCAST;
      case LLVMPtrToInt -> Opcode.PTRTOINT;
      case LLVMICmp -> Opcode.ICMP;
      case LLVMFCmp -> Opcode.FCMP;
      case LLVMSelect -> Opcode.SELECT;
      case LLVMPHI -> Opcode.PHI;
      case LLVMCall -> Opcode.CALL;
      case LLVMBr -> Opcode.BRANCH;
      case LLVMSwitch -> Opcode.SWITCH;
      case LLVMRet -> Opcode.RETURN;
      case LLVMUnreachable -> Opcode.UNREACHABLE;
      case LLVMInvoke,
          LLVMIndirectBr,
          LLVMCallBr,
          LLVMResume,
          LLVMCleanupRet,
          LLVMCatchRet,
          LLVMCatchSwitch ->
          Opcode.JUMP;
      case LLVMFNeg,
          LLVMFRem,
          LLVMFPToUI,
          LLVMFPToSI,
          LLVMUIToFP,
          LLVMSIToFP,
          LLVMIntToPtr,
          LLVMBitCast,
          LLVMAddrSpaceCast,
          LLVMExtractElement,
          LLVMInsertElement,
          LLVMShuffleVector,
          LLVMExtractValue,
          LLVMInsertValue,
          LLVMFreeze ->
          Opcode.PURE;
      default -> Opcode.EFFECT;
    };
  }

  /** LLVM's name for an instruction that is PURE or EFFECT. */
  static String name(int code) {
    return switch (code) {
      case LLVMFNeg -> "fneg";
      case LLVMFRem -> "frem";
      case LLVMFPToUI -> "fptoui";
      case LLVMFPToSI -> "fptosi";
      case LLVMUIToFP -> "uitofp";
      case LLVMSIToFP -> "sitofp";
      case LLVMIntToPtr -> "inttoptr";
      case LLVMBitCast -> "bitcast";
      case LLVMAddrSpaceCast -> "addrspacecast";
      case LLVMExtractElement -> "extractelement";
      case LLVMInsertElement -> "insertelement";
      case LLVMShuffleVector -> "shufflevector";
      case LLVMExtractValue -> "extractvalue";
      case LLVMInsertValue -> "insertvalue";
      case LLVMFreeze -> "freeze";
      case LLVMVAArg -> "va_arg";
      case LLVMFence -> "fence";
      case LLVMAtomicCmpXchg -> "cmpxchg";
      case LLVMAtomicRMW -> "atomicrmw";
      case LLVMLandingPad -> "landingpad";
      default -> "instruction " + code;
    };
  }

  /** Whether LLVM may be asked for the instruction's {@code nsw} flag. */
  static boolean mayOverflow(int code) {
    return code == LLVMAdd || code == LLVMSub || code == LLVMMul || code == LLVMShl;
  }

  static String integerPredicate(int predicate) {
    return INTEGER_PREDICATES.get(predicate - LLVMIntEQ);
  }

  static String floatPredicate(int predicate) {
    return FLOAT_PREDICATES.get(predicate - LLVMRealPredicateFalse);
  }
}
