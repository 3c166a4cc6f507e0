package heddle.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.testing.Mode;
import heddle.testing.Program;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A gather needs no scan just where its pointers are traced to different objects. */
@Execution(ExecutionMode.CONCURRENT)
class ProvenanceTest {
  /** Each test is a list of kernels, whose names start with {@code yes} or {@code no}. */
  private static final String PRELUDE =
      """
      #include <setjmp.h>
      #include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      #define GATHER(y, x) for (int i = 0; i < n; i++) (y)[i] = (x)[at[i]]
      #define ARRAYS double *y, const double *x
      #define NEW ((double *)malloc(800))
      double one[100], two[100], *kept;
      int at[100], n, flag;
      void unknown(void *), elsewhere(void);
      double *somewhere(void);
      int exported(void) { return 0; }
      """;

  private static void assertTraced(Program program) {
    assertTraced(program.annotate(Mode.OPENMP).result().loops());
  }

  private static void assertTraced(List<LoopResult> loops) {
    Pattern kernel = Pattern.compile("\\b(yes|no)_");
    List<LoopResult> kernels =
        loops.stream().filter(loop -> kernel.matcher(loop.function()).find()).toList();
    assertThat(kernels).isNotEmpty();
    assertThat(kernels)
        .allSatisfy(
            loop ->
                assertThat(isTraced(loop))
                    .as("%s: %s %s", loop.function(), loop.conditions(), loop.reason())
                    .isEqualTo(loop.function().contains("yes_")));
  }

  private static boolean isTraced(LoopResult loop) {
    return loop.reason().isEmpty()
        && loop.conditions().stream().noneMatch(test -> test.contains("HEDDLE_APART"));
  }

  @Test
  void argumentsDifferIfTheyDoInEveryCall() {
    assertTraced(
        Program.c(
            PRELUDE
                + """
                static void yes_objects(ARRAYS) { GATHER(y, x); }
                static void no_once_the_same(ARRAYS) { GATHER(y, x); }
                static void no_parts(ARRAYS) { GATHER(y, x); }
                static void no_either(ARRAYS) { GATHER(y, x); }
                static void no_own_parameters(ARRAYS) { GATHER(y, x); }
                static void no_callers(ARRAYS) { GATHER(y, x); }
                void no_external(ARRAYS) { GATHER(y, x); }
                static void yes_swapped(ARRAYS) { GATHER(y, x); }
                static void no_overwritten(ARRAYS) { GATHER(y, x); }
                static void yes_named_global(double *x) { GATHER(two, x); }
                static void no_named_global(double *x) { GATHER(two, x); }
                static void yes_passed_on(ARRAYS) { GATHER(y, x); }
                static void middle(ARRAYS) { yes_passed_on(y, x); }
                static void yes_recursive(double *y, double *x, int d) { GATHER(y, x); if (d) yes_recursive(x, y, d - 1); }
                static void no_recursive(double *y, double *x, int d) { GATHER(y, x); if (d) no_recursive(y, y, d - 1); }
                void run(double *p, double *q) {
                  double local[100] = {0}, *a = NEW, *b = NEW;
                  yes_objects(one, two); yes_objects(two, one); yes_objects(local, p); yes_objects(a, q);
                  no_once_the_same(one, two); no_once_the_same(a, a);
                  no_parts(a, a + 50);
                  no_either(flag ? a : b, b);
                  no_own_parameters(p, q);
                  no_external(one, two);
                  while (flag--) { double *t = a; yes_swapped(a, b); a = b; b = t; }
                  yes_named_global(one); yes_named_global(a);
                  no_named_global(one); no_named_global(two + 1);
                  middle(a, b);
                  yes_recursive(a, b, 3);
                  no_recursive(a, b, 3);
                  while (flag--) { no_overwritten(a, b); a = b; }
                }
                """));
  }

  @Test
  void aFunctionWhoseAddressIsTakenHasUnknownCallers() {
    assertTraced(
        Program.c(
            PRELUDE
                + """
                #define NAMED(a, b) a##b
                static void yes_called(ARRAYS) { GATHER(y, x); }
                static void no_passed(ARRAYS) { GATHER(y, x); }
                static void no_in_table(ARRAYS) { GATHER(y, x); }
                static void no_pasted(ARRAYS) { GATHER(y, x); }
                static void no_aliased(ARRAYS) { GATHER(y, x); }
                __attribute__((used)) static void no_used(ARRAYS) { GATHER(y, x); }
                void (*table[])(ARRAYS) = {no_in_table, NAMED(no_, pasted)};
                void other(ARRAYS) __attribute__((alias("no_aliased")));
                void run(void) {
                  yes_called(one, two); /* yes_called(one, one) */ puts("yes_called");
                  no_passed(one, two); unknown((void *)no_passed);
                  no_in_table(one, two); no_pasted(one, two); no_aliased(one, two); no_used(one, two);
                }
                """));
  }

