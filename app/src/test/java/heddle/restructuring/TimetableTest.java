package heddle.restructuring;

import static heddle.affine.Timetable.Promise.AT_ONCE;
import static heddle.affine.Timetable.Promise.IN_ORDER;
import static heddle.affine.Timetable.Promise.SUMMED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.affine.AffineNest;
import heddle.affine.Timetable;
import heddle.affine.Timetable.Tick;
import heddle.clang.FrontEnd;
import heddle.directives.Pragmas;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Assumptions;
import heddle.loops.Nests;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Poly;
import heddle.verdict.Study;
import heddle.verdict.Subject;
import heddle.z3.Z3Solver;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** The check that every new order must pass, on orders that no search would offer. */
class TimetableTest {
  @Test
  void aStencilMayBeTiledOnlyAfterSkewing() throws Exception {
    AffineNest nest = nestOf("a[i][j] = a[i - 1][j + 1] + a[i][j - 1];");
    assertThat(keeps(nest, (i, j) -> inOrder(i, j))).isTrue();
    assertThat(keeps(nest, (i, j) -> inOrder(j, i))).isFalse();
    assertThat(keeps(nest, (i, j) -> inOrder(tile(i), tile(j), i, j))).isFalse();
    assertThat(keeps(nest, (i, j) -> inOrder(tile(i), tile(i.plus(j)), i, j))).isTrue();
    assertThat(keeps(nest, (i, j) -> inOrder(i))).as("two instances at one time").isFalse();
  }

  @Test
  void threadsNeedAWavefrontThatIsSteepEnough() throws Exception {
    AffineNest nest = nestOf("a[i][j] = a[i - 1][j + 1] + a[i][j - 1];");
    for (int slope = 0; slope <= 2; slope++) {
      int own = slope;
      assertThat(
              keeps(
                  nest,
                  (i, j) ->
                      List.of(new Tick(i.times(own).plus(j), IN_ORDER), new Tick(i, AT_ONCE))))
          .isEqualTo(slope == 2);
    }
  }

  @Test
  void lanesMayReorderTheTermsOfATotalAndNothingElse() throws Exception {
    BiFunction<Poly, Poly, List<Tick>> summed =
        (i, j) -> List.of(new Tick(i, IN_ORDER), new Tick(j, SUMMED));
    assertThat(keeps(nestOf("a[i][0] += a[i][j];"), summed)).isTrue();
    assertThat(keeps(nestOf("a[i][2] += a[i][j];"), summed)).isFalse();
    assertThat(keeps(nestOf("a[i][0] += a[i][0] * a[i][j];"), summed)).isFalse();
  }

  private static AffineNest nestOf(String statement) throws Exception {
    String text =
        "void f(int n, double a[][99]) {\n"
            + "  for (int i = 1; i < n; i++) for (int j = 1; j < n; j++) "
            + statement
            + "\n}";
    Unit unit = FrontEnd.read(Path.of("a.c"), text.getBytes(UTF_8), List.of());
    Routine routine = unit.routines().get("f");
    Nests nests = new Nests(unit, routine);
    Subject subject =
        new Subject(
            unit,
            routine.source().orElseThrow(),
            nests,
            new Pragmas(unit.syntax()),
            new Z3Solver(),
            false);
    return AffineNest.of(new Study(subject, nests.sites().subList(0, 1), Assumptions.NONE));
  }

  private static boolean keeps(AffineNest nest, BiFunction<Poly, Poly, List<Tick>> time) {
    Timetable timetable =
        (step, touch) -> time.apply(step.axes().get(0).order(), step.axes().get(1).order());
    return timetable.keeps(nest, nest.dependences());
  }

  private static List<Tick> inOrder(Poly... values) {
    return List.of(values).stream().map(value -> new Tick(value, IN_ORDER)).toList();
  }

  private static Poly tile(Poly value) {
    return Arithmetic.floor(value, BigInteger.valueOf(4));
  }
}
