package heddle.llvm;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.bytedeco.llvm.global.LLVM.*;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import heddle.ir.Global;
import heddle.ir.Linkage;
import heddle.ir.Routine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMMemoryBufferRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A module as Clang wrote it. Each question parses it anew, in a context of its own. */
public final class Bitcode {
  private final byte[] bytes;

  public Bitcode(byte[] bytes) {
    Toolchain.loadLibraries();
    this.bytes = bytes.clone();
  }

  /**
   * The functions with a body and the global variables, by linker name, in the module's order.
   *
   * @param names what the source calls each function whose linker name is mangled
   */
  public record Program(
      ImmutableMap<String, Routine> routines,
      ImmutableMap<String, Global> globals,
      Linkage linkage,
      ImmutableMap<String, String> names) {}

  /** The linker names of the functions that have a body. No body is parsed. */
  public ImmutableSet<String> definitions() {
    return withModule(
        true, module -> bodies(module).stream().map(Handles::name).collect(toImmutableSet()));
  }

  /** The source's names for the instances of the templates that some files define. */
  public List<String> instancesFrom(Predicate<String> wanted) {
    Map<String, Boolean> files = new HashMap<>();
    return withModule(
        false,
        module ->
            bodies(module).stream()
                .filter(body -> LLVMGetSubprogram(body) != null)
                .filter(
                    body ->
                        files.computeIfAbsent(
                            DebugInfo.path(LLVMDIScopeGetFile(LLVMGetSubprogram(body))),
                            wanted::test))
                .flatMap(body -> QualifiedName.of(body).stream())
                .map(QualifiedName::exact)
                .filter(name -> name.contains(">") && !name.contains("(lambda"))
                .distinct()
                .toList());
  }

  /**
   * Converts the module.
   *
   * @param everything whether to include the functions that those of the main file can't reach
   */
  public Program read(Origins origins, boolean everything) {
    return withModule(false, module -> convert(module, origins, everything));
  }

  private static Program convert(LLVMModuleRef module, Origins origins, boolean everything) {
    // The C API can read a variable's debug record only in the form of an intrinsic call.
    LLVMSetIsNewDbgInfoFormat(module, 0);
    DebugInfo debug = new DebugInfo(LLVMGetModuleContext(module), origins);
    Constants constants = new Constants(module, origins);
    List<LLVMValueRef> bodies = bodies(module);

    Deque<LLVMValueRef> pending = new ArrayDeque<>();
    bodies.stream()
        .filter(
            body ->
                everything
                    || debug.isInMainFile(body)
                    || origins.function(Handles.name(body)).isPresent())
        .forEach(pending::add);
    Map<String, Normalizer.Raw> converted = new HashMap<>();
    Throwing throwing = new Throwing();
    while (!pending.isEmpty()) {
      LLVMValueRef body = pending.remove();
      if (!converted.containsKey(Handles.name(body))) {
        RoutineReader reader = new RoutineReader(body, constants, debug, origins, throwing);
        converted.put(Handles.name(body), reader.read());
        pending.addAll(reader.bodiesUsed());
      }
    }

    ImmutableMap.Builder<String, Routine> routines = ImmutableMap.builder();
    Normalizer normalizer = new Normalizer(converted);
    bodies.stream()
        .map(Handles::name)
        .filter(converted::containsKey)
        .forEach(name -> routines.put(name, normalizer.normal(name)));
    Initializers initializers = new Initializers(module, constants);
    ImmutableMap.Builder<String, Global> globals = ImmutableMap.builder();
    for (LLVMValueRef global :
        Handles.chain(LLVMGetFirstGlobal(module), each -> LLVMGetNextGlobal(each))) {
      String name = constants.globalName(global);
      globals.put(
          name,
          new Global(
              name,
              LLVMIsGlobalConstant(global) != 0 && !Constants.isReplaceable(global),
              LLVMIsThreadLocal(global) != 0 || origins.isThreadPrivate(name),
              origins.global(name).or(() -> debug.staticLocal(global)),
              LLVMGetLinkage(global) == LLVMInternalLinkage
                  || LLVMGetLinkage(global) == LLVMPrivateLinkage,
              initializers.of(global)));
    }
    ImmutableMap.Builder<String, String> names = ImmutableMap.builder();
    for (LLVMValueRef function : functions(module)) {
      String name = Handles.name(function);
      if (name.startsWith("_Z")) {
        QualifiedName.of(function).ifPresent(qualified -> names.put(name, qualified.plain()));
      }
    }
    return new Program(
        routines.buildOrThrow(),
        globals.buildOrThrow(),
        Linkages.of(module, converted.keySet()),
        names.buildOrThrow());
  }

  private static List<LLVMValueRef> functions(LLVMModuleRef module) {
    return Handles.chain(LLVMGetFirstFunction(module), each -> LLVMGetNextFunction(each));
  }

  private static List<LLVMValueRef> bodies(LLVMModuleRef module) {
    return functions(module).stream().filter(each -> LLVMIsDeclaration(each) == 0).toList();
  }

  private <T> T withModule(boolean lazy, Function<LLVMModuleRef, T> action) {
    if (bytes[0] != 'B') {
      return withModuleFromText(action);
    }
    LLVMContextRef context = LLVMContextCreate();
    try (BytePointer data = new BytePointer(bytes);
        BytePointer name = new BytePointer("bitcode")) {
      LLVMMemoryBufferRef buffer =
          LLVMCreateMemoryBufferWithMemoryRange(data, bytes.length, name, 0);
      LLVMModuleRef module = new LLVMModuleRef();
      // These forms return their errors. Those that take no message end the process instead.
      BytePointer message = new BytePointer();
      int failed =
          lazy
              ? LLVMGetBitcodeModuleInContext(context, buffer, module, message)
              : LLVMParseBitcodeInContext(context, buffer, module, message);
      if (!lazy) {
        // Only a lazy module takes its buffer over.
        LLVMDisposeMemoryBuffer(buffer);
      }
      checkState(failed == 0, "LLVM can't read Clang's bitcode");
      return action.apply(module);
    } finally {
      LLVMContextDispose(context);
    }
  }

  /** Bitcode starts with "BC", and IR as text with a comment. */
  private <T> T withModuleFromText(Function<LLVMModuleRef, T> action) {
    LLVMContextRef context = LLVMContextCreate();
    try (BytePointer data = new BytePointer(bytes);
        BytePointer name = new BytePointer("text")) {
      LLVMModuleRef module = new LLVMModuleRef();
      // The parser takes the buffer over.
      LLVMMemoryBufferRef buffer =
          LLVMCreateMemoryBufferWithMemoryRangeCopy(data, bytes.length, name);
      int failed = LLVMParseIRInContext(context, buffer, module, new BytePointer());
      checkState(failed == 0, "LLVM can't read Clang's IR");
      return action.apply(module);
    } finally {
      LLVMContextDispose(context);
    }
  }
}
