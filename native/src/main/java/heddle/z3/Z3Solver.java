package heddle.z3;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.microsoft.z3.ArithExpr;
import com.microsoft.z3.BoolExpr;
import com.microsoft.z3.Context;
import com.microsoft.z3.IntExpr;
import com.microsoft.z3.IntNum;
import com.microsoft.z3.IntSort;
import com.microsoft.z3.Model;
import com.microsoft.z3.Params;
import com.microsoft.z3.Status;
import com.microsoft.z3.Version;
import heddle.llvm.Toolchain;
import heddle.solver.Solver;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Z3, with a budget of steps. Each question gets a context of its own, so that its answer depends
 * on nothing asked before, and any thread may ask. So a question that differs from a recent one
 * only in the names of its atoms gets that one's answer.
 */
public final class Z3Solver implements Solver {
  private static final long REMEMBERED_CHARACTERS = 8_000_000;

  private static final Cache<String, Reply> RECENT =
      CacheBuilder.newBuilder()
          .maximumWeight(REMEMBERED_CHARACTERS)
          .<String, Reply>weigher((question, reply) -> question.length())
          .build();

  /** What Z3 said, with a value for each variable if the formula is satisfiable. */
  private record Reply(Status status, List<BigInteger> values) {}

  /** Starts to load Z3 while Clang reads the first file. */
  public static void preload() {
    Thread loader = new Thread(Z3Solver::load, "z3-loader");
    loader.setDaemon(true);
    loader.start();
  }

  private static void load() {
    try {
      Toolchain.loadZ3();
      var unused = Version.getMajor();
    } catch (UncheckedIOException cannotUnpack) {
      // Clang comes from the same directory, so the first file will say why.
    }
  }

  @Override
  public Answer solve(Condition formula, int steps) {
    Map<Atom, Integer> numbers = new LinkedHashMap<>();
    StringBuilder question = new StringBuilder().append(steps);
    spell(formula, numbers, question);
    Reply reply = RECENT.getIfPresent(question.toString());
    if (reply == null) {
      reply = ask(formula, steps);
      RECENT.put(question.toString(), reply);
    }
    return switch (reply.status) {
      case SATISFIABLE -> example(numbers, reply.values);
      case UNSATISFIABLE -> new Impossible();
      case UNKNOWN -> new Undecided();
    };
  }

  private static Example example(Map<Atom, Integer> numbers, List<BigInteger> values) {
    return new Example(ImmutableMap.copyOf(Maps.transformValues(numbers, values::get)));
  }

  /** All that {@link Translation} reads of a formula, with the atoms numbered in the same order. */
  private static void spell(Condition condition, Map<Atom, Integer> numbers, StringBuilder text) {
    if (condition instanceof Condition.Comparison comparison) {
      text.append('(').append(comparison.relation());
      for (Map.Entry<Monomial, BigInteger> term : comparison.value().terms().entrySet()) {
        text.append(' ').append(term.getValue());
        for (Atom atom : term.getKey().factors()) {
          text.append('x').append(numbers.computeIfAbsent(atom, unused -> numbers.size()));
        }
      }
    } else if (condition instanceof Condition.Any any) {
      text.append("(|");
      any.parts().forEach(part -> spell(part, numbers, text));
    } else {
      text.append("(&");
      condition.conjuncts().forEach(part -> spell(part, numbers, text));
    }
    text.append(')');
  }

  private static Reply ask(Condition formula, int steps) {
    Toolchain.loadZ3();
    try (Context context = new Context()) {
      Translation translation = new Translation(context);
      com.microsoft.z3.Solver solver = context.mkSimpleSolver();
      Params params = context.mkParams();
      params.add("rlimit", steps);
      // The procedure for real algebraic numbers can run for minutes between two counted steps.
      params.add("arith.nl.nra", false);
      solver.setParameters(params);
      solver.add(new BoolExpr[] {translation.of(formula)});
      Status status = solver.check();
      return new Reply(
          status,
          status == Status.SATISFIABLE ? translation.valuesIn(solver.getModel()) : List.of());
    }
  }

  private static final class Translation {
    private final Context context;
    private final Map<Atom, IntExpr> variables = new LinkedHashMap<>();

    /** Z3 reuses the numbers of collected terms, and its search depends on those numbers. */
    private final List<Object> alive = new ArrayList<>();

    Translation(Context context) {
      this.context = context;
    }

    BoolExpr of(Condition condition) {
      if (condition instanceof Condition.All all) {
        return keep(context.mkAnd(all.parts().stream().map(this::of).toArray(BoolExpr[]::new)));
      }
      if (condition instanceof Condition.Any any) {
        return keep(context.mkOr(any.parts().stream().map(this::of).toArray(BoolExpr[]::new)));
      }
      Condition.Comparison comparison = (Condition.Comparison) condition;
      ArithExpr<IntSort> value = of(comparison.value());
      IntNum zero = number(BigInteger.ZERO);
      return keep(
          switch (comparison.relation()) {
            case AT_LEAST -> context.mkGe(value, zero);
            case EQUAL -> context.mkEq(value, zero);
            case UNEQUAL -> context.mkNot(keep(context.mkEq(value, zero)));
          });
    }

    private ArithExpr<IntSort> of(Poly poly) {
      ArithExpr<IntSort> sum = number(BigInteger.ZERO);
      for (Map.Entry<Monomial, BigInteger> term : poly.terms().entrySet()) {
        ArithExpr<IntSort> product = number(term.getValue());
        for (Atom atom : term.getKey().factors()) {
          String name = "x" + variables.size();
          IntExpr variable = variables.computeIfAbsent(atom, unused -> context.mkIntConst(name));
          product = keep(context.mkMul(product, variable));
        }
        sum = keep(context.mkAdd(sum, product));
      }
      return sum;
    }

    private IntNum number(BigInteger value) {
      return keep(context.mkInt(value.toString()));
    }

    private <T> T keep(T term) {
      alive.add(term);
      return term;
    }

    List<BigInteger> valuesIn(Model model) {
      return variables.values().stream()
          .map(variable -> ((IntNum) model.eval(variable, true)).getBigInteger())
          .toList();
    }
  }
}
