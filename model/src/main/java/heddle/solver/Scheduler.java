package heddle.solver;

import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.List;
import java.util.Optional;

/**
 * Orders the integer points of polyhedra, and writes the loops that visit them. All values are
 * affine in {@link Atom.Local}s, but for minima, maxima and rounded quotients.
 *
 * <p>Each call has a budget of steps, past which it gives nothing.
 */
public interface Scheduler {
  /**
   * The instances of one statement: the values of its counters that satisfy a condition, for some
   * values of the hidden ones. Any other atom is a parameter.
   */
  record Domain(List<Atom> counters, List<Atom> hidden, Condition condition) {}

  /**
   * The pairs of instances that must keep their order.
   *
   * @param from the number of the earlier one's domain, and {@code to} of the later one's
   * @param pairs its counters are those of {@code from}, and then stand-ins for those of {@code to}
   */
  record Precedence(int from, int to, Domain pairs) {}

  /**
   * One coordinate of time.
   *
   * @param undivided whether to write one loop over it, and not one for each mix of domains
   */
  record Coordinate(Poly value, boolean undivided) {}

  /** A step of generated code. */
  sealed interface Code {
    <R> R accept(Visitor<R> visitor);
  }

  /** A case for each kind of code. */
  interface Visitor<R> {
    R loop(Loop code);

    R branch(Branch code);

    R run(Run code);
  }

  /** A loop over one coordinate of time, from {@code first} up to and with {@code last}. */
  record Loop(int coordinate, Atom counter, Poly first, Poly last, int step, List<Code> body)
      implements Code {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.loop(this);
    }
  }

  /** An {@code if}. */
  record Branch(Condition test, List<Code> then, List<Code> otherwise) implements Code {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.branch(this);
    }
  }

  /** One instance, by the number of its domain and the values of that one's counters. */
  record Run(int domain, List<Poly> counters) implements Code {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.run(this);
    }
  }

  /**
   * The most loops that can go around all the domains in any order, with dependent instances close
   * together. Each is a function of the counters for each domain. There may be none.
   */
  List<List<Poly>> band(List<Domain> domains, List<Precedence> precedences, Condition context);

  /**
   * Code that runs each instance once, in the lexicographic order of their times.
   *
   * @param times for each domain, equally many coordinates that are functions of its counters
   * @param context what holds of the parameters
   * @param prefix how the names of the loops' counters start
   */
  Optional<List<Code>> generate(
      List<Domain> domains, List<List<Coordinate>> times, Condition context, String prefix);
}
