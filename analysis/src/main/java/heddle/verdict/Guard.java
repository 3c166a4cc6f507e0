package heddle.verdict;

import com.google.common.collect.Iterables;
import com.google.common.math.BigIntegerMath;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.solver.Prover;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Builds the tests that run before a region, to be joined by {@code &&}.
 *
 * <p>A guard runs even when the loop doesn't. So before any value is spelled, the tests that make
 * it safe are added: that the loop would load what it loads, that divisors are positive, and that
 * nothing is large enough to overflow.
 */
public final class Guard {
  /** The variable that carries the outcome so far past the statements of a guard. */
  public static final Expression FLAG = Expression.of("heddle_safe");

  private static final int WORD_BITS = 63;

  /** Counts of elements below 2^48 can be scaled to bytes without wrapping an address. */
  private static final int ADDRESS_BITS = 48;

  private static final Expression LARGE = Expression.of("1e14");
  private static final BigInteger LARGE_VALUE = BigInteger.TEN.pow(14);

  private final Study study;
  private final List<Expression> tests = new ArrayList<>();
  private final Set<Expression> conditions = new LinkedHashSet<>();
  private final Map<String, Statement> declarations = new LinkedHashMap<>();
  private final List<Statement> statements = new ArrayList<>();
  private final Set<Atom> safe = new HashSet<>();
  private final Set<Atom> pending = new HashSet<>();
  private final Set<Monomial> small = new HashSet<>();
  private Condition established = Condition.always();

  public Guard(Study study) {
    this.study = study;
  }

  /** What runs before the last tests: declarations, scans, and the tests that precede those. */
  public List<Statement> setup() {
    return Stream.concat(declarations.values().stream(), statements.stream()).toList();
  }

  /** The last tests. */
  public List<Expression> tests() {
    return List.copyOf(tests);
  }

  /** Everything that is tested, for people to read. */
  public List<Expression> conditions() {
    return List.copyOf(conditions);
  }

  /** What holds once all the tests so far have passed. */
  public Condition established() {
    return established;
  }

  private Prover prover() {
    return study.premises().prover().assuming(established);
  }

  private Speller speller(Speller.Style style) {
    return new Speller(study.subject().unit().syntax(), prover()::proves, style);
  }

  /** Adds a test that is safe to evaluate after those so far. */
  public void add(Expression test) {
    if (conditions.add(test)) {
      tests.add(test);
    }
  }

  void describe(Expression whatStatementsTest) {
    conditions.add(whatStatementsTest);
  }

  /** Adds statements that run if the tests so far pass. They may clear {@link #FLAG}. */
  public void run(List<Statement> more) {
    declare(new Statement.Declaration("int", FLAG.print(), Expression.of(1)));
    if (!tests.isEmpty() && !tests.equals(List.of(FLAG))) {
      statements.add(new Statement.Assignment(FLAG, List.copyOf(tests)));
    }
    statements.add(Statement.when(FLAG, more));
    tests.clear();
    tests.add(FLAG);
  }

  public void declare(Statement.Declaration declaration) {
    declarations.putIfAbsent(declaration.name(), declaration);
  }

  /** A new variable that starts at 0, with a name like the one given. */
  public Poly declare(String name) {
    String unique = name;
    while (declarations.containsKey(unique)) {
      unique += "_";
    }
    return declareCounter(unique);
  }

  Poly declareCounter(String name) {
    declare(new Statement.Declaration("long long", name, Expression.of(0)));
    return Poly.of(new Atom.Local(name));
  }

  /** Adds a condition, without the parts that go without saying. */
  public void require(Condition condition) throws Refusal {
    for (Condition part : prover().essence(condition).conjuncts()) {
      prepare(part);
      if (!prover().proves(part) && !followsFromSize(part)) {
        add(speller(Speller.Style.CODE).spell(part));
      }
      established = established.and(part);
    }
    if (prover().refutesCheaply(established)) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
  }

  /** Whether a test against the limit of a 64-bit type follows from the tests against overflow. */
  private boolean followsFromSize(Condition part) {
    return part.slack()
        .filter(slack -> slack.constant().signum() > 0 && slack.constant().bitLength() >= WORD_BITS)
        .filter(slack -> slack.withoutConstant().terms().keySet().stream().allMatch(this::isSmall))
        .filter(slack -> weightOf(slack).multiply(LARGE_VALUE).compareTo(slack.constant()) < 0)
        .isPresent();
  }