  @Test
  void anotherBuildMayHaveOtherCallers() {
    String text =
        """
        #include <assert.h>
        #define SIZE 100
        static void yes_plain(ARRAYS) { GATHER(y, x); }
        static void no_skipped(ARRAYS) { GATHER(y, x); }
        static void no_in_macro(ARRAYS) { GATHER(y, x); }
        static void no_pasted(ARRAYS) { GATHER(y, x); }
        static void no_macro_value(ARRAYS) { GATHER(y, x); }
        static void no_discarded(ARRAYS) { GATHER(y, x); }
        static int no_asserted(ARRAYS) { GATHER(y, x); return 1; }
        static void no_late_macro(ARRAYS) { GATHER(y, x); }
        static void no_pool(ARRAYS) { GATHER(y, x); }
        #define AGAIN no_in_macro(one, one)
        static double *take(void) {
        #ifdef POOL
          return one;
        #else
          return NEW;
        #endif
        }
        void first(void) {
          yes_plain(one, two); no_skipped(one, two); no_in_macro(one, two); no_pasted(one, two);
          no_macro_value(one, SIZE > 500 ? one : two);
          no_discarded(one, two);
          if (sizeof(long) == 4) no_discarded(one, one);
          no_asserted(one, two); assert(no_asserted(one, one));
          no_pool(take(), take());
        }
        #ifdef DEBUG
        void second(void) { no_skipped(one, one); no_pasted(one, one); AGAIN; }
        #endif
        #ifdef SMALL
        #define SAME
        #endif
        void third(void) {
          double *p = two;
        #ifdef SAME
          p = one;
        #endif
          no_late_macro(one, p);
        }
        """;
    assertTraced(Program.c("#define NDEBUG\n" + PRELUDE + text));
  }

  @Test
  void skippedTextMayCallWithoutTheName() {
    String kernel =
        """
        static void no_kernel(ARRAYS) { GATHER(y, x); }
        void run(void) { no_kernel(one, two); }
        """;
    assertTraced(Program.c(PRELUDE + kernel + "#ifdef MORE\n#include \"more.h\"\n#endif\n"));
    assertTraced(
        Program.c(
            PRELUDE
                + kernel
                + """
                #define CALL(name) no_##name(one, one)
                #ifdef MORE
                void more(void) { CALL(kernel); }
                #endif
                """));
  }

