package heddle.translate;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Iterables;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Constructs;
import heddle.directives.Notation;
import heddle.directives.Term;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A translation computes what the code does without its directives. This objects to a construct of
 * OpenMP or OpenACC that computes something else. The other dialects promise just the former.
 */
record SerialMeaning(Construct construct, Constructs tree, Facts facts) {
  /** The instructions that continue a total, by the operator of its clause. */
  private static final ImmutableSetMultimap<String, Opcode> FOLDING =
      ImmutableSetMultimap.<String, Opcode>builder()
          .putAll("+", Opcode.ADD, Opcode.FADD, Opcode.SUB, Opcode.FSUB)
          .putAll("-", Opcode.ADD, Opcode.FADD, Opcode.SUB, Opcode.FSUB)
          .putAll("*", Opcode.MUL, Opcode.FMUL, Opcode.FDIV)
          .put("&", Opcode.AND)
          .put("|", Opcode.OR)
          .put("^", Opcode.XOR)
          .build();

  void check() throws Objection {
    if (construct.notation().isInclusive()) {
      return;
    }
    Range text = construct.statement().orElseThrow();
    Uses uses = facts.usesAt(text.start());
    checkClauses();
    List<Variable> assigned = uses.outerAssignedIn(text);
    for (Variable variable : uses.outerNamedIn(text)) {
      boolean changes =
          assigned.contains(variable)
              || !Uses.isScalar(variable)
              || facts.setsByAddress(variable, text, uses);
      if (changes && isPrivate(variable) && isReadLater(variable, text, uses)) {
        throw objection(
            "`" + variable.name() + "` is private in it, and its old value is read afterwards");
      }
      if (lists(construct, variable, Clause.Key.LINEAR) && !assigned.contains(variable)) {
        throw objection("only its `linear` clause moves `" + variable.name() + "`");
      }
      if (copiesWhatItLeadsTo(variable)) {
        throw objection(
            "what `"
                + variable.name()
                + "` leads to is private in it, and its old value may be read afterwards");
      }
      if (lists(construct, variable, Clause.Key.REDUCTION) && overwrites(variable, text, uses)) {
        throw objection("it overwrites its part of the total `" + variable.name() + "`");
      }
      if (usesItsPart(variable, text, uses)) {
        throw objection("it computes with its part of the total `" + variable.name() + "`");
      }
    }
    if (hasStatedCopies()
        && uses.codeIn(text).anyMatch(step -> isRepeated(step) && hasEffect(step, uses))) {
      throw objection("what it does outside its loops depends on how many threads it asks for");
    }
  }

  /** The calls in a clause would go with it. */
  private void checkClauses() throws Objection {
    for (Clause clause : construct.clauses()) {
      if (clause.arguments().stream()
          .flatMap(Term::andParts)
          .filter(term -> term.form() == Term.Form.CALL)
          .anyMatch(call -> facts.mayHaveEffect(call.operand(0).expanded().symbol()))) {
        throw objection("`" + clause.text() + "` calls a function that may have an effect");
      }
    }
  }

  private Objection objection(String why) {
    return new Objection(construct.directive().start(), why);
  }

  private boolean isPrivate(Variable variable) {
    if (construct
        .andDescendants()
        .anyMatch(
            each ->
                lists(
                        each,
                        variable,
                        Clause.Key.LASTPRIVATE,
                        Clause.Key.LINEAR,
                        Clause.Key.REDUCTION)
                    && each.statement().equals(construct.statement()))) {
      return false;
    }
    return lists(construct, variable, Clause.Key.PRIVATE, Clause.Key.FIRSTPRIVATE)
        || isCounter(variable)
        || isPassedByValue(variable);
  }

  /** Other names may reach that memory. */
  private boolean copiesWhatItLeadsTo(Variable variable) {
    return Stream.of(Clause.Key.PRIVATE, Clause.Key.FIRSTPRIVATE)
        .flatMap(key -> construct.items(key).stream())
        .filter(item -> Marks.names(item, variable))
        .anyMatch(
            item ->
                variable.type() instanceof CType.Reference
                    || (variable.type() instanceof CType.Pointer && !item.extents().isEmpty()));
  }

  /**
   * Whether code outside its loops sets a total without a look at it. Without the clause, that
   * would lose what the total had before.
   */
  private boolean overwrites(Variable total, Range text, Uses uses) {
    List<Instruction> touches =
        uses.codeIn(text).filter(step -> uses.touches(step, total)).toList();
    return touches.stream()
        .filter(step -> step.opcode() == Opcode.STORE)
        .filter(this::isOutsideItsLoops)
        .anyMatch(
            store ->
                touches.stream()
                    .noneMatch(
                        load ->
                            load.opcode() == Opcode.LOAD
                                && isJustBefore(load, store, uses.body())));
  }

  private boolean isOutsideItsLoops(Instruction step) {
    return construct
        .andDescendants()
        .noneMatch(each -> each.isLoop() && each.extent().contains(step.offset()));
  }

  /**
   * Whether code outside its loops does more with a total than fold values into it. Without the
   * clause, that would also apply to what the total had before.
   */
  private boolean usesItsPart(Variable total, Range text, Uses uses) {
    return construct.clauses().stream()
        .filter(clause -> clause.key() == Clause.Key.REDUCTION)
        .filter(clause -> clause.items().stream().anyMatch(item -> Marks.names(item, total)))
        .map(clause -> Iterables.getLast(clause.words(), ""))
        .anyMatch(
            operator ->
                uses.codeIn(text)
                    .filter(step -> step.opcode() == Opcode.LOAD && uses.touches(step, total))
                    .filter(this::isOutsideItsLoops)
                    .anyMatch(load -> !isOnlyFolded(load, operator, total, uses)));
  }

