package heddle.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import heddle.syntax.Variable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueMetadataEntry;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Reads the metadata of one module: places, source names and alias types. */
final class DebugInfo {
  // The C API has no getters for these, so they are read by their position among the operands.
  private static final int VARIABLE_NAME = 1;
  private static final int SUBPROGRAM_NAME = 2;
  private static final int LOOP_START = 1;
  private static final int TAG_ACCESS_TYPE = 1;

  private final LLVMContextRef context;
  private final Origins origins;
  private final int debugKind;
  private final int loopKind;
  private final int aliasKind;
  private final Map<Long, Boolean> mainFiles = new HashMap<>();
  private final Map<Long, Integer> offsets = new HashMap<>();
  private final Map<Long, String> aliasTypes = new HashMap<>();

  DebugInfo(LLVMContextRef context, Origins origins) {
    this.context = context;
    this.origins = origins;
    this.debugKind = kind(context, "dbg");
    this.loopKind = kind(context, "llvm.loop");
    this.aliasKind = kind(context, "tbaa");
  }

  private static int kind(LLVMContextRef context, String name) {
    return LLVMGetMDKindIDInContext(context, name, name.length());
  }

  boolean isInMainFile(LLVMValueRef function) {
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    return subprogram != null && isMainFile(LLVMDIScopeGetFile(subprogram));
  }

  /** Whether a function is in a header, and has a directive among its lines. */
  boolean hidesDirective(LLVMValueRef function) {
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    LLVMMetadataRef file = subprogram == null ? null : LLVMDIScopeGetFile(subprogram);
    if (file == null || isMainFile(file)) {
      return false;
    }
    String path = path(file);
    int first = LLVMDISubprogramGetLine(subprogram);
    return origins.hasDirective(path, first, Integer.MAX_VALUE)
        && Handles.instructions(function).stream()
            .anyMatch(each -> origins.hasDirective(path, first, LLVMGetDebugLocLine(each)));
  }

  /** A function's name in the source, with its template arguments. */
  String sourceName(LLVMValueRef function) {
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    return subprogram == null
        ? ""
        : Handles.metadataString(LLVMMetadataAsValue(context, subprogram), SUBPROGRAM_NAME);
  }

  int offset(LLVMValueRef instruction) {
    return offset(LLVMInstructionGetDebugLoc(instruction));
  }

  /** Where the loop starts whose back edge this is, or -1. */
  int loopStart(LLVMValueRef terminator) {
    LLVMValueRef start = Handles.metadataOperand(LLVMGetMetadata(terminator, loopKind), LOOP_START);
    if (start == null) {
      return -1;
    }
    LLVMMetadataRef location = LLVMValueAsMetadata(start);
    return LLVMGetMetadataKind(location) == LLVMDILocationMetadataKind ? offset(location) : -1;
  }

  /** The name of the variable that a call of {@code llvm.dbg.declare} is about. */
  String declaredName(LLVMValueRef declaration) {
    return Handles.metadataString(LLVMGetOperand(declaration, 1), VARIABLE_NAME);
  }

  Optional<Variable> staticLocal(LLVMValueRef global) {
    try (SizeTPointer count = new SizeTPointer(1)) {
      LLVMValueMetadataEntry entries = LLVMGlobalCopyAllMetadata(global, count);
      Optional<Variable> found = Optional.empty();
      for (int i = 0; i < count.get() && found.isEmpty(); i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) == debugKind) {
          LLVMMetadataRef variable =
              LLVMDIGlobalVariableExpressionGetVariable(
                  LLVMValueMetadataEntriesGetMetadata(entries, i));
          if (isMainFile(LLVMDIVariableGetFile(variable))) {
            String name =
                Handles.metadataString(LLVMMetadataAsValue(context, variable), VARIABLE_NAME);
            found = origins.staticLocal(name, LLVMDIVariableGetLine(variable));
          }
        }
      }
      LLVMDisposeValueMetadataEntries(entries);
      return found;
    }
  }

  String aliasType(LLVMValueRef access) {
    LLVMValueRef tag = LLVMGetMetadata(access, aliasKind);
    return tag == null ? "" : aliasTypes.computeIfAbsent(tag.address(), unused -> accessType(tag));
  }

  private static String accessType(LLVMValueRef tag) {
    String name = Handles.metadataString(Handles.metadataOperand(tag, TAG_ACCESS_TYPE), 0);
    return switch (name) {
      case "omnipotent char" -> "";
      case "vtable pointer" -> "any pointer";
      default -> name;
    };
  }

  private int offset(@Nullable LLVMMetadataRef location) {
    if (location == null) {
      return -1;
    }
    return offsets.computeIfAbsent(
        location.address(),
        unused ->
            isMainFile(LLVMDIScopeGetFile(LLVMDILocationGetScope(location)))
                ? origins.offset(LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location))
                : -1);
  }

  private boolean isMainFile(@Nullable LLVMMetadataRef file) {
    if (file == null) {
      return false;
    }
    return mainFiles.computeIfAbsent(file.address(), unused -> origins.isMainFile(path(file)));
  }

  static String path(LLVMMetadataRef file) {
    int[] length = {0};
    return Handles.string(LLVMDIFileGetFilename(file, length), length[0]);
  }
}
