package heddle.affine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.syntax.Outline;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.OwnVariables;
import heddle.verdict.Study;
import heddle.verdict.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Puts an {@link AffineNest} together. */
final class Lifting {
  private static final int MAX_STEPS = 32;
  private static final int MAX_TOUCHES = 256;

  /** The guess for the length of a loop inside a step. */
  private static final int INNER_TRIPS = 8;

  private final Study study;
  private final Nest nest;
  private final Coordinates coordinates;
  private final Skeleton skeleton;
  private final Tables tables;
  private final Temporaries temporaries;
  private final Touches touches;
  private final Condition basis;

  Lifting(Study study) throws Refusal {
    this.study = study;
    this.nest = study.nest();
    checkMovable(study);
    this.basis = study.premises().loopsRun().and(study.requirements());
    this.coordinates = new Coordinates(nest.id());
    this.skeleton = new Skeleton(study, coordinates, study.premises().prover().assuming(basis));
    this.tables = new Tables(study);
    this.temporaries = new Temporaries(study, skeleton, tables);
    this.touches = new Touches(study, skeleton, coordinates, tables, basis);
  }

  private static void checkMovable(Study study) throws Refusal {
    Subject subject = study.subject();
    Range range = study.range();
    if (!study.nest().obstacles().isEmpty()) {
      throw new Refusal(study.nest().obstacles().get(0).reason());
    }
    if (study.nest().accesses().size() > MAX_TOUCHES) {
      throw new Refusal(Cause.TOO_COMPLEX.at(-1));
    }
    if (subject.unit().syntax().directives().stream()
        .anyMatch(line -> range.overlaps(line.range()))) {
      throw new Refusal(Cause.UNSUPPORTED.at(-1, "a preprocessor line among its statements"));
    }
    for (Site site : study.sites()) {
      subject.pragmas().checkFree(site.source().range(), study.nest().callees());
      new OwnVariables(study, site).checkStack();
    }
  }

  AffineNest lift() throws Refusal {
    List<Step> steps = new ArrayList<>();
    List<Scope> scopes = new ArrayList<>();
    for (List<Integer> run : temporaries.runs()) {
      List<Outline.Part> parts = run.stream().map(i -> skeleton.pieces.get(i).part()).toList();
      List<Axis> axes = skeleton.pieces.get(run.get(0)).axes();
      Range text = new Range(parts.get(0).range().start(), Iterables.getLast(parts).range().end());
      List<Variable> mentions =
          parts.stream().flatMap(part -> part.mentions().stream()).distinct().toList();
      List<Variable> privates =
          run.stream().flatMap(i -> temporaries.privates.get(i).stream()).toList();
      Scope scope = scopeOf(axes, text, privates).keeping(mentions);
      checkNames(
          axes,
          scope,
          mentions.stream()
              .filter(
                  each ->
                      !text.contains(each.offset())
                          || parts.stream().anyMatch(part -> part.declared().contains(each)))
              .toList());
      List<Touch> all = new ArrayList<>(touches.ofMemory(text, axes));
      for (Outline.Part definition : scope.definitions()) {
        all.addAll(touches.ofMemory(definition.range(), axes));
      }
      for (Variable variable : mentions) {
        if (!privates.contains(variable)
            && axes.stream().noneMatch(axis -> axis.counter().equals(variable))) {
          all.addAll(Touches.ofScalar(variable, temporaries.usesOf(variable, text), scope));
        }
      }
      scopes.add(scope);
      List<Variable> unread =
          Stream.concat(
                  parts.stream().flatMap(part -> part.declared().stream()),
                  scope.privates().stream())
              .filter(
                  own -> scope.expansions().stream().noneMatch(each -> each.variable().equals(own)))
              .filter(own -> temporaries.isUnread(own, text))
              .toList();
      steps.add(stepOf(steps.size(), axes, parts, text, all, unread));
    }
    if (steps.size() > MAX_STEPS || steps.isEmpty()) {
      throw new Refusal(Cause.TOO_COMPLEX.at(-1));
    }
    Condition needs = basis.and(touches.assumed());
    Prover prover = new Prover(study.subject().solver(), contextOf(needs));
    return new AffineNest(
        study,
        coordinates,
        List.copyOf(skeleton.axes),
        List.copyOf(steps),
        List.copyOf(scopes),
        expansions().toList(),
        ImmutableMap.copyOf(skeleton.types),
        Dependence.among(steps, prover),
        needs,
        tables.separations(),
        prover);
  }

  private Stream<Expansion> expansions() {
    return Stream.concat(temporaries.expansions.stream(), touches.scratches().stream());
  }

