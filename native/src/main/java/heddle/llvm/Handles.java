package heddle.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** The lists and strings of LLVM's C interface as Java's. */
final class Handles {
  private Handles() {}

  /** The elements of a linked list that ends in null. */
  static <T> List<T> chain(@Nullable T first, UnaryOperator<T> next) {
    List<T> elements = new ArrayList<>();
    for (T element = first; element != null; element = next.apply(element)) {
      elements.add(element);
    }
    return elements;
  }

  static List<LLVMValueRef> instructions(LLVMValueRef function) {
    List<LLVMValueRef> all = new ArrayList<>();
    for (var block : chain(LLVMGetFirstBasicBlock(function), each -> LLVMGetNextBasicBlock(each))) {
      all.addAll(chain(LLVMGetFirstInstruction(block), each -> LLVMGetNextInstruction(each)));
    }
    return all;
  }

  static String name(LLVMValueRef value) {
    return LLVMGetValueName(value).getString(UTF_8);
  }

  static String printed(LLVMValueRef value) {
    BytePointer text = LLVMPrintValueToString(value);
    String copy = text.getString(UTF_8);
    LLVMDisposeMessage(text);
    return copy;
  }

  static String string(@Nullable BytePointer characters, int length) {
    return characters == null || length == 0 ? "" : characters.limit(length).getString(UTF_8);
  }

  /** An operand of a metadata node, or null if it has none there. */
  static @Nullable LLVMValueRef metadataOperand(@Nullable LLVMValueRef node, int index) {
    int count = node == null ? 0 : LLVMGetMDNodeNumOperands(node);
    if (index >= count) {
      return null;
    }
    try (PointerPointer<LLVMValueRef> operands = new PointerPointer<>(count)) {
      LLVMGetMDNodeOperands(node, operands);
      var operand = operands.get(index);
      return operand == null ? null : new LLVMValueRef(operand);
    }
  }

  /** An operand of a metadata node if it is a string, or else the empty string. */
  static String metadataString(@Nullable LLVMValueRef node, int index) {
    LLVMValueRef operand = metadataOperand(node, index);
    int[] length = {0};
    return operand == null ? "" : string(LLVMGetMDString(operand, length), length[0]);
  }
}
