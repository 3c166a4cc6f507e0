package heddle.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * The blocks that a function would have if Clang had known which calls can't throw. Such an {@code
 * invoke} is a call in the middle of a block, and handlers that nothing else reaches are left out.
 */
final class Flow {
  private final Map<Long, LLVMBasicBlockRef> continuations = new HashMap<>();
  private final Set<Long> calls = new HashSet<>();
  private final Map<Long, Integer> numbers = new HashMap<>();
  private final List<List<LLVMValueRef>> blocks = new ArrayList<>();

  Flow(LLVMValueRef function, Throwing throwing) {
    List<LLVMBasicBlockRef> all =
        Handles.chain(LLVMGetFirstBasicBlock(function), each -> LLVMGetNextBasicBlock(each));
    if (LLVMHasPersonalityFn(function) != 0) {
      all.forEach(block -> findContinuation(block, throwing));
    }
    Set<Long> heads = new HashSet<>();
    Iterable<LLVMBasicBlockRef> kept =
        calls.isEmpty() ? all : Traverser.forGraph(this::successors).breadthFirst(all.get(0));
    kept.forEach(block -> heads.add(block.address()));
    continuations.values().forEach(block -> heads.remove(block.address()));
    all.stream().filter(block -> heads.contains(block.address())).forEach(this::add);
  }

  private void findContinuation(LLVMBasicBlockRef block, Throwing throwing) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetInstructionOpcode(last) != LLVMInvoke || throwing.mayThrow(last)) {
      return;
    }
    LLVMBasicBlockRef next = LLVMGetNormalDest(last);
    if (LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next))) == null
        && LLVMIsAPHINode(LLVMGetFirstInstruction(next)) == null) {
      continuations.put(block.address(), next);
      calls.add(last.address());
    }
  }

  private List<LLVMBasicBlockRef> successors(LLVMBasicBlockRef block) {
    LLVMBasicBlockRef next = continuations.get(block.address());
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    return next != null
        ? List.of(next)
        : IntStream.range(0, LLVMGetNumSuccessors(last))
            .mapToObj(i -> LLVMGetSuccessor(last, i))
            .toList();
  }

  private void add(LLVMBasicBlockRef head) {
    List<LLVMValueRef> instructions = new ArrayList<>();
    for (var part = head; part != null; part = continuations.get(part.address())) {
      numbers.put(part.address(), blocks.size());
      instructions.addAll(
          Handles.chain(LLVMGetFirstInstruction(part), each -> LLVMGetNextInstruction(each)));
    }
    blocks.add(instructions);
  }

  List<List<LLVMValueRef>> blocks() {
    return blocks;
  }

  /** LLVM's number for the kind of an instruction, as it now is. */
  int code(LLVMValueRef instruction) {
    return calls.contains(instruction.address()) ? LLVMCall : LLVMGetInstructionOpcode(instruction);
  }

  /** The number of a block, or -1 for one that is left out or for any other value. */
  int number(long address) {
    return numbers.getOrDefault(address, -1);
  }
}
