package heddle.calls;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.directives.Pragmas;
import heddle.ir.Block;
import heddle.ir.Detail;
import heddle.ir.Global;
import heddle.ir.Instruction;
import heddle.ir.MacroSymbol;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Program;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Brings the functions that a file's loops call, and that other files of the run define, into that
 * file's unit. A name links only if exactly one file defines it for the linker, and never from one
 * program's {@code main} file to another's.
 *
 * <p>Nothing that comes from another file has a name in this one: a guard can't spell its variables
 * or its macros.
 */
public final class Linker {
  private static final Range NOWHERE = new Range(-1, -1);

  private final List<Unit> units;
  private final ListMultimap<String, Integer> definers =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private final Program program;

  /** The units must be in an order that doesn't depend on timing. */
  public Linker(List<Unit> units, boolean wholeProgram) {
    this.units = List.copyOf(units);
    this.program = new Program(units, wholeProgram);
    for (int file = 0; file < units.size(); file++) {
      for (Routine routine : units.get(file).routines().values()) {
        if (routine.exported()) {
          definers.put(routine.name(), file);
        }
      }
    }
  }

  public Unit link(Unit host) {
    return new Import(host).run();
  }

  private final class Import {
    private final Unit host;
    private final Map<String, Routine> routines;
    private final Map<String, Global> globals;
    private final Map<String, MacroSymbol> symbols;
    private final Set<String> seen = new HashSet<>();

    Import(Unit host) {
      this.host = host;
      this.routines = new LinkedHashMap<>(host.routines());
      this.globals = new LinkedHashMap<>(host.globals());
      this.symbols = new LinkedHashMap<>(host.symbols());
    }

    Unit run() {
      List<String> called =
          host.routines().values().stream()
              .flatMap(routine -> routine.blocks().stream())
              .flatMap(block -> block.instructions().stream())
              .map(Instruction::callee)
              .filter(name -> !host.routines().containsKey(name))
              .distinct()
              .toList();
      for (String name : called) {
        definerOf(name).ifPresent(file -> bring(file, name, name));
      }
      return new Unit(
          host.source(),
          host.syntax(),
          ImmutableMap.copyOf(routines),
          ImmutableMap.copyOf(globals),
          ImmutableMap.copyOf(symbols),
          host.linkage(),
          part());
    }

    // Two files with the same bytes are still two files.
    @SuppressWarnings("ReferenceEquality")
    private Optional<Program.Part> part() {
      int file = Iterables.indexOf(units, unit -> unit == host);
      return file < 0 ? Optional.empty() : Optional.of(new Program.Part(program, file));
    }

    private OptionalInt definerOf(String name) {
      List<Integer> files = definers.get(name);
      boolean links =
          files.size() == 1
              && !(host.routines().containsKey("main")
                  && units.get(files.get(0)).routines().containsKey("main"));
      return links ? OptionalInt.of(files.get(0)) : OptionalInt.empty();
    }

    /** Adds a file's routine, and all that it uses, under a name of this unit. */
    private String bring(int file, String name, String as) {
      if (seen.add(as)) {
        Unit unit = units.get(file);
        Routine routine = requireNonNull(unit.routines().get(name));
        List<Block> blocks =
            routine.blocks().stream()
                .map(
                    block ->
                        new Block(
                            block.instructions().stream().map(each -> moved(each, file)).toList()))
                .toList();
        boolean directed =
            blocks.stream()
                    .flatMap(block -> block.instructions().stream())
                    .anyMatch(each -> each.callee().equals(Services.PROBE))
                || routine.source().stream()
                    .anyMatch(source -> new Pragmas(unit.syntax()).hasDirectiveIn(source.range()));
        routines.put(
            as,
            new Routine(
                as,
                routine.parameters(),
                blocks,
                routine.replaceable() || directed,
                routine.source().map(Import::foreign),
                false));
      }
      return as;
    }

    private static SourceFunction foreign(SourceFunction source) {
      List<SourceFunction.Folded> folded =
          source.folded().stream()
              .map(use -> new SourceFunction.Folded(-1, "", use.value(), NOWHERE))
              .toList();
      return new SourceFunction(
          source.name(), NOWHERE, List.of(), List.of(), folded, true, false, false, "", "");
    }

    private Instruction moved(Instruction instruction, int file) {
      Detail detail =
          instruction.opcode() == Opcode.CALL
              ? new Detail.Callee(callee(instruction.callee(), file))
              : instruction.detail();
      if (detail instanceof Detail.Memory memory) {
        // C and C++ have different names for one type.
        detail = new Detail.Memory(memory.bytes(), "", memory.ordered());
      }
      List<Operand> operands =
          instruction.operands().stream().map(operand -> moved(operand, file)).toList();
      return new Instruction(
          instruction.id(), instruction.opcode(), instruction.type(), operands, detail, -1);
    }

    private Operand moved(Operand operand, int file) {
      if (operand instanceof Operand.Other other) {
        return new Operand.Other(other.type(), other.text(), Optional.empty());
      }
      return operand instanceof Operand.GlobalAddress address
          ? new Operand.GlobalAddress(global(address.name(), file), address.steps())
          : operand;
    }

    /** What a call in another file means, by a name of this unit. */
    private String callee(String name, int file) {
      Unit unit = units.get(file);
      MacroSymbol macro = unit.symbols().get(name);
      if (macro != null) {
        symbols.put(
            name + "@" + file,
            new MacroSymbol(macro.spelling(), macro.type(), macro.value(), NOWHERE));
        return name + "@" + file;
      }
      if (unit.routines().containsKey(name)) {
        return bring(file, name, name + "@" + file);
      }
      Routine own = host.routines().get(name);
      if (own != null) {
        return own.exported() ? name : "";
      }
      OptionalInt definer = definerOf(name);
      return definer.isPresent() ? bring(definer.getAsInt(), name, name) : name;
    }

    private String global(String name, int file) {
      Global global = requireNonNull(units.get(file).globals().get(name));
      Global own = host.globals().get(name);
      if (!global.internal() && own != null && !own.internal() && !global.threadLocal()) {
        return name;
      }
      String as = name + "@" + (global.internal() ? file : "extern");
      int id = -1000 - globals.size();
      Optional<Variable> variable =
          global
              .variable()
              .map(v -> new Variable(id, v.name(), v.type(), Variable.Storage.STATIC_LOCAL, -1));
      globals.putIfAbsent(
          as, new Global(as, global.constant(), global.threadLocal(), variable, true));
      return as;
    }
  }
}
