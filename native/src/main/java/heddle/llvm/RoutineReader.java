package heddle.llvm;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.LLVM.*;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import heddle.ir.Block;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Converts one function. It numbers blocks and instructions first, as a phi may look ahead. */
final class RoutineReader {
  private static final Detail NONE = new Detail.None();

  private final LLVMValueRef function;
  private final Constants constants;
  private final DebugInfo debug;
  private final Origins origins;
  private final Map<Long, Operand> values = new HashMap<>();
  private final Map<Long, Integer> blockNumbers = new HashMap<>();
  private final Map<Long, Variable> variables = new HashMap<>();
  private final List<LLVMValueRef> declarations = new ArrayList<>();
  private final List<LLVMValueRef> bodiesUsed = new ArrayList<>();

  private record Numbered(LLVMValueRef value, int id, int code, int offset) {}

  RoutineReader(LLVMValueRef function, Constants constants, DebugInfo debug, Origins origins) {
    this.function = function;
    this.constants = constants;
    this.debug = debug;
    this.origins = origins;
  }

  Routine read() {
    String name = Handles.name(function);
    List<Routine.Parameter> parameters =
        IntStream.range(0, LLVMCountParams(function)).mapToObj(this::parameter).toList();
    List<List<Numbered>> numbered = number();
    Optional<SourceFunction> source = origins.function(name).or(() -> sourceByPlace(numbered));
    source.ifPresent(this::tieVariables);
    List<Block> blocks =
        numbered.stream()
            .map(block -> new Block(block.stream().map(this::instruction).toList()))
            .toList();
    boolean replaceable = Constants.isReplaceable(function) || debug.hidesDirective(function);
    return new Routine(name, parameters, blocks, replaceable, source);
  }

  /** The functions with a body that the routine calls or takes the address of. */
  List<LLVMValueRef> bodiesUsed() {
    return bodiesUsed;
  }

  private Routine.Parameter parameter(int index) {
    LLVMValueRef parameter = LLVMGetParam(function, index);
    values.put(parameter.address(), new Operand.Argument(index));
    return new Routine.Parameter(
        constants.typeOf(parameter), hasAttribute(index, "noalias"), hasAttribute(index, "byval"));
  }

