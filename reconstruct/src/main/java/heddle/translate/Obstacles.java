package heddle.translate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Constructs;
import heddle.directives.Item;
import heddle.directives.Notation;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.List;
import java.util.stream.Stream;

/** Finds what keeps a family in its own dialect, whatever is done with its loops. */
record Obstacles(Family family, Constructs tree, Facts facts, Aim aim) {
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

  /** The forms of {@code defaultmap} under which no variable goes by value. */
  private static final ImmutableSet<String> PLAIN_DEFAULTS =
      ImmutableSet.of("tofrom:scalar", "tofrom", "none");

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
          && aim != Aim.CUDA
          && (each.is(Kind.SECTIONS)
              || each.is(Kind.THREADPRIVATE)
              || each.has(Clause.Key.ORDERED)
              || each.has(Clause.Key.BROADCAST))) {
        throw new Objection(offset, "the target has nothing like this `" + each.name() + "`");
      }
      if (aim == Aim.CUDA && each.is(Kind.THREADPRIVATE) && isSeenElsewhere(each)) {
        throw new Objection(offset, "other files may take its variable as `threadprivate`");
      }
      if (aim == Aim.CUDA && each.is(Kind.THREADPRIVATE) && facts.skipsOpenMp()) {
        throw new Objection(offset, "a directive that this build skips may need its copies");
      }
      if (each.statement().isPresent() && facts.functionAt(offset).isPresent()) {
        checkCopies(each);
        checkCalls(each, each.statement().get());
        new SerialMeaning(each, tree, facts).check();
      }
    }
    for (Construct root : family.roots()) {
      if (aim != Aim.THREADS
          && Family.isHost(root)
          && !Marks.launches(root)
          && !root.is(Kind.ATOMIC)
          && !root.is(Kind.THREADPRIVATE)
          && !root.kinds().equals(List.of(Kind.SIMD))) {
        throw new Objection(
            root.directive().start(), "`" + root.name() + "` binds to the threads of a caller");
      }
    }
    checkSomethingCarriesOver();
    checkNoManaging();
  }

  /**
   * Whether a directive names an external variable, in a file that isn't the program's main one.
   */
  private boolean isSeenElsewhere(Construct directive) {
    List<String> names = Family.declaredBy(directive, facts);
    return !facts.unit().routines().containsKey("main")
        && facts.unit().globals().values().stream()
            .filter(global -> !global.internal())
            .flatMap(global -> global.variable().stream())
            .anyMatch(variable -> names.contains(variable.name()));
  }

  /** Directives that share out no loop of this file may serve one in another. */
  private void checkSomethingCarriesOver() throws Objection {
    int offset = family.roots().get(0).directive().start();
    boolean atomic = family.all().anyMatch(each -> each.is(Kind.ATOMIC));
    if (aim.infers() && atomic && family.all().noneMatch(Marks::launches)) {
      throw new Objection(offset, "the target has no `atomic`");
    }
    if (family.isHost()
        && aim != Aim.CUDA
        && !family.roots().stream().allMatch(root -> root.is(Kind.ATOMIC))
        && (family.all().noneMatch(Marks::launches)
            || family.all().noneMatch(each -> each.is(Kind.FOR) || each.is(Kind.LOOP)))) {
      throw new Objection(offset, "it shares out no loop among threads");
    }
  }

  /**
   * Heddle keeps track of the copies that a clause names, of the function's variables and of
   * globals.
   */
  private void checkCopies(Construct construct) throws Objection {
    int offset = construct.directive().start();
    Range function = facts.functionAt(offset).orElseThrow().range();
    for (Clause clause : construct.clauses()) {
      boolean known =
          switch (clause.key()) {
            case DEFAULT -> clause.words().stream().noneMatch(word -> word.endsWith("private"));
            case DEFAULTMAP -> PLAIN_DEFAULTS.contains(String.join(":", clause.words()));
            case PRIVATE, FIRSTPRIVATE, LASTPRIVATE, LINEAR, REDUCTION ->
                clause.items().stream().allMatch(item -> isVariableOf(function, item));
            default -> true;
          };
      if (!known) {
        throw new Objection(offset, "Heddle doesn't translate `" + clause.text() + "`");
      }
    }
  }

  /** A member isn't, nor is what a lambda captures. */
  private static boolean isVariableOf(Range function, Item item) {
    return item.variable()
        .filter(
            each ->
                each.storage() != Variable.Storage.AUTOMATIC || function.contains(each.offset()))
        .isPresent();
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
      if (routine.replaceable() && routine.source().isEmpty()) {
        throw new Objection(
            construct.directive().start(),
            "it calls `"
                + facts.unit().syntax().functionNames().getOrDefault(routine.name(), routine.name())
                + "`, which may have directives in another file");
      }
      Uses uses = facts.usesOf(routine);
      boolean own =
          routine.source().filter(function -> function.range().contains(text)).isPresent();
      // CUDA does without `threadprivate`, and its planner refuses any other thread-local data.
      if (aim != Aim.CUDA
          && (own ? uses.codeIn(text) : uses.body().instructions().stream())
              .flatMap(step -> step.inputs().stream())
              .anyMatch(
                  input ->
                      input instanceof Operand.GlobalAddress global
                          && requireNonNull(facts.unit().globals().get(global.name()))
                              .threadLocal())) {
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
}
