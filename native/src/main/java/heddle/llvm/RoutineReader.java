package heddle.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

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
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  private final Flow flow;
  private final Homes homes = new Homes();
  private final Set<Integer> iterators = new HashSet<>();
  private final List<LLVMValueRef> declarations = new ArrayList<>();
  private final List<LLVMValueRef> bodiesUsed = new ArrayList<>();

  private record Numbered(LLVMValueRef value, int id, int code, int offset) {}

  RoutineReader(
      LLVMValueRef function,
      Constants constants,
      DebugInfo debug,
      Origins origins,
      Throwing throwing) {
    this.flow = new Flow(function, throwing);
    this.function = function;
    this.constants = constants;
    this.debug = debug;
    this.origins = origins;
  }

  Normalizer.Raw read() {
    String name = Handles.name(function);
    List<List<Numbered>> numbered = number();
    Optional<SourceFunction> source = origins.function(name).or(() -> sourceByPlace(numbered));
    source.ifPresent(found -> homes.tie(found, declarations, debug, origins));
    List<Routine.Parameter> parameters =
        IntStream.range(0, LLVMCountParams(function)).mapToObj(this::parameter).toList();
    List<Block> blocks =
        numbered.stream()
            .map(block -> new Block(block.stream().map(this::instruction).toList()))
            .toList();
    boolean replaceable = Constants.isReplaceable(function) || debug.hidesDirective(function);
    return new Normalizer.Raw(
        new Routine(
            name,
            parameters,
            blocks,
            replaceable,
            source,
            LLVMGetLinkage(function) == LLVMExternalLinkage),
        iterators,
        source.isPresent() ? findSelf(numbered.get(0)) : Set.of());
  }

  /** The functions with a body that the routine calls or takes the address of. */
  List<LLVMValueRef> bodiesUsed() {
    return bodiesUsed;
  }

  private Routine.Parameter parameter(int index) {
    LLVMValueRef parameter = LLVMGetParam(function, index);
    values.put(parameter.address(), new Operand.Argument(index));
    return new Routine.Parameter(
        constants.typeOf(parameter),
        hasAttribute(index, "noalias"),
        hasAttribute(index, "byval"),
        homes.variableIn(parameter));
  }

  private boolean hasAttribute(int parameter, String name) {
    int kind = LLVMGetEnumAttributeKindForName(name, name.length());
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, kind) != null;
  }

  private List<List<Numbered>> number() {
    List<List<Numbered>> blocks = new ArrayList<>();
    int id = 0;
    for (List<LLVMValueRef> block : flow.blocks()) {
      List<Numbered> instructions = new ArrayList<>();
      for (LLVMValueRef value : block) {
        int code = flow.code(value);
        if (code == LLVMAlloca && Constants.holdsIterator(value)) {
          iterators.add(id);
        }
        if (code != LLVMCall || LLVMIsADbgInfoIntrinsic(value) == null) {
          values.put(value.address(), new Operand.Result(id));
          instructions.add(new Numbered(value, id++, code, debug.offset(value)));
        } else if (LLVMIsADbgDeclareInst(value) != null) {
          declarations.add(value);
        }
      }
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

  /** Clang loads {@code this} once on entry, and in a lambda the captured one after it. */
  private Set<Integer> findSelf(List<Numbered> entry) {
    Set<Integer> self = new HashSet<>();
    long previous = 0;
    boolean closure = false;
    for (Numbered each : entry) {
      if ((each.code() != LLVMLoad && each.code() != LLVMGetElementPtr)
          || LLVMInstructionGetDebugLoc(each.value()) != null) {
        continue;
      }
      LLVMValueRef source = LLVMGetOperand(each.value(), 0);
      Optional<Variable> variable = homes.variableIn(source).filter(v -> v.name().equals("this"));
      // C may have a variable of that name, but never loads it without a place.
      if (variable.isPresent() || (closure && source.address() == previous)) {
        closure |= variable.filter(Variable::opaque).isPresent();
        previous = each.value().address();
        self.add(each.id());
      }
    }
    return self;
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
      if (flow.number(operand.address()) < 0
          && (opcode != Opcode.PHI || isReached(instruction, i))) {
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
              Constants.holdsIterator(value)
                  ? constants.typeOf(value)
                  : constants.type(LLVMGetAllocatedType(value)),
              constants.slotSize(value),
              homes.variableIn(value));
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
                  .filter(i -> isReached(value, i))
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
    return flow.number(block.address());
  }

  private boolean isReached(LLVMValueRef phi, int incoming) {
    return blockNumber(LLVMGetIncomingBlock(phi, incoming)) >= 0;
  }

  private Detail memory(LLVMValueRef access, LLVMValueRef moved) {
    return new Detail.Memory(
        constants.storeSize(moved),
        debug.aliasType(access),
        LLVMGetVolatile(access) != 0 || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic);
  }

  private String callee(LLVMValueRef call) {
    LLVMValueRef target = Constants.target(call);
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