  @Test
  void pointersAreFollowedThroughMemoryUntilSomethingMayChangeThem() {
    assertTraced(
        Program.c(
            PRELUDE
                + """
                struct pair { double *y, *x; };
                static double *make(void) { double *p = NEW; if (!p) exit(1); return p; }
                static double *cached(void) { if (!kept) kept = NEW; return kept; }
                static void release(double **p) { free(*p); *p = 0; }
                static void fill(struct pair *s) { s->y = make(); s->x = make(); }
                static void tie(struct pair *s) { s->y = s->x; }
                static jmp_buf again;
                void yes_wrapper(double *x) { double *y = make(); GATHER(y, x); }
                void no_cache(void) { double *y = cached(), *x = cached(); GATHER(y, x); }
                void yes_released(double *x) { double *y = NEW; elsewhere(); GATHER(y, x); release(&y); }
                void no_address_given(double *x) { double *y = NEW; unknown(&y); GATHER(y, x); }
                void no_address_given_later(double *x) {
                  double *y = NEW;
                again: GATHER(y, x); unknown(&y); if (flag--) goto again;
                }
                void yes_unseen(void) { double *y = NEW, *x = somewhere(); GATHER(y, x); }
                void no_handed_out(void) { double *y = NEW; unknown(y); double *x = somewhere(); GATHER(y, x); }
                void no_kept(void) { double *y = kept = NEW, *x = somewhere(); GATHER(y, x); }
                void no_as_number(void) { double *y = NEW, *x = (double *)((long)y + 8); GATHER(y, x); }
                void no_in_union(void) {
                  union { double *p; long bits; } u, v;
                  double *y = u.p = NEW;
                  v.bits = u.bits;
                  double *x = v.p;
                  GATHER(y, x);
                }
                void no_copied(void) { double *y = NEW, *t = y, *x; memcpy(&x, &t, sizeof x); GATHER(y, x); }
                void no_picked(void) { double *y = NEW, *all[2] = {NEW, y}, *x = all[flag]; GATHER(y, x); }
                void yes_members(struct pair *s) { fill(s); printf("%d", n); GATHER(s->y, s->x); }
                void no_members_tied(struct pair *s) { fill(s); tie(s); GATHER(s->y, s->x); }
                void no_other_struct(struct pair *s, struct pair *t) { fill(s); t->y = s->x; GATHER(s->y, s->x); }
                void no_unknown_call(struct pair *s) { fill(s); elsewhere(); GATHER(s->y, s->x); }
                void no_bytes(struct pair *s, char *c) { fill(s); c[flag] = 0; GATHER(s->y, s->x); }
                void no_some_element(struct pair *s) { fill(s); s[flag].y = s->x; GATHER(s->y, s->x); }
                void no_on_one_path(struct pair *s) { if (flag) fill(s); GATHER(s->y, s->x); }
                void yes_aligned(double *x) { double *y; posix_memalign((void **)&y, 64, 800); GATHER(y, x); }
                void no_aligned(double *x) { double *y = x; posix_memalign((void **)&y, 64, 800); GATHER(y, x); }
                void no_second_return(double *x) {
                  struct pair s = {NEW, x};
                  setjmp(again); GATHER(s.y, s.x); s.y = x; elsewhere();
                }
                """));
  }

  @Test
  void privateMembersAndVectorsAreTracedToo() {
    assertTraced(
        Program.cpp(
            """
            #include <vector>
            #define GATHER(y, x) for (int i = 0; i < n; i++) y[i] = x[at[i]]
            int at[100], n;
            void may_throw();
            template <class T> T *allocate(int n) { return new T[n]; }
            class Field {
              std::vector<double> values_;
              double *spare_;
             public:
              void reserve() { spare_ = allocate<double>(n); }
              void borrow() { spare_ = values_.data(); }
              double &value(int i) { return values_[i]; }
              double &spare(int i) { return spare_[i]; }
            };
            static void yes_spare(Field &f) { for (int i = 0; i < n; i++) f.spare(i) = f.value(at[i]); }
            static void no_borrowed(Field &f) { for (int i = 0; i < n; i++) f.spare(i) = f.value(at[i]); }
            static void no_own_storage(double *y, std::vector<double> &x) { GATHER(y, x); }
            static void no_after_throw(double *y, double *x) { GATHER(y, x); }
            static void no_from_template(double *y, double *x) { GATHER(y, x); }
            inline void no_inline(double *y, double *x) { GATHER(y, x); }
            template <class T> void call(T *y, T *x) { no_from_template(y, x); }
            static void tie(double **y, double *x) { double *old = *y; *y = x; may_throw(); *y = old; }
            void run(Field &f) {
              f.reserve(); yes_spare(f);
              f.borrow(); no_borrowed(f);
              std::vector<double> v(100);
              no_own_storage(v.data(), v);
              double *a = new double[100], *b = new double[100];
              no_inline(a, b);
              call(a, b);
              try { tie(&a, b); } catch (...) { no_after_throw(a, b); }
            }
            """));
  }

  @Test
  void theReportNamesTheCallers() {
    LoopResult loop =
        LoopAssert.loopIn(
            PRELUDE
                + """
                static void kernel(ARRAYS) { GATHER(y, x); }
                static void step(ARRAYS) { kernel(y, x); }
                void run(void) { step(one, two); }
                """);
    assertThat(loop.notes()).anyMatch(note -> note.contains("going by `step` and `run`"));
  }

  @Test
  void aGuardThatOnlyComparesAddressesIsKept() {
    LoopResult loop =
        LoopAssert.loopIn(
            PRELUDE
                + """
                static void kernel(ARRAYS) { for (int i = 0; i < n; i++) y[i] = x[i + 1]; }
                void run(void) { kernel(one, two); }
                """);
    assertThat(loop.conditions()).anyMatch(test -> test.contains("HEDDLE_APART"));
  }
}
