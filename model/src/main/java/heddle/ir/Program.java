package heddle.ir;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The files of a run, with an index of the calls between their routines. */
public final class Program {
  private final List<Unit> units;
  private final boolean whole;
  private final ListMultimap<String, Integer> holders =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private final ListMultimap<String, Definition> callers =
      MultimapBuilder.hashKeys().arrayListValues().build();

  /** A routine of one of the files. */
  public record Definition(int file, String name) {}

  /** A file's place in a program. */
  public record Part(Program program, int file) {}

  /**
   * Indexes some units, which must be in an order that doesn't depend on timing.
   *
   * @param whole whether they hold every call of the functions that they define
   */
  public Program(List<Unit> units, boolean whole) {
    this.units = List.copyOf(units);
    this.whole = whole;
    for (int file = 0; file < units.size(); file++) {
      for (Routine routine : units.get(file).routines().values()) {
        Definition caller = new Definition(file, routine.name());
        holders.put(routine.name(), file);
        routine.blocks().stream()
            .flatMap(block -> block.instructions().stream())
            .map(Program::calleeOf)
            .distinct()
            .forEach(callee -> callers.put(callee, caller));
      }
    }
  }

  /** The function that an instruction calls by name, also if it may throw; or the empty string. */
  public static String calleeOf(Instruction instruction) {
    return instruction.opcode() == Opcode.JUMP
            && !instruction.operands().isEmpty()
            && Iterables.getLast(instruction.operands()) instanceof Operand.Other target
            && target.text().startsWith("ptr @")
        ? target.text().substring("ptr @".length())
        : instruction.callee();
  }

  Program withSyntax(int file, Syntax syntax) {
    List<Unit> changed = new ArrayList<>(units);
    Unit old = units.get(file);
    changed.set(
        file,
        new Unit(
            old.source(),
            syntax,
            old.routines(),
            old.globals(),
            old.symbols(),
            old.linkage(),
            old.part()));
    return new Program(changed, whole);
  }

  public List<Unit> units() {
    return units;
  }

  public Routine routine(Definition definition) {
    return requireNonNull(units.get(definition.file()).routines().get(definition.name()));
  }

  /**
   * What a name means in a file. It links to another file only if exactly that one defines it for
   * the linker, and never from one program's {@code main} file to another's.
   */
  public Optional<Definition> resolve(int file, String name) {
    if (units.get(file).routines().containsKey(name)) {
      return Optional.of(new Definition(file, name));
    }
    List<Definition> exported =
        holders.get(name).stream()
            .map(holder -> new Definition(holder, name))
            .filter(definition -> routine(definition).exported())
            .toList();
    return exported.size() == 1 && !(hasMain(file) && hasMain(exported.get(0).file()))
        ? Optional.of(exported.get(0))
        : Optional.empty();
  }

  private boolean hasMain(int file) {
    return units.get(file).routines().containsKey("main");
  }

  /** The files that can name a function, if no file outside the run can. */
  public Optional<List<Integer>> scopeOf(Definition function) {
    Routine routine = routine(function);
    if (routine.source().isEmpty() || routine.replaceable() || function.name().equals("main")) {
      return Optional.empty();
    }
    if (isInternal(function.file(), function.name())) {
      // A file that includes this one may call it, and one that exports nothing is meant for that.
      boolean included =
          holders.get(function.name()).stream()
              .anyMatch(file -> routine(new Definition(file, function.name())).source().isEmpty());
      boolean standsAlone =
          units.get(function.file()).routines().values().stream().anyMatch(Routine::exported);
      return included || !standsAlone ? Optional.empty() : Optional.of(List.of(function.file()));
    }
    List<Integer> files =
        IntStream.range(0, units.size())
            .filter(file -> !isInternal(file, function.name()))
            .boxed()
            .toList();
    boolean unique = holders.get(function.name()).stream().filter(files::contains).count() == 1;
    return whole && routine.exported() && unique ? Optional.of(files) : Optional.empty();
  }

  /** All the routines that call a function in this build, if nothing else can. */
  public Optional<List<Definition>> callersOf(Definition function) {
    String name = function.name();
    return scopeOf(function)
        .filter(files -> files.stream().noneMatch(file -> hides(file, name)))
        .map(files -> callers.get(name).stream().filter(c -> files.contains(c.file())).toList())
        .filter(all -> all.stream().allMatch(caller -> resolve(caller.file(), name).isPresent()));
  }

  private boolean isInternal(int file, String name) {
    return units.get(file).linkage().stream().anyMatch(known -> known.internal().contains(name));
  }

  private boolean hides(int file, String name) {
    return units.get(file).linkage().stream().allMatch(known -> known.hidden().contains(name));
  }
}
