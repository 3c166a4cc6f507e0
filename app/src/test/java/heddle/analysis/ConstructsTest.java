package heddle.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.clang.CompileException;
import heddle.clang.FrontEnd;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Constructs;
import heddle.directives.Item;
import heddle.directives.Term;
import heddle.ir.Unit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Directives of every dialect become one tree. */
class ConstructsTest {
  @Test
  void directivesNestByTheirStatements() throws CompileException {
    assertThat(
            outline(
                """
                #define TEXT(x) #x
                #define OMP(x) _Pragma(TEXT(omp x))
                int t;
                #pragma omp threadprivate(t)
                #pragma acc routine seq
                int g(int x) { return x; }
                void f(int n, double *a, double s) {
                  #pragma omp target data map(always, to: a[0:n]) \\
                      map(from: s)
                  # pragma omp parallel default(none), shared(a) if (parallel: n > 1 ? 1 : 0)
                  {
                    OMP(for simd schedule(monotonic: dynamic, 4) reduction(+:s) nowait)
                    for (int i = 0; i < n; i++) {
                      _Pragma("omp critical(sum)")
                      s += a[i];
                    }
                    #pragma omp barrier
                    #pragma omp task depend(out: s)
                    {
                      #pragma omp atomic capture
                      t = n++;
                    }
                  }
                  #pragma acc parallel loop gang[1] tile(*, 8) pcopy(a[:n]) attach(a) async
                  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i] = j;
                }"""))
        .isEqualTo(
            """
            [THREADPRIVATE] LIST(t)
            [ROUTINE] SEQUENTIAL()
            [DATA] COPY_IN(always to a{0,n}) COPY_OUT(from s)
              [THREADS] DEFAULT(none) SHARED(a) IF(parallel n > 1 ? 1 : 0)
                [FOR, SIMD] SCHEDULE(monotonic dynamic 4) REDUCTION(+ s) NOWAIT()
                  [CRITICAL] NAME(sum)
                [BARRIER]
                [UNSUPPORTED]
                  [ATOMIC] ACCESS()
            [GANGS, LOOP] GANG([1]) TILE(* 8) COPY(a{0,n}) UNSUPPORTED() ASYNC()
            """);
  }

  @Test
  void inclusiveSectionsBecomeLengths() throws CompileException {
    assertThat(
            outline(
                """
                struct v { int n; float *d; };
                void f(int n, int lo, float *a, float (*b)[9], struct v *p) {
                  #pragma acc data region copyin(a[0:n-1], b[1:n][0:8]) local(p->d[lo:p->n])
                  {
                    #pragma acc region for parallel(4), vector(32) independent
                    for (int i = 0; i < n; i++) a[i] = 0;
                    #pragma acc update host(a[2:5])
                  }
                  #pragma api compute data copy(a) device(1) proc(0:3)
                  #pragma api parallel(30) id(1)
                  #pragma api private(lo) vector
                  for (int i = 0; i < n; i++) a[i] = 0;
                  #pragma api update device(a[0:n<<1])
                }"""))
        .isEqualTo(
            """
            [DATA] COPY_IN(a{0,n} b{1,n}{0,9}) CREATE(p->d{lo,p->n - lo + 1})
              [KERNELS, LOOP] GANG(4) VECTOR(32) INDEPENDENT()
              [UPDATE] TO_HOST(a{2,4})
            [DATA, KERNELS] COPY(a) DEVICE(1) PROC(0 3)
              [LOOP] GANG(30) ID(1) PRIVATE(lo) VECTOR()
            [UPDATE] TO_DEVICE(a{0,(n<<1) + 1})
            """);
  }