  /** A subscript for an address to be computed from. One that no access reaches may be huge. */
  Expression subscript(Poly value, boolean reached) throws Refusal {
    return spell(value, reached ? WORD_BITS + 1 : ADDRESS_BITS);
  }

  /** A scalar in memory, safe to read and write after the tests so far. */
  public Expression place(Address address, long bytes) throws Refusal {
    prepare(address);
    return speller(Speller.Style.CODE).place(address, bytes);
  }

  /** Prepares all of a value that doesn't change in the region, for a scan to compute the rest. */
  void prepareFixedParts(Poly value) throws Refusal {
    for (Atom atom : value.factors()) {
      if (!Poly.of(atom).variesIn(study.nest().id())) {
        prepare(atom);
        continue;
      }
      for (Poly operand : atom.operands()) {
        prepareFixedParts(operand);
      }
      if (atom instanceof Atom.Load load) {
        if (!study.membersAt(load.address()).stream()
            .allMatch(member -> !member.captured() && study.subject().function().mayName(member))) {
          throw new Refusal(Cause.NO_GUARD.at(-1));
        }
        prepareFixedParts(load.address().base());
      }
      require(domainOf(atom));
    }
  }

  void prepareFixedParts(Base base) throws Refusal {
    if (base instanceof Base.Loaded loaded && !base.isFixedIn(study.nest().id())) {
      prepareFixedParts(Poly.of(new Atom.Load(loaded.address(), new CType.Integral(8, 64, false))));
    } else {
      pointerTo(base);
    }
  }

  /** Adds the test that a product of values stays below a limit, computed in floating point. */
  public void limitProduct(List<Poly> factors, BigInteger limit) throws Refusal {
    Poly product = factors.stream().reduce(Poly.ONE, Poly::times);
    if (product.range().high().compareTo(limit) < 0) {
      return;
    }
    List<Expression> spelled = new ArrayList<>(List.of(Expression.of("1.0")));
    for (Poly factor : factors) {
      spelled.add(spell(factor));
    }
    add(new Binary(Expression.join("*", spelled), "<", Expression.of(limit)));
  }

  /** Adds {@code amount >= least}, computed in floating point. */
  public void estimate(Poly amount, BigInteger least) throws Refusal {
    for (Atom atom : amount.atoms()) {
      prepare(atom);
    }
    Poly common = Poly.of(amount.content());
    Poly scaled = amount.dividedBy(common).quotient();
    BigInteger limit = BigIntegerMath.divide(least, common.constant(), RoundingMode.CEILING);
    BigInteger round = new BigDecimal(limit).round(new MathContext(2)).toBigInteger();
    Expression value =
        speller(scaled.asAtom().isPresent() ? Speller.Style.CODE : Speller.Style.ESTIMATE)
            .spell(scaled);
    Expression test = new Binary(value, ">=", Expression.of(round));
    // `n >= 20000` takes the place of `n > 0`.
    int weaker = round.signum() > 0 ? tests.indexOf(new Binary(value, ">", Expression.of(0))) : -1;
    if (weaker >= 0) {
      tests.set(weaker, test);
    } else {
      add(test);
    }
  }

  /** The pointer to a base's first element, safe to evaluate after the tests so far. */
  public Expression pointerTo(Base base) throws Refusal {
    prepare(base);
    if (base.shape().element().bytes() <= 0) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    return speller(Speller.Style.CODE).pointerTo(base);
  }

  /** A value, safe to evaluate after the tests so far, to which this may add. */
  public Expression spell(Poly value) throws Refusal {
    return spell(value, WORD_BITS + 1);
  }

  /** Whether some tests would make a value safe to evaluate. */
  public static boolean canSpell(Study study, Poly value) {
    try {
      new Guard(study).spell(value);
      return true;
    } catch (Refusal refusal) {
      return false;
    }
  }

