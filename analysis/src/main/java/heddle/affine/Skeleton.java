package heddle.affine;

import com.google.common.collect.ImmutableList;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Induction;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.scalars.Liveness;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Outline;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The axes of a study, and the statements between them. A loop that can't be an axis is one
 * statement with all that is in it.
 */
final class Skeleton {
  /**
   * A statement, and the axes around it.
   *
   * @param row differs between any two that an axis starts or ends between
   */
  record Piece(List<Axis> axes, Outline.Part part, int row) {}

  final List<Axis> axes = new ArrayList<>();
  final List<Piece> pieces = new ArrayList<>();
  final Map<Variable, String> types = new HashMap<>();

  private final Study study;
  private final Coordinates coordinates;
  private final Prover prover;
  private int row;

  Skeleton(Study study, Coordinates coordinates, Prover prover) throws Refusal {
    this.study = study;
    this.coordinates = coordinates;
    this.prover = prover;
    for (Site site : study.sites()) {
      if (!open(site.source(), List.of())) {
        throw new Refusal(
            new Reason(
                Cause.NOT_CANONICAL,
                "its bounds or its step are not affine, or its counter is read afterwards",
                List.of()));
      }
    }
  }

  private boolean open(SourceLoop loop, List<Axis> around) {
    Optional<Axis> axis =
        study
            .subject()
            .siteOf(loop)
            .filter(site -> site.anchored() && loop.outline().isPresent())
            .flatMap(site -> axisOf(site, around));
    if (axis.isEmpty()) {
      return false;
    }
    axes.add(axis.get());
    List<Axis> inside = ImmutableList.<Axis>builder().addAll(around).add(axis.get()).build();
    Outline outline = loop.outline().orElseThrow();
    types.putAll(outline.types());
    row++;
    for (Outline.Part part : outline.parts()) {
      List<SourceLoop> same =
          loop.children().stream().filter(child -> child.range().equals(part.range())).toList();
      if (same.size() != 1 || !open(same.get(0), inside)) {
        pieces.add(new Piece(inside, part, row));
      }
    }
    row++;
    return true;
  }

  private Optional<Axis> axisOf(Site site, List<Axis> around) {
    Loop loop = study.nest().loopAt(site).orElse(null);
    Induction induction = loop == null ? null : counterOf(site, loop).orElse(null);
    if (loop == null || induction == null || loop.count().isEmpty()) {
      return Optional.empty();
    }
    Poly step = induction.step();
    boolean unit = step.times(step).equals(Poly.ONE);
    Poly number = Poly.of(loop.counter());
    Condition stay = loop.count().get().stay();
    Optional<Poly> first = coordinates.restate(induction.first());
    Optional<Bounds> range =
        Ranges.of(
            unit ? induction.first().plus(step.times(number)) : number,
            loop.entry().and(stay),
            study.nest().id(),
            prover);
    Optional<Poly> low = range.flatMap(all -> coordinates.restate(all.low()));
    Optional<Poly> high = range.flatMap(all -> coordinates.restate(all.high()));
    if (first.isEmpty() || low.isEmpty() || high.isEmpty() || coordinates.restate(stay).isEmpty()) {
      return Optional.empty();
    }
    Atom atom = Coordinates.of(loop.id());
    Poly own = Poly.of(atom);
    Poly done = unit ? own.minus(first.get()).times(step) : own;
    coordinates.define(loop.counter(), done);
    Axis axis =
        new Axis(
            loop.id(),
            site,
            atom,
            first.get().plus(step.times(done)),
            unit ? own.times(step) : own,
            Condition.nonNegative(done).and(coordinates.restate(stay).orElseThrow()),
            low.get(),
            high.get().minus(low.get()).plus(1));
    return Optional.of(axis).filter(any -> canSpell(axis, around));
  }

  /** The header's counter, if only the header sets it and nothing reads what it ends as. */
  private Optional<Induction> counterOf(Site site, Loop loop) {
    Body body = study.subject().body();
    Optional<Variable> counter = site.source().header().map(SourceLoop.Header::counter);
    return loop.inductions().stream()
        .filter(each -> body.slot(each.register()).variable().equals(counter))
        .filter(each -> each.step().isConstant() && coordinates.restate(each.step()).isPresent())
        .filter(
            each ->
                body.instructions(site.blocks())
                        .filter(use -> use.opcode() == Opcode.STORE)
                        .filter(store -> body.registerOf(store) == each.register())
                        .count()
                    == 1)
        .filter(each -> !new Liveness(body, each.register()).isReadAfter(site.blocks()))
        .findFirst();
  }

  private boolean canSpell(Axis axis, List<Axis> around) {
    List<Atom> known = Stream.concat(around.stream(), Stream.of(axis)).map(Axis::atom).toList();
    return Stream.concat(axis.bounds().values(), Stream.of(axis.value(), axis.low(), axis.length()))
        .flatMap(value -> value.atoms().stream())
        .distinct()
        .allMatch(
            atom ->
                coordinates.isParameter(atom)
                    ? Guard.canSpell(study, coordinates.meaningOf(Poly.of(atom)))
                    : !Coordinates.varies(atom) || known.contains(atom));
  }
}
