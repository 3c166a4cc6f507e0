package heddle.z3;

import com.google.common.collect.ImmutableMap;
import com.microsoft.z3.ArithExpr;
import com.microsoft.z3.BoolExpr;
import com.microsoft.z3.Context;
import com.microsoft.z3.IntExpr;
import com.microsoft.z3.IntNum;
import com.microsoft.z3.IntSort;
import com.microsoft.z3.Model;
import com.microsoft.z3.Params;
import com.microsoft.z3.Version;
import heddle.solver.Solver;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Z3, with a budget of steps. Each question gets a context of its own, so that its answer depends
 * on nothing asked before, and any thread may ask.
 */
public final class Z3Solver implements Solver {
  /** Starts to unpack and load Z3, which takes as long as Clang needs for a small file. */
  public static void preload() {
    Thread loader = new Thread(Version::getMajor, "z3-loader");
    loader.setDaemon(true);
    loader.start();
  }

  @Override
  public Answer solve(Condition formula, int steps) {
    try (Context context = new Context()) {
      Translation translation = new Translation(context);
      com.microsoft.z3.Solver solver = context.mkSimpleSolver();
      Params params = context.mkParams();
      params.add("rlimit", steps);
      // The procedure for real algebraic numbers can run for minutes between two counted steps.
      params.add("arith.nl.nra", false);
      solver.setParameters(params);
      solver.add(new BoolExpr[] {translation.of(formula)});
      return switch (solver.check()) {
        case SATISFIABLE -> translation.example(solver.getModel());
        case UNSATISFIABLE -> new Impossible();
        case UNKNOWN -> new Undecided();
      };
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

    Example example(Model model) {
      ImmutableMap.Builder<Atom, BigInteger> values = ImmutableMap.builder();
      variables.forEach(
          (atom, variable) ->
              values.put(atom, ((IntNum) model.eval(variable, true)).getBigInteger()));
      return new Example(values.buildOrThrow());
    }
  }
}
