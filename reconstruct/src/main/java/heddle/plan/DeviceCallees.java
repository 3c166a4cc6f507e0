package heddle.plan;

import static java.util.Objects.requireNonNull;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.edit.Code;
import heddle.edit.Layout;
import heddle.ir.Detail;
import heddle.ir.Global;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceText;
import heddle.syntax.Variable;
import heddle.verdict.Study;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the functions that a kernel calls, and refuses those that a device can't have. */
final class DeviceCallees {
  private final Study study;
  private final Profile profile;
  private final Unit unit;
  private final Set<String> seen = new LinkedHashSet<>();
  private final Deque<String> active = new ArrayDeque<>();
  private final Set<Kernel.Constant> constants = new LinkedHashSet<>();

  DeviceCallees(Study study, Profile profile) {
    this.study = study;
    this.profile = profile;
    this.unit = study.subject().unit();
  }

  /** The global constants that the callees so far name. */
  List<Kernel.Constant> constants() {
    return List.copyOf(constants);
  }

  /** The definitions of those that the file has. */
  List<Range> ranges() {
    return seen.stream()
        .flatMap(name -> requireNonNull(unit.routines().get(name)).source().stream())
        .map(SourceFunction::range)
        .filter(text -> text.start() >= 0)
        .toList();
  }

  void check(Routine callee) throws Refusal {
    // A device's stack is too small for a depth that nothing bounds.
    if (active.contains(callee.name())) {
      throw refusal("the recursive function", callee);
    }
    // GCC 12 crashes on a lambda in a kernel.
    if (callee.name().startsWith("_ZZ")) {
      throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "a lambda or a local class's function"));
    }
    if (!seen.add(callee.name())) {
      return;
    }
    Optional<SourceFunction> source = callee.source().filter(own -> own.range().start() >= 0);
    Body body = study.subject().nests().bodyOf(callee);
    if (profile.richLoops()
        ? source.isEmpty() && !isPlainlyInline(body)
        : source.isEmpty() || source.get().generic() || !canBeMarked(source.get())) {
      throw refusal("the function", callee);
    }
    active.push(callee.name());
    DeviceCode.checkLocals(source.stream().flatMap(found -> found.locals().stream()));
    for (Variable named : source.map(SourceFunction::globals).orElse(List.of())) {
      declareFolded(named, callee);
    }
    for (Instruction instruction : body.instructions()) {
      DeviceCode.check(instruction, body, study, profile);
      for (Operand input : instruction.inputs()) {
        if (input instanceof Operand.GlobalAddress address) {
          declare(requireNonNull(unit.globals().get(address.name())), callee);
        }
      }
      Routine next = unit.routines().get(instruction.callee());
      if (next != null) {
        check(next);
      }
    }
    active.pop();
  }

  /**
   * Whether a header gives this file its own copy of a function, which OpenMP then compiles for the
   * device too. It must have no loop, which might get a directive, and no array.
   */
  private boolean isPlainlyInline(Body body) {
    String name = body.routine().name();
    boolean standard =
        Stream.of("_ZSt", "_ZNSt", "_ZNKSt").anyMatch(name::startsWith) && !name.contains("@");
    boolean repeats =
        IntStream.range(0, body.routine().blocks().size())
            .anyMatch(
                block ->
                    body.block(block).successors().stream()
                        .anyMatch(next -> body.flow().dominates(next, block)));
    return (standard || unit.linkage().filter(known -> known.internal().contains(name)).isPresent())
        && !repeats
        && body.instructions().stream()
            .allMatch(
                step ->
                    !(step.detail() instanceof Detail.Slot slot)
                        || slot.element().kind() != IrType.Kind.OTHER);
  }

  /**
   * A constant can live on the device for good. A variable that did would be stale in other
   * kernels, and GCC 12 gets wrong results from one that is only linked.
   */
  private void declare(Global global, Routine callee) throws Refusal {
    if (global.variable().isEmpty() && global.constant()) {
      return;
    }
    Variable variable = global.variable().orElse(null);
    OptionalInt place =
        variable != null && global.constant() ? placeAfter(variable) : OptionalInt.empty();
    if (variable == null || place.isEmpty()) {
      throw refusal("a global or static variable of the function", callee);
    }
    constants.add(new Kernel.Constant(variable.name(), place.getAsInt()));
  }

  /** Clang folds a constant away that GCC still wants declared, except in C++. */
  private void declareFolded(Variable variable, Routine callee) throws Refusal {
    Global global =
        unit.globals().values().stream()
            .filter(each -> each.variable().equals(Optional.of(variable)))
            .findFirst()
            .orElseGet(() -> new Global(variable.name(), true, false, Optional.of(variable), true));
    if (!unit.syntax().cpp() || placeAfter(variable).isPresent()) {
      declare(global, callee);
    }
  }

  /** The start of the line after a global's definition, which is before every use of it. */
  private OptionalInt placeAfter(Variable variable) {
    CType element = variable.type();
    while (element instanceof CType.Array array) {
      element = array.element();
    }
    if (variable.storage() != Variable.Storage.GLOBAL
        || variable.offset() < 0
        || variable.opaque()
        || !(element instanceof CType.Integral || element instanceof CType.Floating)
        || !new Conditionals(unit).isUnconditional(variable.offset())) {
      return OptionalInt.empty();
    }
    SourceText source = unit.source();
    Code code = new Code(source, new Range(0, study.range().start()));
    int start = variable.offset();
    while (start > 0 && code.at(start - 1) != ';') {
      start--;
    }
    int end = variable.offset();
    while (";#\"'\0".indexOf(code.at(end)) < 0) {
      end++;
    }
    boolean defines =
        variable.defined() && !study.wordsIn(new Range(start, end)).contains("extern");
    if (code.at(end) != ';' || !defines || !Layout.of(source).endsLine(end + 1)) {
      return OptionalInt.empty();
    }
    return OptionalInt.of(source.lineStart(source.line(end) + 1));
  }

  /** OpenACC's directive goes before the definition, and that must come before every use. */
  private boolean canBeMarked(SourceFunction callee) {
    int start = callee.range().start();
    return !new Code(unit.source(), new Range(0, start)).words().contains(callee.name())
        && unit.source().lineRange(unit.source().line(start)).start() == start;
  }

  private static Refusal refusal(String what, Routine callee) {
    String name = callee.source().map(SourceFunction::name).orElse(callee.name());
    return new Refusal(Cause.NOT_ON_DEVICE.at(-1, what + " `" + name + "`"));
  }
}