  private Expression spell(Poly value, int bits) throws Refusal {
    Poly simple = prover().simplify(value);
    prepare(simple, simple.asAtom().isPresent() ? bits : Math.min(bits, WORD_BITS));
    return speller(Speller.Style.CODE).spell(simple);
  }

  private void prepare(Condition condition) throws Refusal {
    if (condition instanceof Condition.Comparison comparison) {
      Speller.Sides sides = Speller.Sides.of(comparison);
      boolean direct = sides.areComparable() && !followsOnceSmall(comparison);
      for (Poly side : List.of(sides.left(), sides.right())) {
        prepare(side, direct || side.isConstant() ? WORD_BITS + 1 : WORD_BITS);
      }
      return;
    }
    for (Condition part :
        condition instanceof Condition.Any any ? any.parts() : condition.conjuncts()) {
      prepare(part);
    }
  }

  private static boolean followsOnceSmall(Condition.Comparison comparison) {
    return comparison.value().constant().bitLength() >= WORD_BITS;
  }

  private void prepare(Poly value, int bits) throws Refusal {
    for (Atom atom : value.factors()) {
      prepare(atom);
    }
    BigInteger reach =
        value.terms().entrySet().stream()
            .map(term -> term.getKey().range().magnitude().multiply(term.getValue().abs()))
            .reduce(BigInteger.ZERO, BigInteger::add);
    if (reach.bitLength() <= bits) {
      return;
    }
    if (weightOf(value).multiply(LARGE_VALUE).add(value.constant().abs()).bitLength()
            > WORD_BITS + 1
        || weightOf(value).multiply(LARGE_VALUE).bitLength() >= WORD_BITS) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    for (Monomial term : value.terms().keySet()) {
      limit(term);
    }
  }

