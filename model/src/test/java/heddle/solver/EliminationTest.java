package heddle.solver;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.symbolic.Point;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Elimination may miss a contradiction, but never refutes a system that has a solution. */
class EliminationTest {
  @Property(seed = "1", tries = 1000)
  void aSystemBuiltAroundAPointIsNotRefuted(
      @ForAll("points") Point at,
      @ForAll("rows") List<Poly> equations,
      @ForAll("rows") List<Poly> inequalities) {
    assertThat(Elimination.refutes(through(at, equations), through(at, inequalities))).isFalse();
  }

  @Property(seed = "2", tries = 300)
  void rowsContradictTheOppositeOfTheirSum(@ForAll("rows") List<Poly> rows) {
    Poly opposite = rows.stream().reduce(Poly.ONE, Poly::plus).negate();
    List<Poly> system = new ArrayList<>(rows);
    system.add(opposite);
    assertThat(Elimination.refutes(List.of(), system)).isTrue();
  }

  @Example
  void roundingFindsWhatOnlyIntegersRuleOut() {
    Poly odd = Point.X.times(2).minus(Point.Y.times(2)).plus(1);
    assertThat(Elimination.refutes(List.of(odd), List.of())).isTrue();
  }

  @Example
  void anEquationThatIsSolvedLastStillReachesTheOnesBeforeIt() {
    List<Poly> equations =
        List.of(
            Point.X.times(2).plus(Point.Y.times(3)).plus(-1),
            Point.X.minus(Point.Z.times(3)),
            Point.Y.negate().plus(Point.Z.times(2)));
    assertThat(Elimination.refutes(equations, List.of())).isTrue();
    assertThat(Elimination.refutes(equations.subList(1, 3), List.of())).isFalse();
  }

  /** Each row, moved so that it is exactly zero at a point: a wrong rounding then cuts it off. */
  private static List<Poly> through(Point at, List<Poly> rows) {
    return rows.stream().map(row -> row.minus(Poly.of(at.valueOf(row)))).toList();
  }

  @Provide
  Arbitrary<Point> points() {
    return Arbitraries.of(Point.nearOrigin());
  }

  @Provide
  Arbitrary<List<Poly>> rows() {
    return Arbitraries.integers()
        .between(-5, 5)
        .list()
        .ofSize(4)
        .map(
            c ->
                Point.X.times(c.get(0))
                    .plus(Point.Y.times(c.get(1)))
                    .plus(Point.Z.times(c.get(2)))
                    .plus(c.get(3)))
        .list()
        .ofMaxSize(4);
  }
}
