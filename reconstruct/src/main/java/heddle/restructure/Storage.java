package heddle.restructure;

import static java.util.Objects.requireNonNull;

import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Expansion;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Bounds;
import heddle.plan.Allocations;
import heddle.plan.Transfer;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.Statement;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The memory of a new nest: its expanded temporaries, and the panels of its products. */
final class Storage {
  /** The most elements of one expansion, which an {@code int} can then index. */
  private static final BigInteger MAX_ELEMENTS = BigInteger.ONE.shiftLeft(27);

  private static final int LINE_BYTES = 64;
  private static final Expression ZERO = Expression.of(0);

  private final AffineNest nest;
  private final Vocabulary words;
  private final Map<Expansion, String> names = new LinkedHashMap<>();

  /** The length of the panel of each type. */
  private final Map<String, Integer> panels = new LinkedHashMap<>();

  private final List<Transfer> pools = new ArrayList<>();

  Storage(AffineNest nest, Vocabulary words) {
    this.nest = nest;
    this.words = words;
    for (Expansion each : nest.expansions()) {
      names.put(each, words.fresh("each_" + each.variable().name()));
    }
  }

  private Expression nameOf(Expansion expansion, String suffix) {
    return Expression.of(requireNonNull(names.get(expansion)) + suffix);
  }

  /** The panel for products of one type, at the start of a cache line. */
  Expression panelOf(Contraction product) {
    panels.put(product.type(), product.blocks().depth() * product.blocks().width());
    return Expression.of(panelName(product.type()));
  }

  private static String panelName(String type) {
    return "heddle_" + type + "_panel";
  }

  /** Where an expanded number is at some instance. */
  Expression cellOf(Expansion expansion, Instance at) {
    return new Expression.Index(nameOf(expansion, ""), indexOf(expansion, at));
  }

  private Expression indexOf(Expansion expansion, Instance at) {
    Expression index = null;
    for (Axis axis : expansion.axes()) {
      Expression own = words.spell(at.valueOf(Poly.of(axis.atom())).minus(axis.low()));
      index =
          index == null
              ? own
              : new Binary(new Binary(index, "*", words.spell(axis.length())), "+", own);
    }
    return requireNonNull(index);
  }

  /** Declares a variable's name anew, for one instance. */
  Statement standInFor(Expansion expansion, Instance at) {
    String name = expansion.variable().name();
    if (expansion.scratch().isEmpty()) {
      return new Statement.Declaration(typeOf(expansion), name, cellOf(expansion, at));
    }
    Condition isLast =
        Condition.all(
            expansion.axes().stream()
                .map(axis -> Condition.equal(at.valueOf(Poly.of(axis.atom())), lastOf(axis)))
                .toList());
    Expression pool = nameOf(expansion, "");
    Expression own =
        new Binary(
            pool, "+", new Binary(indexOf(expansion, at), "*", nameOf(expansion, "_length")));
    return Statement.like(
        pool,
        name,
        new Expression.Conditional(words.spell(isLast), nameOf(expansion, "_last"), own));
  }

  private static Poly lastOf(Axis axis) {
    return axis.order().equals(Poly.of(axis.atom()))
        ? axis.low().plus(axis.length()).plus(-1)
        : axis.low();
  }

  private String typeOf(Expansion expansion) {
    return requireNonNull(nest.types().get(expansion.variable()));
  }

  /** Has the guard get all this memory, and gives the declarations that the nest starts with. */
  List<Statement> allocate(Enforcement tests, Allocations allocations) throws Refusal {
    Guard guard = tests.guard();
    List<Statement> first = new ArrayList<>();
    for (Expansion each : names.keySet()) {
      List<Poly> lengths = new ArrayList<>();
      for (Axis axis : each.axes()) {
        lengths.add(nest.coordinates().meaningOf(axis.length()));
        guard.require(Condition.less(Poly.ZERO, nest.coordinates().meaningOf(axis.length())));
      }
      Expression pool = nameOf(each, "");
      if (each.scratch().isPresent()) {
        Base base = each.scratch().get();
        Poly length = lengthOf(each, tests);
        lengths.add(length);
        Expression start =
            new Expression.Prefix("&", new Expression.Index(guard.pointerTo(base), ZERO));
        guard.declare(Statement.like(start, pool.print(), ZERO));
        first.add(Statement.like(pool, nameOf(each, "_last").print(), start));
        first.add(
            new Statement.Declaration(
                "const long long", nameOf(each, "_length").print(), guard.spell(length)));
      } else {
        guard.declare(new Statement.Declaration(typeOf(each) + " *", pool.print(), ZERO));
      }
      guard.limitProduct(lengths, MAX_ELEMENTS);
      List<Expression> factors = new ArrayList<>();
      for (Poly length : lengths) {
        factors.add(guard.spell(length));
      }
      pools.add(
          new Transfer(
              pool.print(),
              Optional.of(new Transfer.Section(ZERO, Expression.join("*", factors))),
              Transfer.Direction.NEITHER));
      allocations.add(
          pool,
          "__builtin_calloc",
          Expression.join("*", factors),
          new Expression.Prefix("sizeof *", pool));
    }
    panels.forEach((type, length) -> first.add(allocatePanel(type, length, guard, allocations)));
    return first;
  }

  /** What a device needs of the memory that was allocated, which the host then never touches. */
  List<Transfer> pools() {
    return List.copyOf(pools);
  }

  private static Poly lengthOf(Expansion expansion, Enforcement tests) throws Refusal {
    Bounds bounds =
        tests
            .footprints()
            .of(expansion.scratch().orElseThrow())
            .bounds()
            .orElseThrow(
                () -> new Refusal(Cause.SHARED_SCRATCH.at(-1, expansion.variable().name())));
    tests.guard().require(bounds.when().and(Condition.nonNegative(bounds.low())));
    return bounds.high().plus(1);
  }

  private static Statement allocatePanel(
      String type, int length, Guard guard, Allocations allocations) {
    Expression block = Expression.of("heddle_" + type + "_block");
    Expression size = new Expression.Prefix("sizeof *", block);
    guard.declare(new Statement.Declaration(type + " *", block.print(), ZERO));
    allocations.add(block, "__builtin_calloc", Expression.of(length + LINE_BYTES), size);
    Expression gap =
        new Binary(
            new Binary(ZERO, "-", new Expression.Prefix("(__UINTPTR_TYPE__)", block)),
            "%",
            Expression.of(LINE_BYTES));
    return new Statement.Declaration(
        type + " *const", panelName(type), new Binary(block, "+", new Binary(gap, "/", size)));
  }
}
