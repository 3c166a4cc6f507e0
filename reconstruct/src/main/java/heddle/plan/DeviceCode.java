package heddle.plan;

import com.google.common.collect.Iterables;
import heddle.calls.Library;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.scalars.Sharing;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses code that would fail, or mean something else, in a device's memory. */
final class DeviceCode {
  /** A device thread's stack is a few kilobytes. */
  private static final long MAX_LOCAL_BYTES = 1024;

  private DeviceCode() {}

  static void check(Study study, Candidate kernel, Profile profile) throws Refusal {
    Body body = study.subject().body();
    SourceLoop source = kernel.site().source();
    Sharing sharing = kernel.proof().sharing();
    if (!study.assumptions().coldPathsUntaken().isTrue()) {
      throw refusal("the code on its cold paths");
    }
    if (body.assertions().stream().anyMatch(source.range()::contains)) {
      throw refusal("`assert`");
    }
    if (!sharing.lastValues().isEmpty()) {
      throw refusal(
          "the value that `" + sharing.lastValues().get(0).name() + "` has after the loop");
    }
    for (Remedies.Scratch scratch : kernel.proof().remedies().scratches()) {
      if (scratch.live()
          || !scratch.fitsStack()
          || scratch.variable().type().bytes() > MAX_LOCAL_BYTES) {
        throw refusal("a copy of `" + scratch.variable().name() + "` for each thread");
      }
    }
    // GCC takes the address of what it maps, and the syntax tree doesn't say which those are.

    if (study.wordsIn(study.subject().function().range()).contains("register")
        && (!sharing.reductions().isEmpty()
            || source.mentions().stream()
                .anyMatch(variable -> variable.type() instanceof CType.Struct))) {
      throw refusal("a reduction or a struct in a function with `register` variables");
    }
    if (sharing.counters().size() > 1) {
      throw refusal("a second counter");
    }
    if (source.is(SourceLoop.Trait.HAS_STATIC) || source.is(SourceLoop.Trait.HAS_VARIABLE_TYPE)) {
      throw refusal("a static or variable-length local");
    }
    checkLocals(
        study.subject().function().locals().stream()
            .filter(v -> source.range().contains(v.offset())));
    for (Instruction instruction : body.instructions(kernel.site().blocks()).toList()) {
      check(instruction, body, study.subject().unit());
    }
    for (Routine callee : study.nest().callees()) {
      checkCallee(study, callee, profile);
    }
  }

  private static void checkCallee(Study study, Routine callee, Profile profile) throws Refusal {
    Body body = study.subject().nests().bodyOf(callee);
    boolean global =
        body.instructions().stream()
            .flatMap(instruction -> instruction.inputs().stream())
            .anyMatch(input -> input instanceof Operand.GlobalAddress);
    Optional<SourceFunction> source = callee.source().filter(found -> !found.generic());
    boolean recursive = reaches(study, callee, callee.name(), new HashSet<>());
    if (global
        || recursive
        || source.isEmpty()
        || (!profile.richLoops() && !canBeMarked(study, callee))) {
      throw refusal(
          "the function `" + callee.source().map(SourceFunction::name).orElse(callee.name()) + "`");
    }
    checkLocals(source.get().locals().stream());
    for (Instruction instruction : body.instructions()) {
      check(instruction, body, study.subject().unit());
    }
  }

  private static boolean reaches(Study study, Routine from, String goal, Set<String> seen) {
    return study.subject().nests().bodyOf(from).instructions().stream()
        .flatMap(call -> Stream.ofNullable(study.subject().unit().routines().get(call.callee())))
        .anyMatch(
            next ->
                next.name().equals(goal)
                    || (seen.add(next.name()) && reaches(study, next, goal, seen)));
  }

  /** OpenACC's directive goes before the definition, and that must come before every use. */
  private static boolean canBeMarked(Study study, Routine callee) {
    Unit unit = study.subject().unit();
    int start = callee.source().orElseThrow().range().start();
    String name = callee.source().orElseThrow().name();
    return !Conditionals.wordsOf(unit.source().text(new Range(0, start))).contains(name)
        && unit.source().lineRange(unit.source().line(start)).start() == start;
  }

  private static void checkLocals(Stream<Variable> locals) throws Refusal {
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

  private static void check(Instruction instruction, Body body, Unit unit) throws Refusal {
    if (body.usesValueOfPointer(instruction)) {
      throw refusal("the value of a pointer", instruction);
    }
    if (Stream.concat(
            Stream.of(instruction.type()), instruction.operands().stream().map(body::typeOf))
        .anyMatch(type -> type.bits() > 64 || type.kind() == IrType.Kind.OTHER)) {
      throw refusal("a long double, a 128-bit integer or a vector", instruction);
    }
    String callee = instruction.callee();
    if (!callee.isEmpty()
        && !unit.symbols().containsKey(callee)
        && !unit.routines().containsKey(callee)) {
      boolean portable =
          switch (Library.effectOf(callee)) {
            case COPY, FILL ->
                Iterables.get(instruction.operands(), 2) instanceof Operand.Literal
                    && !Library.plainName(callee).equals("memmove");
            case ALLOCATE, FREE, UNKNOWN -> false;
            default -> !Library.plainName(callee).equals("prefetch");
          };
      if (!portable) {
        throw refusal("`" + Library.plainName(callee) + "`", instruction);
      }
    }
  }

  private static Refusal refusal(String what) {
    return new Refusal(Cause.NOT_ON_DEVICE.at(-1, what));
  }

  private static Refusal refusal(String what, Instruction instruction) {
    return new Refusal(Cause.NOT_ON_DEVICE.at(-1, what).and(instruction.offset()));
  }
}