  private boolean hasAttribute(int parameter, String name) {
    int kind = LLVMGetEnumAttributeKindForName(name, name.length());
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, kind) != null;
  }

  private List<List<Numbered>> number() {
    List<List<Numbered>> blocks = new ArrayList<>();
    int id = 0;
    for (LLVMBasicBlockRef block :
        Handles.chain(LLVMGetFirstBasicBlock(function), each -> LLVMGetNextBasicBlock(each))) {
      List<Numbered> instructions = new ArrayList<>();
      for (LLVMValueRef value :
          Handles.chain(LLVMGetFirstInstruction(block), each -> LLVMGetNextInstruction(each))) {
        int code = LLVMGetInstructionOpcode(value);
        if (code != LLVMCall || LLVMIsADbgInfoIntrinsic(value) == null) {
          values.put(value.address(), new Operand.Result(id));
          instructions.add(new Numbered(value, id++, code, debug.offset(value)));
        } else if (LLVMIsADbgDeclareInst(value) != null) {
          declarations.add(value);
        }
      }
      blockNumbers.put(block.address(), blocks.size());
      blocks.add(instructions);
    }
    return blocks;
  }

  /** Lambdas and the instances of templates have no linker name that libclang knows. */
  private Optional<SourceFunction> sourceByPlace(List<List<Numbered>> blocks) {
    IntSummaryStatistics offsets =
        blocks.stream()
            .flatMap(List::stream)
            .mapToInt(Numbered::offset)
            .filter(offset -> offset >= 0)
            .summaryStatistics();
    return offsets.getCount() == 0 || !debug.isInMainFile(function)
        ? Optional.empty()
        : origins.function(
            debug.sourceName(function), new Range(offsets.getMin(), offsets.getMax() + 1));
  }

  private void tieVariables(SourceFunction source) {
    record Key(String name, int offset) {}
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
        variables.putIfAbsent(slot.address(), candidates.get(occurrence));
      }
    }
  }

  private Instruction instruction(Numbered numbered) {
    LLVMValueRef value = numbered.value();
    Opcode opcode = Opcodes.of(numbered.code());
    return new Instruction(
        numbered.id(),
        opcode,
        constants.typeOf(value),
        operands(value, opcode),
        detail(value, opcode, numbered.code()),
        numbered.offset());
  }

  private List<Operand> operands(LLVMValueRef instruction, Opcode opcode) {
    int count =
        switch (opcode) {
          case ADDRESS -> 1;
          case CALL -> LLVMGetNumArgOperands(instruction);
          default -> LLVMGetNumOperands(instruction);
        };
    List<Operand> operands = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      if (!blockNumbers.containsKey(operand.address())) {
        operands.add(operand(operand));
      }
    }
    return List.copyOf(operands);
  }

  private Operand operand(LLVMValueRef value) {
    Operand local = values.get(value.address());
    if (local != null) {
      return local;
    }
    if (hasBody(value)) {
      bodiesUsed.add(value);
    }
    return constants.operand(value);
  }

  private Detail detail(LLVMValueRef value, Opcode opcode, int code) {
    return switch (opcode) {
      case ALLOCA ->
          new Detail.Slot(
              constants.type(LLVMGetAllocatedType(value)),
              Optional.ofNullable(variables.get(value.address())));
      case LOAD -> memory(value, value);
      case STORE -> memory(value, LLVMGetOperand(value, 0));
      case ADDRESS -> new Detail.Steps(constants.steps(value, this::operand));
      case ADD, SUB, MUL, SDIV, UDIV, SREM, UREM, SHL, LSHR, ASHR, AND, OR, XOR ->
          new Detail.Arithmetic(Opcodes.mayOverflow(code) && LLVMGetNSW(value) != 0);
      case ICMP -> new Detail.Comparison(Opcodes.integerPredicate(LLVMGetICmpPredicate(value)));
      case FCMP -> new Detail.Comparison(Opcodes.floatPredicate(LLVMGetFCmpPredicate(value)));
      case PHI ->
          new Detail.Incoming(
              IntStream.range(0, LLVMCountIncoming(value))
                  .mapToObj(i -> blockNumber(LLVMGetIncomingBlock(value, i)))
                  .toList());
      case CALL -> new Detail.Callee(callee(value));
      case PURE, EFFECT -> new Detail.Named(Opcodes.name(code));
      case BRANCH, SWITCH, JUMP ->
          new Detail.Targets(
              IntStream.range(0, LLVMGetNumSuccessors(value))
                  .mapToObj(i -> blockNumber(LLVMGetSuccessor(value, i)))
                  .toList(),
              debug.loopStart(value));
      case FADD,
          FSUB,
          FMUL,
          FDIV,
          TRUNC,
          ZEXT,
          SEXT,
          FCAST,
          PTRTOINT,
          SELECT,
          RETURN,
          UNREACHABLE ->
          NONE;
    };
  }

  private int blockNumber(LLVMBasicBlockRef block) {
    return requireNonNull(blockNumbers.get(block.address()));
  }

  private Detail memory(LLVMValueRef access, LLVMValueRef moved) {
    return new Detail.Memory(
        constants.storeSize(moved),
        debug.aliasType(access),
        LLVMGetVolatile(access) != 0 || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic);
  }

  private String callee(LLVMValueRef call) {
    LLVMValueRef target = LLVMGetCalledValue(call);
    // A C++ constructor is often called through an alias.
    while (LLVMIsAGlobalAlias(target) != null && !Constants.isReplaceable(target)) {
      target = LLVMAliasGetAliasee(target);
    }
    if (hasBody(target)) {
      bodiesUsed.add(target);
      return argumentsFit(call, target) ? Handles.name(target) : "";
    }
    return LLVMIsAFunction(target) == null ? "" : Handles.name(target);
  }

  /** Without a prototype, C lets a call disagree with the definition. */
  private boolean argumentsFit(LLVMValueRef call, LLVMValueRef target) {
    int count = LLVMCountParams(target);
    return LLVMGetNumArgOperands(call) >= count
        && constants
            .typeOf(call)
            .equals(constants.type(LLVMGetReturnType(LLVMGlobalGetValueType(target))))
        && IntStream.range(0, count)
            .allMatch(
                i ->
                    constants
                        .typeOf(LLVMGetOperand(call, i))
                        .equals(constants.typeOf(LLVMGetParam(target, i))));
  }

  private static boolean hasBody(LLVMValueRef value) {
    return LLVMIsAFunction(value) != null && LLVMIsDeclaration(value) == 0;
  }
}
