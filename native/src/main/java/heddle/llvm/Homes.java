package heddle.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import heddle.syntax.CType;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Which of the user's variables lives in each stack slot of a function, or behind an argument. */
final class Homes {
  private final SetMultimap<Long, Variable> variables = LinkedHashMultimap.create();

  private record Key(String name, int offset) {}

  /** {@code declarations} are the function's calls of {@code llvm.dbg.declare}, in order. */
  void tie(
      SourceFunction source, List<LLVMValueRef> declarations, DebugInfo debug, Origins origins) {
    List<Key> keys =
        declarations.stream()
            .map(call -> new Key(debug.declaredName(call), debug.offset(call)))
            .toList();
    Multiset<Key> all = HashMultiset.create(keys);
    Multiset<Key> seen = HashMultiset.create();
    for (int i = 0; i < keys.size(); i++) {
      Key key = keys.get(i);
      List<Variable> candidates = origins.locals(source, key.name(), key.offset());
      LLVMValueRef slot = Handles.metadataOperand(LLVMGetOperand(declarations.get(i), 0), 0);
      int occurrence = seen.add(key, 1);
      // Namesakes from one macro pair up in order, unless Clang dropped one as dead code.
      if (slot != null && candidates.size() == all.count(key)) {
        Variable variable = candidates.get(occurrence);
        home(slot, variable.type()).ifPresent(home -> variables.put(home.address(), variable));
      }
    }
  }

  /** Empty if there are several, as when variables of two scopes are built in the return slot. */
  Optional<Variable> variableIn(LLVMValueRef home) {
    Set<Variable> found = variables.get(home.address());
    return found.size() == 1 ? found.stream().findFirst() : Optional.empty();
  }

  /** For an object that the caller allocates, Clang may declare a slot that holds its address. */
  private static Optional<LLVMValueRef> home(LLVMValueRef slot, CType type) {
    boolean object =
        type instanceof CType.Struct
            || type instanceof CType.Vector
            || (type instanceof CType.Array array && array.wrapped());
    if (!object
        || LLVMIsAAllocaInst(slot) == null
        || LLVMGetTypeKind(LLVMGetAllocatedType(slot)) != LLVMPointerTypeKind) {
      return Optional.of(slot);
    }
    return Handles.chain(LLVMGetFirstUse(slot), each -> LLVMGetNextUse(each)).stream()
        .map(use -> LLVMGetUser(use))
        .filter(user -> LLVMIsAStoreInst(user) != null)
        .map(store -> LLVMGetOperand(store, 0))
        .filter(value -> LLVMIsAArgument(value) != null)
        .findFirst();
  }
}
