package heddle.verdict;

import com.google.common.math.BigIntegerMath;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.solver.Prover;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.Statement;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Builds the tests that run before a region, to be joined by {@code &&}.
 *
 * <p>A guard runs even when the loop doesn't. So before any value is spelled, its {@link
 * Preconditions} are added.
 */
public final class Guard {
  /** The variable that carries the outcome so far past the statements of a guard. */
  public static final Expression FLAG = Expression.of("heddle_safe");

  /** Counts of elements below 2^48 can be scaled to bytes without wrapping an address. */
  private static final int ADDRESS_BITS = 48;

  private final Study study;
  private final List<Expression> tests = new ArrayList<>();
  private final Set<Expression> conditions = new LinkedHashSet<>();
  private final Map<String, Statement> declarations = new LinkedHashMap<>();
  private final List<Statement> statements = new ArrayList<>();
  private final Preconditions preconditions;
  private Condition established = Condition.always();

  public Guard(Study study) {
    this.study = study;
    this.preconditions = new Preconditions(study, this);
  }

  Preconditions preconditions() {
    return preconditions;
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

  Prover prover() {
    return study.premises().prover().assuming(established);
  }

  Speller speller(Speller.Style style) {
    return new Speller(study.subject().unit().syntax(), prover()::proves, style);
  }

  /** Adds a test that is safe to evaluate after those so far. */
  public void add(Expression test) {
    if (conditions.add(test)) {
      tests.add(test);
    }
  }

  /**
   * Adds a test of what the last statements found. An equal test before those doesn't settle it.
   */
  void addAnew(Expression test) {
    conditions.add(test);
    tests.add(test);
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
      preconditions.prepare(part);
      if (!prover().proves(part) && !preconditions.settle(part)) {
        add(speller(Speller.Style.CODE).spell(part));
      }
      established = established.and(part);
    }
    if (prover().refutesCheaply(established)) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
  }

  /** A subscript for an address to be computed from. One that no access reaches may be huge. */
  Expression subscript(Poly value, boolean reached) throws Refusal {
    return spell(value, reached ? Overflows.WORD_BITS + 1 : ADDRESS_BITS);
  }

  /** A scalar in memory, safe to read and write after the tests so far. */
  public Expression place(Address address, long bytes) throws Refusal {
    preconditions.prepare(address);
    return speller(Speller.Style.CODE).place(address, bytes);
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

  /** Adds the tests that make a value safe to compute in any iteration of the region's loops. */
  public void prepareFixedParts(Poly value) throws Refusal {
    preconditions.prepareFixedParts(value);
  }

  /** The products that its tests keep far from overflow, which {@link #established} leaves out. */
  public List<Poly> smallProducts() {
    return preconditions.overflows().limited();
  }

  /** Adds the tests that keep each term of a value far from overflow. */
  public void keepSmall(Poly value) throws Refusal {
    preconditions.prepare(value, Overflows.WORD_BITS);
    value.withoutConstant().terms().keySet().forEach(preconditions.overflows()::limit);
  }

  /** Adds {@code amount >= least}, computed in floating point. */
  public void estimate(Poly amount, BigInteger least) throws Refusal {
    for (Atom atom : amount.atoms()) {
      preconditions.prepare(atom);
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
    preconditions.prepare(base);
    if (base.shape().element().bytes() <= 0) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    return speller(Speller.Style.CODE).pointerTo(base);
  }

  /** A value, safe to evaluate after the tests so far, to which this may add. */
  public Expression spell(Poly value) throws Refusal {
    return spell(value, Overflows.WORD_BITS + 1);
  }

  /** The same for a condition, which this does not require. */
  public Expression spell(Condition condition) throws Refusal {
    preconditions.prepare(condition);
    return speller(Speller.Style.CODE).spell(condition);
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
    preconditions.prepare(
        simple, simple.asAtom().isPresent() ? bits : Math.min(bits, Overflows.WORD_BITS));
    return speller(Speller.Style.CODE).spell(simple);
  }
}