  private Scope scopeOf(List<Axis> axes, Range text, List<Variable> privates) throws Refusal {
    List<Variable> foreign = privates.stream().filter(own -> !text.contains(own.offset())).toList();
    for (Variable variable : foreign) {
      if (variable.opaque()
          || (study.range().contains(variable.offset()) && !skeleton.types.containsKey(variable))) {
        throw new Refusal(Cause.SHARED_SCRATCH.at(-1, variable.name()));
      }
    }
    // Where the scopes of two expansions of one variable nest, the inner one counts.
    Map<Variable, Expansion> innermost = new HashMap<>();
    List<Expansion> around =
        expansions()
            .filter(each -> each.scope().contains(text) && !privates.contains(each.variable()))
            .filter(each -> axes.stream().noneMatch(axis -> axis.counter().equals(each.variable())))
            .toList();
    around.forEach(
        each ->
            innermost.merge(
                each.variable(), each, (a, b) -> a.scope().contains(b.scope()) ? b : a));
    return new Scope(
        axes,
        around.stream().filter(innermost::containsValue).toList(),
        temporaries.definitions.stream().filter(part -> !text.contains(part.range())).toList(),
        foreign);
  }

  /** One block will declare what several did, so no name may mean two things in it. */
  private void checkNames(List<Axis> axes, Scope scope, List<Variable> mentions) throws Refusal {
    Map<String, Variable> meanings = new HashMap<>();
    List<Variable> counters = axes.stream().map(Axis::counter).toList();
    for (Variable variable : Iterables.concat(counters, mentions, scope.variables().toList())) {
      if (!variable.equals(meanings.computeIfAbsent(variable.name(), any -> variable))
          || (counters.contains(variable) && !skeleton.types.containsKey(variable))) {
        throw new Refusal(Cause.UNSUPPORTED.at(-1, "two variables `" + variable.name() + "`"));
      }
    }
    for (Outline.Part definition : scope.definitions()) {
      for (String name : definition.names()) {
        if (meanings.containsKey(name)
            && !definition.mentions().contains(requireNonNull(meanings.get(name)))) {
          throw new Refusal(Cause.UNSUPPORTED.at(-1, "two meanings of `" + name + "`"));
        }
      }
    }
  }

  private Step stepOf(
      int number,
      List<Axis> axes,
      List<Outline.Part> parts,
      Range text,
      List<Touch> all,
      List<Variable> unread) {
    Axis innermost = Iterables.getLast(axes);
    List<Instruction> code = codeIn(text);
    long siblings =
        skeleton.pieces.stream()
            .filter(piece -> piece.axes().equals(axes))
            .mapToLong(piece -> codeIn(piece.part().range()).size())
            .sum();
    long inner =
        nest.loops().stream()
            .filter(loop -> touches.loopsIn(text, axes).contains(loop.id()))
            .mapToLong(loop -> INNER_TRIPS * loop.cost())
            .sum();
    boolean straight =
        innermost.site().source().children().stream().noneMatch(own -> text.overlaps(own.range()))
            && code.stream().allMatch(Lifting::fitsLanes)
            && all.stream().allMatch(touch -> touch.bytes() <= Long.BYTES);
    return new Step(
        number,
        axes,
        parts,
        Condition.all(axes.stream().map(Axis::bounds).toList()),
        1,
        parts.size() == 1 && parts.get(0).accumulation().isPresent()
            ? withTotal(all)
            : distinct(all),
        unread,
        1 + inner + (double) nest.loop(innermost.id()).cost() * code.size() / Math.max(1, siblings),
        straight);
  }

  private List<Instruction> codeIn(Range text) {
    return study.subject().body().instructions().stream()
        .filter(instruction -> text.contains(instruction.offset()))
        .toList();
  }

  private static boolean fitsLanes(Instruction instruction) {
    return switch (instruction.opcode()) {
      case CALL, SWITCH, SDIV, UDIV, SREM, UREM -> false;
      default -> instruction.type().bits() <= Long.SIZE;
    };
  }

  /** Marks the total of an accumulation, unless the terms read that very cell too. */
  private static List<Touch> withTotal(List<Touch> all) {
    List<Touch> writes = all.stream().filter(Touch::write).toList();
    if (writes.size() != 1 || all.stream().filter(writes.get(0)::goesWith).count() != 2) {
      return distinct(all);
    }
    return all.stream().map(each -> each.goesWith(writes.get(0)) ? each.ofTotal() : each).toList();
  }

  /** Without the touches that an earlier one stands for. */
  private static List<Touch> distinct(List<Touch> all) {
    Map<List<Object>, Touch> kept = new LinkedHashMap<>();
    for (Touch touch : all) {
      kept.putIfAbsent(
          List.of(touch.array(), touch.subscripts(), touch.when(), touch.write()), touch);
    }
    return List.copyOf(kept.values());
  }

  /** What is known of the parameters that the axes have. */
  private Condition contextOf(Condition needs) {
    List<Atom> known = skeleton.axes.stream().flatMap(axis -> axis.bounds().atoms()).toList();
    return coordinates
        .weaken(study.facts().and(needs))
        .select(part -> part.atoms().allMatch(known::contains));
  }
}