  @Test
  void termsKnowTheirMacrosVariablesAndPlaces() throws CompileException {
    Unit unit =
        read(
            """
            #define N (4 + 4)
            #define DEPTH 2
            #define DATA(x) copy(x[0:N])
            typedef long wide;
            enum { K = 3 };
            int n;
            void f(double *a) {
              { int n = 1; (void)n; }
              #pragma acc parallel loop collapse(DEPTH) DATA(a) if ((wide)n * N > sizeof a[0] + K)
              for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i] = j;
            }
            #undef N
            #define N 9
            """);
    Construct loop = Constructs.of(unit.syntax()).roots().get(0);
    assertThat(loop.depth()).isEqualTo(2);
    Item item = loop.items(Clause.Key.COPY).get(0);
    assertThat(item.variable()).contains(unit.syntax().functions().get(0).locals().get(0));
    assertThat(item.extents().get(0).length().flatMap(Term::constant).orElseThrow()).isEqualTo(8);
    Term test = loop.argument(Clause.Key.IF).orElseThrow();
    assertThat(test.andParts().map(part -> part.form() + " " + part.symbol()))
        .containsExactly(
            "BINARY >",
            "BINARY *",
            "CAST wide",
            "NAME n",
            "MACRO N",
            "BINARY +",
            "LITERAL 4",
            "LITERAL 4",
            "BINARY +",
            "UNARY sizeof",
            "INDEX []",
            "NAME a",
            "LITERAL 0",
            "NAME K");
    assertThat(unit.source().text(test.operand(0).range())).isEqualTo("(wide)n * N");
    assertThat(test.operand(0).operand(0).operand(0).variable().orElseThrow().storage())
        .hasToString("GLOBAL");
    assertThat(test.operand(1).operand(1).constant().orElseThrow()).isEqualTo(3);
  }

  @Test
  void aMalformedDirectiveHasAPlace() throws CompileException {
    Unit unit =
        read(
            """
            void f(int n, double *a) {
            #pragma omp paralel
            #pragma omp for shared(a)
            #pragma omp parallel privat(n)
            #pragma omp parallel reduction(n)
            #pragma acc data copy(a[0:n)
            #pragma acc loop seq gang
            #pragma api parallel(4
            #pragma omp target map(into: a)
            #pragma omp for collapse(n)
            #pragma omp simd
              n++;
            #pragma acc kernels
            }""");
    assertThat(Constructs.of(unit.syntax()).mistakes())
        .extracting(
            m ->
                unit.source().line(m.offset())
                    + ":"
                    + unit.source().column(m.offset())
                    + " "
                    + m.message())
        .containsExactly(
            "2:13 OpenMP has no directive 'paralel'",
            "3:17 'omp for' takes no 'shared' clause",
            "4:22 OpenMP has no clause 'privat'",
            "5:32 expected an operator and ':' before 'n'",
            "6:28 expected ']' before ')'",
            "7:18 a loop can't be both 'seq' and parallel",
            "8:23 expected ')' at the end of the directive",
            "9:24 'into' is no type of a map",
            "10:26 'collapse' needs a positive constant",
            "11:1 'omp simd' must be followed by a loop",
            "13:1 'acc kernels' must be followed by a statement");
  }

  private static Unit read(String source) throws CompileException {
    return FrontEnd.read(Path.of("test.c"), source.getBytes(UTF_8), List.of());
  }

  private static String outline(String source) throws CompileException {
    Constructs tree = Constructs.of(read(source).syntax());
    assertThat(tree.mistakes()).isEmpty();
    return tree.all()
        .map(
            each ->
                "  ".repeat(tree.around(each).size())
                    + each.kinds()
                    + each.clauses().stream().map(ConstructsTest::outline).collect(joining())
                    + "\n")
        .collect(joining());
  }

  private static String outline(Clause clause) {
    List<String> parts = new ArrayList<>(clause.words());
    for (Item item : clause.items()) {
      parts.add(
          item.base().text()
              + item.extents().stream()
                  .map(
                      each ->
                          "{"
                              + each.start().text()
                              + ","
                              + each.length().orElseThrow().text()
                              + "}")
                  .collect(joining()));
    }
    clause.arguments().forEach(term -> parts.add(term.text()));
    return " " + clause.key() + "(" + String.join(" ", parts) + ")";
  }
}