  private static BigInteger weightOf(Poly value) {
    return value.withoutConstant().terms().values().stream()
        .map(BigInteger::abs)
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  private boolean isSmall(Monomial term) {
    return term.range().magnitude().compareTo(LARGE_VALUE) <= 0
        || small.stream().anyMatch(tested -> tested.dividedBy(term).isPresent());
  }

  /** Adds a test that a product, and every part of it, is far from overflow. */
  private void limit(Monomial term) {
    if (isSmall(term)) {
      return;
    }
    Speller estimates = speller(Speller.Style.ESTIMATE);
    List<Expression> factors = new ArrayList<>(List.of(Expression.of("1.0")));
    for (Atom atom : term.factors()) {
      Poly value = Poly.of(atom);
      Expression factor = estimates.spell(value);
      if (!prover().proves(Condition.nonNegative(value))) {
        Expression real = new Binary(Expression.of("1.0"), "*", factor);
        factor =
            new Expression.Conditional(
                new Binary(factor, "<", Expression.of(0)), new Expression.Prefix("-", real), real);
      }
      boolean mayVanish = term.degree() > 1 && !prover().proves(Condition.less(Poly.ZERO, value));
      factors.add(mayVanish ? new Binary(factor, "+", Expression.of("1.0")) : factor);
    }
    add(
        new Binary(
            Expression.join("*", factors.subList(term.degree() > 1 ? 0 : 1, factors.size())),
            "<",
            LARGE));
    small.add(term);
  }

  private void prepare(Atom atom) throws Refusal {
    if (safe.contains(atom)) {
      return;
    }
    if (atom.loop() > 0 || atom instanceof Atom.Unknown || !pending.add(atom)) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    if (atom instanceof Atom.Entry entry) {
      checkVisible(entry.variable());
    } else if (atom instanceof Atom.Macro macro) {
      if (!macro.symbol().scope().contains(study.range().start())) {
        throw new Refusal(Cause.FOLDED_MACRO.at(-1));
      }
    } else if (atom instanceof Atom.Extent extent) {
      prepare(extent.base());
    } else if (atom instanceof Atom.Location location) {
      prepare(location.base());
    } else if (atom instanceof Atom.Distance distance) {
      prepare(distance.from());
      prepare(distance.to());
    } else if (atom instanceof Atom.Load load) {
      prepare(load.address());
    } else if (atom instanceof Atom.Choice choice) {
      prepare(choice.test());
      prepare(choice.then(), WORD_BITS);
      prepare(choice.otherwise(), WORD_BITS);
    } else {
      for (Poly operand : atom.operands()) {
        prepare(operand, WORD_BITS);
      }
      require(domainOf(atom));
    }
    pending.remove(atom);
    safe.add(atom);
  }

  /** Where C defines the operation, as the speller writes it. */
  private static Condition domainOf(Atom atom) {
    if (atom instanceof Atom.Wrap wrap) {
      return List.of(8, 16, 32, 64).contains(wrap.bits()) ? Condition.always() : Condition.never();
    }
    if (!(atom instanceof Atom.Operation operation)) {
      return Condition.always();
    }
    return switch (operation.operator()) {
      case MIN, MAX, FLOOR -> Condition.always();
      case DIVIDE, REMAINDER -> Condition.less(Poly.ZERO, operation.right());
      case SHIFT -> Condition.within(operation.right(), Interval.of(0, WORD_BITS - 1));
    };
  }

  private void prepare(Base base) throws Refusal {
    if (base instanceof Base.Pointee pointee) {
      checkVisible(pointee.variable());
    } else if (base instanceof Base.Storage storage) {
      checkVisible(storage.variable());
    } else if (base instanceof Base.Loaded loaded) {
      prepare(loaded.address());
    } else {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
  }

  /** Makes an address safe to load from, by testing that the region would load from it. */
  private void prepare(Address address) throws Refusal {
    // The nest says where the region loads only if nothing before that load has wrapped around.
    int turn = turnOf(address);
    require(
        study
            .requirements()
            .select(
                part ->
                    part.atoms()
                        .noneMatch(
                            atom ->
                                atom instanceof Atom.Load load && turnOf(load.address()) >= turn)));
    List<CType.Member> members = study.membersAt(address);
    if (!members.stream().allMatch(study.subject().function()::mayName)) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    if (!members.isEmpty() && members.get(0).captured()) {
      checkCaptured(address.base(), members.get(0));
      if (address.bytes().isConstant()) {
        return;
      }
    } else {
      prepare(address.base());
    }
    for (Poly part : address.rows()) {
      prepare(part, WORD_BITS);
    }
    Poly element = Poly.of(address.base().shape().elementBytes());
    Poly.Division subscript = address.bytes().dividedBy(element);
    prepare(subscript.quotient(), WORD_BITS);
    prepare(subscript.remainder(), WORD_BITS);
    boolean isObject =
        address.base() instanceof Base.Storage
            || (address.base() instanceof Base.Pointee pointee
                && pointee.variable().type() instanceof CType.Reference);
    if (isObject
        && subscript.quotient().isZero()
        && !address.base().shape().array()
        && address.bytes().isConstant()) {
      return;
    }
    List<Condition> occasions =
        study.nest().accesses().stream()
            .filter(access -> access.address().equals(address))
            .filter(this::precedesEveryExit)
            .flatMap(
                access ->
                    Ranges.of(Poly.ZERO, access.domain(), study.nest().id(), prover()).stream())
            .filter(Bounds::exact)
            .map(Bounds::when)
            .toList();
    if (occasions.isEmpty()) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    if (occasions.stream().noneMatch(prover()::proves)) {
      require(occasions.get(0));
    }
  }

  private int turnOf(Address address) {
    return Iterables.indexOf(study.nest().accesses(), access -> access.address().equals(address));
  }

  /** The nest takes its exits not to happen, but they may be what keeps the loop from a load. */
  private boolean precedesEveryExit(Access access) {
    return study.assumptions().untakenExits().stream()
            .allMatch(exit -> access.offset() < exit.statement().start())
        || access.offset() < study.assumptions().untakenExits().get(0).condition().end();
  }

  /** A capture goes by its bare name, but only in its own lambda, and if nothing there hides it. */
  private void checkCaptured(Base closure, CType.Member capture) throws Refusal {
    boolean own =
        closure instanceof Base.Pointee pointee
            && pointee.variable().opaque()
            && pointee.variable().name().equals("this");
    if (!own
        || study.subject().function().locals().stream()
            .anyMatch(local -> !local.opaque() && local.name().equals(capture.name()))) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
  }

  private void checkVisible(Variable variable) throws Refusal {
    if (!study.isVisible(variable)) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
  }
}
