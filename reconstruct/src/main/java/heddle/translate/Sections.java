package heddle.translate;

import com.google.common.collect.Iterables;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Item;
import heddle.directives.Term;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares the sections and directions that a construct states with what its loops touch. */
record Sections(Construct construct, Family family, Marks marks, Facts facts, Draft draft) {
  private record Touch(Study study, Footprint footprint) {}

  /** The same, or what it evidently means. Objects to a section that is surely too short. */
  Move checked(Move move) throws Objection {
    if (construct.statement().isEmpty() || move.root().isEmpty() || move.isMember()) {
      return move;
    }
    Variable variable = move.root().get();
    Range text = construct.statement().get();
    Uses uses = facts.usesAt(text.start());
    List<SourceLoop> loops = kernelLoops(text);
    List<Touch> touches = loops.stream().flatMap(loop -> touchOf(move, loop).stream()).toList();
    if (touches.isEmpty() || !Needs.isStable(move, construct, facts)) {
      return move;
    }
    // Only then do the loops tell all that happens to it on the device.
    boolean alone =
        family.roots().size() == 1
            && !family.open()
            && family.all().noneMatch(each -> each.is(Kind.UPDATE))
            && loops.stream()
                .allMatch(
                    loop ->
                        facts
                            .findingOf(loop)
                            .filter(own -> own.study().nest().obstacles().isEmpty())
                            .isPresent())
            && uses.codeIn(text)
                .filter(step -> uses.namedBy(step).anyMatch(move::startsWith))
                .allMatch(
                    step -> loops.stream().anyMatch(loop -> loop.range().contains(step.offset())));
    Move bounded =
        move.extents().isEmpty()
            ? move
            : withCheckedBounds(move, touches, alone, uses.outerAssignedIn(text));
    boolean readFirst = !touches.get(0).footprint().accesses().get(0).write();
    if (alone
        && readFirst
        && (move.key() == Clause.Key.COPY_OUT || move.key() == Clause.Key.CREATE)) {
      remark("`" + variable.name() + "` is read before it is written, so it is copied in too");
      return bounded.as(move.key() == Clause.Key.CREATE ? Clause.Key.COPY_IN : Clause.Key.COPY);
    }
    return bounded;
  }

  private List<SourceLoop> kernelLoops(Range text) {
    List<SourceLoop> loops = new ArrayList<>();
    marks
        .all()
        .map(Mark::loop)
        .filter(loop -> text.contains(loop.range()))
        .forEach(
            loop -> {
              if (loops.isEmpty() || !Iterables.getLast(loops).range().contains(loop.range())) {
                loops.add(loop);
              }
            });
    return loops;
  }

  private Optional<Touch> touchOf(Move move, SourceLoop loop) {
    return facts
        .findingOf(loop)
        .flatMap(
            finding ->
                finding.footprints().stream()
                    .filter(each -> variableOf(each.base()).filter(move::startsWith).isPresent())
                    .findFirst()
                    .map(footprint -> new Touch(finding.study(), footprint)));
  }

  private static Optional<Variable> variableOf(Base base) {
    return base instanceof Base.Pointee pointee
        ? Optional.of(pointee.variable())
        : base instanceof Base.Storage storage ? Optional.of(storage.variable()) : Optional.empty();
  }

  private Move withCheckedBounds(
      Move move, List<Touch> touches, boolean alone, List<Variable> changing) throws Objection {
    Item.Extent extent = move.extents().get(0);
    Optional<Poly> first = valueOf(extent.start());
    Optional<Poly> length = extent.length().flatMap(this::valueOf);
    if (first.isEmpty() || length.isEmpty()) {
      return move;
    }
    Poly last = first.get().plus(length.get()).plus(-1);
    boolean oneTooLong = false;
    boolean lastUnused = alone && construct.notation().isInclusive();
    for (Touch touch : touches) {
      Optional<Bounds> bounds = touch.footprint().bounds().filter(each -> isFixed(each, changing));
      if (bounds.isEmpty()) {
        lastUnused = false;
        continue;
      }
      Poly low = bounds.get().low();
      Poly high = bounds.get().high();
      if (bounds.get().exact()
          && Stream.of(high.minus(last), first.get().minus(low))
              .map(Poly::withPresentMacros)
              .anyMatch(Sections::isPositive)) {
        throw new Objection(
            extent.start().range().start(),
            "the section of `" + move.name() + "` is shorter than what its loops touch",
            true);
      }
      lastUnused &= isPositive(last.minus(high));
      oneTooLong |= last.minus(high).equals(Poly.ONE);
    }
    if (!oneTooLong || !lastUnused) {
      return move;
    }
    remark(
        "the section of `"
            + move.name()
            + "` was one element too long, as its last bound is included");
    return move.over(
        List.of(new Item.Extent(extent.start(), extent.length().map(stated -> stated.plus(-1)))));
  }

  /** Whether bounds have the same values at the directive as at their loop. */
  private boolean isFixed(Bounds bounds, List<Variable> changing) {
    return Stream.of(bounds.low(), bounds.high())
        .noneMatch(
            value ->
                value.mentions(
                    atom ->
                        atom instanceof Atom.Entry entry
                            && (changing.contains(entry.variable())
                                || construct.extent().contains(entry.variable().offset()))));
  }

  private static boolean isPositive(Poly difference) {
    return difference.isConstant() && difference.constant().signum() > 0;
  }

  /** Macros stay symbols, since a section is shortened only if that is right in every build. */
  private Optional<Poly> valueOf(Term term) {
    Optional<Poly> macro =
        facts.unit().symbols().entrySet().stream()
            .filter(
                each ->
                    each.getValue().spelling().equals(term.symbol())
                        && each.getValue().scope().overlaps(construct.extent()))
            .map(each -> Poly.of(new Atom.Macro(each.getKey(), each.getValue())))
            .findFirst();
    if (macro.isPresent() || term.form() == Term.Form.MACRO) {
      return macro.or(() -> valueOf(term.operand(0)));
    }
    if (term.value().isPresent()) {
      return term.value().map(Poly::of);
    }
    if (term.variable().isPresent()
        && term.variable().get().type() instanceof CType.Integral type) {
      return Optional.of(Poly.of(new Atom.Entry(term.variable().get(), type)));
    }
    if (term.form() != Term.Form.BINARY || !List.of("+", "-", "*").contains(term.symbol())) {
      return Optional.empty();
    }
    return valueOf(term.operand(0))
        .flatMap(
            left ->
                valueOf(term.operand(1))
                    .map(
                        right ->
                            term.symbol().equals("*")
                                ? left.times(right)
                                : term.symbol().equals("+")
                                    ? left.plus(right)
                                    : left.minus(right)));
  }

  private void remark(String text) {
    draft.remark(construct.directive().start(), text);
  }
}
