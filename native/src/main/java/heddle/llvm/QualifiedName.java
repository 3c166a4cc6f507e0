package heddle.llvm;

import static java.util.stream.Collectors.joining;
import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * What debug information calls a function of C++.
 *
 * @param parts its named namespaces and classes and then its own name, with template arguments
 */
record QualifiedName(List<String> parts) {
  // The same for the operands of a function, a class and a namespace.
  private static final int SCOPE = 1;
  private static final int NAME = 2;

  static Optional<QualifiedName> of(LLVMValueRef function) {
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    if (subprogram == null) {
      return Optional.empty();
    }
    List<String> parts = new ArrayList<>();
    LLVMValueRef node = LLVMMetadataAsValue(LLVMGetTypeContext(LLVMTypeOf(function)), subprogram);
    do {
      parts.add(0, Handles.metadataString(node, NAME));
      node = Handles.metadataOperand(node, SCOPE);
    } while (node != null && isNamespaceOrClass(node));
    parts.removeIf(String::isEmpty);
    return parts.isEmpty() ? Optional.empty() : Optional.of(new QualifiedName(List.copyOf(parts)));
  }

  private static boolean isNamespaceOrClass(LLVMValueRef scope) {
    int kind = LLVMGetMetadataKind(LLVMValueAsMetadata(scope));
    return kind == LLVMDINamespaceMetadataKind || kind == LLVMDICompositeTypeMetadataKind;
  }

  /** For people: without template arguments or the library's inner namespace. */
  String plain() {
    return parts.stream()
        .filter(part -> !part.startsWith("__cxx"))
        .map(
            part ->
                part.startsWith("operator") || !part.contains("<")
                    ? part
                    : part.substring(0, part.indexOf('<')))
        .collect(joining("::"));
  }

  /** For a compiler, at the end of the file. It won't take every such name. */
  String exact() {
    return "::" + String.join("::", parts).replace("(anonymous namespace)::", "");
  }
}
