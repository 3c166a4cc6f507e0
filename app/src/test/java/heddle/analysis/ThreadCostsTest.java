package heddle.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.api.LoopResult.Action;
import heddle.api.Options;
import heddle.clang.CompileException;
import heddle.clang.FrontEnd;
import heddle.directives.Pragmas;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Nests;
import heddle.plan.Machine;
import heddle.plan.Planner;
import heddle.plan.Profile;
import heddle.plan.Region;
import heddle.verdict.Finding;
import heddle.verdict.Subject;
import heddle.z3.Z3Solver;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Which parallel loops are worth a team of threads. */
class ThreadCostsTest {
  @Test
  void aLoopThatACompilerWouldDeleteGetsNoDirective() {
    String source =
        """
        void show(const char *);
        void flush(void) {
          char a[1 << 20], b[1 << 20], c[1 << 20], d[1 << 20];
          for (int i = 0; i < 1 << 20; i++) a[i] = 4;
          for (int i = 0; i < 1 << 20; i++) b[i] = a[i];
          for (int i = 0; i < 1 << 20; i++) c[i] = 4;
          for (int i = 0; i < 1 << 20; i++) d[i] = c[i];
          show(d);
        }
        """;
    assertThat(LoopAssert.loopsIn(source, Options.builder().build()))
        .extracting(LoopResult::action)
        .containsExactly(Action.LEFT, Action.LEFT, Action.ANNOTATED, Action.ANNOTATED);
  }

  @Test
  void aLoopThatRunsOnceMustPayForCreatingTheThreads() {
    String source =
        """
        int a[100000];
        void once(void) { for (int i = 0; i < 100000; i++) a[i] /= i + 1; }
        void often(void) { for (int i = 0; i < 100000; i++) a[i] /= i + 1; }
        void elsewhere(void) { for (int i = 0; i < 100000; i++) a[i] /= i + 1; }
        int main(void) {
          once();
          while (a[0]) often();
        }
        """;
    assertThat(LoopAssert.loopsIn(source, Options.builder().build()))
        .extracting(LoopResult::action)
        .startsWith(Action.LEFT, Action.ANNOTATED, Action.ANNOTATED);
  }

  @Test
  void twoVersionsTakeThePlaceOfAClauseWhereTheLoopMayBeCopied() throws CompileException {
    String source =
        """
        void twice(int n, double *a) {
          for (int i = 0; i < n; i++) a[i] *= 2;
          for (int i = 0; i < n; i++) {
            static const double k = 2;
            a[i] *= k;
          }
        }
        """;
    assertThat(regionsOf(source, Profile.THREADS))
        .extracting(Region::copied)
        .containsExactly(false, false);
    assertThat(regionsOf(source, Profile.THREADS.withTwoVersions().withMinWork(1000)))
        .extracting(Region::copied)
        .containsExactly(true, false);
  }

  @Test
  void aNestWhoseSizesACallerMayFixKeepsItsSerialText() throws CompileException {
    String nest =
        "void f(int n, double a[][9]) { for (int i = 0; i < n; i++) for (int j = 0; j < 9; j++) a[i][j] *= 2; }";
    assertThat(regionsOf(nest, Profile.THREADS)).extracting(Region::copied).containsExactly(false);
    assertThat(regionsOf(nest + "void g(double a[9][9]) { f(9, a); }", Profile.THREADS))
        .extracting(Region::copied)
        .containsExactly(true);
  }

  @Test
  void stepsThatAreTooSmallForAForkMayPayForABarrier() throws CompileException {
    String steps =
        "void f(int *a) { for (int t = 0; t < %d; t++) for (int i = 0; i < %d; i++) a[i] /= i + 1; }";
    assertThat(regionsOf(steps.formatted(1000, 20_000), Profile.THREADS))
        .singleElement()
        .matches(region -> region.team().isPresent());
    assertThat(regionsOf(steps.formatted(2, 20_000), Profile.THREADS)).isEmpty();
    assertThat(regionsOf(steps.formatted(1000, 500), Profile.THREADS)).isEmpty();
  }

  @Test
  void aLoopFromAVariableUpToAConstantIsWeighedByBoth() throws CompileException {
    String source =
        "void f(int from, int n, int a[][9000]) { for (int i = from; i < 900; i++) for (int j = 0; j < n; j++) a[i][j] /= j + 1; }";
    assertThat(regionsOf(source, Profile.THREADS))
        .singleElement()
        .satisfies(
            region ->
                assertThat(region.guard()).anyMatch(test -> test.print().contains("+ 4500.0 * n")));
  }

  @Test
  void aSumThatIsASmallPartOfAStepIsNotReorderedForATeam() throws CompileException {
    String steps =
        """
        void f(int n, double a[][100]) {
          double sum = 0;
          for (int k = 0; k < 100; k++) {
            for (int i = 0; i < n; i++) sum += a[i][k];
            for (int i = 0; i < n; i++)
              for (int j = 0; j < %s; j++) a[i][j] /= sum;
          }
        }""";
    assertThat(regionsOf(steps.formatted(2), Profile.THREADS))
        .singleElement()
        .matches(region -> region.team().isPresent());
    assertThat(regionsOf(steps.formatted(100), Profile.THREADS))
        .hasSize(2)
        .noneMatch(region -> region.team().isPresent());
  }

  @Test
  void threadsGoDownTheColumnsOfWideRowsOnly() throws CompileException {
    String columns =
        "void f(double a[][%d]) { for (int j = 0; j < %1$d; j++) for (int i = 1; i < 900; i++) a[i][j] += a[i - 1][j]; }";
    assertThat(regionsOf(columns.formatted(100), Profile.THREADS)).isEmpty();
    assertThat(regionsOf(columns.formatted(2000), Profile.THREADS)).hasSize(1);
  }

  @Test
  void aMachineSetsTheLeastWorkAndOneCoreGetsNoThreads() throws CompileException {
    String source = "void f(int *a) { for (int i = 0; i < 5000; i++) a[i] /= i + 1; }";
    assertThat(regionsOf(source, Profile.THREADS)).isEmpty();
    assertThat(
            regionsOf(source, Profile.THREADS.on(new Machine(8, 1000, 1 << 20, Optional.empty()))))
        .hasSize(1);
    Profile single = Profile.THREADS.on(new Machine(1, 1000, 1 << 20, Optional.empty()));
    assertThat(regionsOf(source, single)).isEmpty();
    assertThat(regionsOf(source, single.withMinWork(0))).hasSize(1);
    Machine quick = new Machine(1, 1000, 1 << 20, Optional.of(new Machine.Device(10, 10, 0.01)));
    assertThat(regionsOf(source, Profile.OPENACC_DEVICE)).isEmpty();
    assertThat(regionsOf(source, Profile.OPENACC_DEVICE.on(quick))).hasSize(1);
  }

  private static List<Region> regionsOf(String source, Profile profile) throws CompileException {
    Unit unit = FrontEnd.read(Path.of("program.c"), source.getBytes(UTF_8), List.of());
    Routine routine =
        unit.routines().values().stream()
            .filter(each -> each.source().isPresent())
            .findFirst()
            .orElseThrow();
    Subject subject =
        new Subject(
            unit,
            routine.source().orElseThrow(),
            new Nests(unit, routine),
            new Pragmas(unit.syntax()),
            new Z3Solver(),
            false);
    return Planner.plan(
            subject, profile, loop -> subject.siteOf(loop).map(site -> Finding.of(subject, site)))
        .regions();
  }
}
