package heddle.plan;

import heddle.calls.Library;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Study;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Refuses code that would fail, or mean something else, in a device's memory. */
final class DeviceCode {
  /** A device thread's stack is a few kilobytes. */
  static final long MAX_LOCAL_BYTES = 1024;

  private DeviceCode() {}

  /**
   * Checks a kernel and what it calls.
   *
   * @param replaced says where a variable takes the place of a container's accessor
   */
  static void check(
      Study study, DeviceText text, IntPredicate replaced, DeviceCallees callees, Profile profile)
      throws Refusal {
    Body body = study.subject().body();
    Unit unit = study.subject().unit();
    SourceLoop source = text.kernel().site().source();
    if (body.assertions().stream().anyMatch(text::keeps)) {
      throw refusal("`assert`");
    }
    // GCC takes the address of what it maps.
    if (source.mentions().stream()
        .anyMatch(variable -> variable.register() && variable.type() instanceof CType.Struct)) {
      throw refusal("a `register` struct");
    }
    if (source.is(SourceLoop.Trait.HAS_STATIC) || source.is(SourceLoop.Trait.HAS_VARIABLE_TYPE)) {
      throw refusal("a static or variable-length local");
    }
    checkLocals(new Changes(study, source.range()).declared().stream());
    checkInitializer(study, text);
    for (Instruction instruction : text.instructions().toList()) {
      if (!study.nest().reached().contains(body.blockOf(instruction))
          && !study.assumptions().coldPathsUntaken().isTrue()) {
        throw refusal("the code on its cold paths", instruction);
      }
      if (!(replaced.test(instruction.offset()) && isAccessor(instruction.callee()))) {
        check(instruction, body, study, profile);
        Routine callee = unit.routines().get(instruction.callee());
        if (callee != null) {
          callees.check(callee);
        }
      }
    }
  }

  private static boolean isAccessor(String callee) {
    return Stream.of("_ZNSt6vector", "_ZNKSt6vector", "_ZNKSt4span").anyMatch(callee::startsWith);
  }

  /** An initializer that runs on the host leaves host addresses in its pointers. */
  private static void checkInitializer(Study study, DeviceText text) throws Refusal {
    Candidate kernel = text.kernel();
    if (kernel.normalization().isEmpty()) {
      return;
    }
    Range header = new Range(kernel.site().offset(), kernel.normalization().get().body().start());
    for (Variable variable : new Changes(study, header).assigned()) {
      boolean points =
          variable.type() instanceof CType.Pointer || variable.type() instanceof CType.Reference;
      if (points
          && !kernel.proof().sharing().counters().containsKey(variable)
          && text.uses(variable, Opcode.STORE) == 0
          && text.uses(variable, Opcode.LOAD) > 0) {
        throw refusal("the pointer `" + variable.name() + "`, which its header sets,");
      }
    }
  }

  static void checkLocals(Stream<Variable> locals) throws Refusal {
    long bytes =
        locals
            .map(Variable::type)
            .filter(type -> type instanceof CType.Array || type instanceof CType.Struct)
            .mapToLong(type -> type.bytes() < 0 ? MAX_LOCAL_BYTES + 1 : type.bytes())
            .sum();
    if (bytes > MAX_LOCAL_BYTES) {
      throw refusal("more than 1 KiB of local arrays");
    }
  }

  static void check(Instruction instruction, Body body, Study study, Profile profile)
      throws Refusal {
    if (body.usesValueOfPointer(instruction)) {
      throw refusal("the value of a pointer", instruction);
    }
    if (Stream.concat(
            Stream.of(instruction.type()), instruction.operands().stream().map(body::typeOf))
        .anyMatch(
            type ->
                type.bits() > 64
                    || (type.kind() == IrType.Kind.OTHER
                        && !passesAStruct(instruction, body, study)))) {
      throw refusal("a long double, a 128-bit integer or a vector", instruction);
    }
    String callee = instruction.callee();
    Unit unit = study.subject().unit();
    // OpenACC runs only the functions that are marked for it, which a header's can't be.
    if (!profile.richLoops() && callee.startsWith("llvm.assume.std.")) {
      throw refusal("`std::" + callee.substring(callee.lastIndexOf('.') + 1) + "`", instruction);
    }
    if (!callee.isEmpty()
        && !unit.symbols().containsKey(callee)
        && !unit.routines().containsKey(callee)) {
      boolean portable =
          switch (Library.effectOf(callee)) {
            case COPY, FILL -> !Library.plainName(callee).equals("memmove");
            case ALLOCATE, FREE, UNKNOWN -> false;
            default -> !Library.plainName(callee).equals("prefetch");
          };
      if (!portable) {
        throw refusal("`" + Library.plainName(callee) + "`", instruction);
      }
    }
  }

  /** The host passes and returns a small struct as a vector or a pair. A device has its own way. */
  private static boolean passesAStruct(Instruction step, Body body, Study study) {
    return switch (step.opcode()) {
      case CALL -> study.subject().unit().routines().containsKey(step.callee());
      case RETURN -> true;
      case LOAD ->
          body.users(step).stream()
              .allMatch(use -> use.opcode() == Opcode.CALL || use.opcode() == Opcode.RETURN);
      case PURE ->
          step.detail().equals(new Detail.Named("extractvalue"))
              && body.definition(step.operand(0), Opcode.CALL).isPresent();
      case STORE ->
          body
              .definition(step.operand(1), Opcode.ALLOCA)
              .flatMap(alloca -> body.slot(alloca.id()).variable())
              .stream()
              .allMatch(variable -> variable.type() instanceof CType.Struct);
      default -> false;
    };
  }

  private static Refusal refusal(String what) {
    return new Refusal(Cause.NOT_ON_DEVICE.at(-1, what));
  }

  private static Refusal refusal(String what, Instruction instruction) {
    return new Refusal(Cause.NOT_ON_DEVICE.at(-1, what).and(instruction.offset()));
  }
}
