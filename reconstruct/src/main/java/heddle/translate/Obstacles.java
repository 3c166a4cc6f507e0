package heddle.translate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Constructs;
import heddle.directives.Notation;
import heddle.ir.Instruction;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds what keeps a family in its own dialect, whatever is done with its loops. */
record Obstacles(Family family, Facts facts, Aim aim) {
  /** Calls of the run-time libraries that mean the same anywhere. */
  private static final ImmutableSet<String> HARMLESS =
      ImmutableSet.of("omp_get_wtime", "omp_get_wtick");

  /** Those that place data or queue work behind the directives' back. */
  private static final ImmutableList<String> MANAGING =
      ImmutableList.of(
          "omp_target_",
          "acc_malloc",
          "acc_copy",
          "acc_pcopy",
          "acc_present",
          "acc_create",
          "acc_pcreate",
          "acc_map",
          "acc_update",
          "acc_delete",
          "acc_deviceptr",
          "acc_is_present",
          "acc_memcpy",
          "acc_attach");

  void check() throws Objection {
    for (Construct each : family.all().toList()) {
      int offset = each.directive().start();
      if (each.unsupported().isPresent()) {
        throw new Objection(offset, "Heddle doesn't translate `" + each.unsupported().get() + "`");
      }
      if (facts.unit().syntax().directives().stream()
          .anyMatch(line -> line.range().start() == offset && !line.alone())) {
        throw new Objection(offset, "it comes from a macro that holds code too");
      }
      if (aim != Aim.THREADS
          && (each.is(Kind.SECTIONS)
              || each.is(Kind.THREADPRIVATE)
              || each.has(Clause.Key.ORDERED)
              || each.has(Clause.Key.BROADCAST))) {
        throw new Objection(offset, "the target has nothing like this `" + each.name() + "`");
      }
      if (each.statement().isPresent() && facts.functionAt(offset).isPresent()) {
        checkCalls(each, each.statement().get());
        checkPrivates(each, each.statement().get());
      }
    }
    for (Construct root : family.roots()) {
      if (aim != Aim.THREADS
          && Family.isHost(root)
          && !Marks.launches(root)
          && !root.is(Kind.ATOMIC)
          && !root.kinds().equals(List.of(Kind.SIMD))) {
        throw new Objection(
            root.directive().start(), "`" + root.name() + "` binds to the threads of a caller");
      }
    }
    checkNoManaging();
  }

  private void checkCalls(Construct construct, Range text) throws Objection {
    if (!Marks.launches(construct)) {
      return;
    }
    for (String callee : facts.externalsOf(text)) {
      if (Stream.of("omp_", "acc_", "__builtin_goacc", "llvm.threadlocal")
              .anyMatch(callee::startsWith)
          && !HARMLESS.contains(callee)) {
        throw new Objection(
            construct.directive().start(),
            callee.startsWith("llvm.") ? "it uses thread-local data" : "it calls `" + callee + "`");
      }
    }
    for (Routine routine :
        Iterables.concat(facts.routinesAt(text.start()), facts.reachedFrom(text))) {
      Uses uses = new Uses(facts.unit(), facts.bodyOf(routine));
      boolean own =
          routine.source().filter(function -> function.range().contains(text)).isPresent();
      if ((own ? uses.codeIn(text) : uses.body().instructions().stream())
          .flatMap(step -> step.inputs().stream())
          .anyMatch(
              input ->
                  input instanceof Operand.GlobalAddress global
                      && requireNonNull(facts.unit().globals().get(global.name())).threadLocal())) {
        throw new Objection(construct.directive().start(), "it uses thread-local data");
      }
    }
  }

  private void checkNoManaging() throws Objection {
    boolean sameLibrary =
        aim.notation() != Notation.OPENMP
            && aim != Aim.API
            && family.all().allMatch(each -> each.name().startsWith("acc"));
    for (SourceFunction function :
        family.isHost() || sameLibrary
            ? List.<SourceFunction>of()
            : facts.unit().syntax().functions()) {
      for (String callee : facts.externalsOf(function.range())) {
        if (MANAGING.stream().anyMatch(callee::startsWith)) {
          throw new Objection(
              family.roots().get(0).directive().start(),
              "the file moves data itself, with `" + callee + "`");
        }
      }
    }
  }

  /**
   * A translation computes what the code does without its directives. That differs from what they
   * say if the original of a private variable is read later. {@code api} promises just the former.
   */
  private void checkPrivates(Construct construct, Range text) throws Objection {
    if (construct.notation().isInclusive()) {
      return;
    }
    Uses uses = new Uses(facts.unit(), facts.bodyAt(text.start()));
    for (Variable variable : uses.outerNamedIn(text)) {
      boolean changes =
          uses.outerAssignedIn(text).contains(variable)
              || !(Uses.isNumber(variable) || variable.type() instanceof CType.Pointer);
      if (changes
          && isPrivate(variable, construct)
          && construct.items(Clause.Key.LASTPRIVATE).stream()
              .noneMatch(item -> Marks.names(item, variable))
          && isReadLater(variable, text, uses)) {
        throw new Objection(
            construct.directive().start(),
            "`" + variable.name() + "` is private in it, and its old value is read afterwards");
      }
    }
  }

  private static boolean isPrivate(Variable variable, Construct construct) {
    return Stream.of(Clause.Key.PRIVATE, Clause.Key.FIRSTPRIVATE)
        .flatMap(key -> construct.items(key).stream())
        .anyMatch(item -> Marks.names(item, variable));
  }

  private boolean isReadLater(Variable variable, Range text, Uses uses) {
    List<Range> owners =
        Constructs.of(facts.unit().syntax())
            .all()
            .filter(
                each ->
                    each.items(Clause.Key.PRIVATE).stream()
                        .anyMatch(item -> Marks.names(item, variable)))
            .map(Construct::extent)
            .toList();
    Predicate<Instruction> original =
        step -> owners.stream().noneMatch(owner -> owner.contains(step.offset()));
    return uses.isReadAfter(variable, text, original)
        || (variable.storage() != Variable.Storage.AUTOMATIC
            && facts.unit().routines().values().stream()
                .filter(
                    routine ->
                        routine.source().isPresent()
                            && !routine.name().equals(uses.body().routine().name()))
                .anyMatch(
                    routine ->
                        new Uses(facts.unit(), facts.bodyOf(routine))
                            .isReadFirst(variable, original)));
  }
}