  /** An extreme or a truth value is folded by way of a comparison, or of a call of `fmax`. */
  private static boolean isOnlyFolded(
      Instruction value, String operator, Variable total, Uses uses) {
    Set<Opcode> folding = FOLDING.get(operator);
    return uses.body().users(value).stream()
        .allMatch(
            step ->
                switch (step.opcode()) {
                  case STORE -> uses.touches(step, total);
                  case TRUNC, ZEXT, SEXT, FCAST, SELECT, PHI ->
                      isOnlyFolded(step, operator, total, uses);
                  case ICMP, FCMP, CALL, BRANCH -> folding.isEmpty();
                  default ->
                      folding.contains(step.opcode()) && isOnlyFolded(step, operator, total, uses);
                });
  }

  private static boolean isJustBefore(Instruction first, Instruction second, Body body) {
    int block = body.blockOf(second);
    return first.id() < second.id()
        && (body.blockOf(first) == block
            || body.flow().predecessors(block).contains(body.blockOf(first)));
  }

  /** After {@code simd} a counter has its last value. */
  private boolean isCounter(Variable variable) {
    return construct.isLoop()
        && !construct.is(Kind.SIMD)
        && Stream.iterate(
                construct.loop().orElseThrow(),
                loop -> loop.children().stream().findFirst().orElse(loop))
            .limit(construct.depth())
            .map(SourceLoop::header)
            .flatMap(Optional::stream)
            .anyMatch(header -> header.counter().name().equals(variable.name()));
  }

  /** A device gets a copy of a scalar that no clause moves. */
  private boolean isPassedByValue(Variable variable) {
    if (!(construct.is(Kind.TARGET) || construct.is(Kind.GANGS))
        || construct.has(Clause.Key.DEFAULTMAP)
        || !Uses.isScalar(variable)) {
      return false;
    }
    boolean openMp = construct.notation() == Notation.OPENMP;
    return Stream.concat(
                Stream.of(construct), openMp ? Stream.empty() : tree.around(construct).stream())
            .flatMap(each -> each.clauses().stream())
            .noneMatch(
                clause ->
                    clause.key().isData()
                        && clause.items().stream()
                            .anyMatch(
                                item -> item.extents().isEmpty() && Marks.names(item, variable)))
        && (openMp
            || construct
                .andDescendants()
                .noneMatch(each -> lists(each, variable, Clause.Key.REDUCTION)))
        && tree.all()
            .filter(each -> each.is(Kind.DECLARE))
            .noneMatch(each -> Family.declaredBy(each, facts).contains(variable.name()));
  }

  private static boolean lists(Construct owner, Variable variable, Clause.Key... keys) {
    return Stream.of(keys)
        .flatMap(key -> owner.items(key).stream())
        .anyMatch(item -> Marks.names(item, variable));
  }

  private boolean isReadLater(Variable variable, Range text, Uses uses) {
    // The copy of a construct around this one is this one's original.
    List<Construct> around = tree.around(construct);
    List<Range> owners =
        tree.all()
            .filter(each -> !around.contains(each))
            .filter(each -> lists(each, variable, Clause.Key.PRIVATE))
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
                .anyMatch(routine -> facts.usesOf(routine).isReadFirst(variable, original)));
  }

  /** Where no number is stated, one thread is as right as any other number. */
  private boolean hasStatedCopies() {
    List<Term> counts =
        Stream.of(Clause.Key.NUM_THREADS, Clause.Key.NUM_GANGS)
            .flatMap(key -> construct.argument(key).stream())
            .toList();
    return !(construct.isLoop() && (construct.notation() == Notation.OPENMP || shares(construct)))
        && !construct.is(Kind.KERNELS)
        && (counts.isEmpty()
            ? construct.is(Kind.THREADS)
                && Family.isHost(construct)
                && tree.around(construct).stream().allMatch(Family::isHost)
                && facts.isCalled("omp_set_num_threads")
            : counts.stream()
                .anyMatch(count -> !count.constant().equals(Optional.of(BigInteger.ONE))));
  }

  private boolean isRepeated(Instruction step) {
    return !isShared(construct, step.offset());
  }

  /**
   * Whether a construct, or one inside it, gives the code at an offset to just one of the copies.
   */
  private static boolean isShared(Construct outer, int offset) {
    return shares(outer)
        || outer.children().stream()
            .filter(inner -> inner.extent().contains(offset))
            .filter(inner -> inner.is(Kind.DISTRIBUTE) || !inner.is(Kind.THREADS))
            .anyMatch(inner -> isShared(inner, offset));
  }

  private static boolean shares(Construct inner) {
    if (inner.notation() == Notation.OPENMP) {
      return Stream.of(
              Kind.DISTRIBUTE, Kind.FOR, Kind.LOOP, Kind.SINGLE, Kind.MASTER, Kind.SECTIONS)
          .anyMatch(inner::is);
    }
    return inner.isLoop()
        && (inner.has(Clause.Key.GANG)
            || Stream.of(Clause.Key.WORKER, Clause.Key.VECTOR, Clause.Key.SEQUENTIAL)
                .noneMatch(inner::has));
  }

  private boolean hasEffect(Instruction step, Uses uses) {
    if (step.opcode() != Opcode.STORE) {
      return facts.isImpureCall(step);
    }
    Optional<Variable> target = uses.targetOf(step);
    return target.isEmpty()
        ? uses.body().registerOf(step) < 0
        : lists(construct, target.get(), Clause.Key.REDUCTION)
            || construct
                .andDescendants()
                .filter(each -> each.is(Kind.ATOMIC) || each.is(Kind.CRITICAL))
                .anyMatch(each -> each.extent().contains(step.offset()));
  }
}
