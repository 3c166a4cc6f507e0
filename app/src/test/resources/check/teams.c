/* What orders the threads of a team. */
#include <omp.h>

double a[1000], b[1000];
int count, other;
void elsewhere(int);

void dependences(int n, double *p, const int *index) {
  #pragma omp parallel for /* race */
  for (int i = 1; i < 1000; i++) a[i] = a[i - 1];
  #pragma omp parallel for /* safe */
  for (int i = 0; i < 500; i++) a[2 * i] = a[2 * i + 1];
  #pragma omp parallel for /* undecided */
  for (int i = 0; i < n; i++) p[index[i]] = i;
  #pragma omp parallel for /* undecided */
  for (int i = 0; i < n; i++) elsewhere(i);
}

/* No run of a few threads or iterations meets these, so only the failed proof keeps them from being safe. */
void rare(int n, double *p) {
  #pragma omp parallel /* undecided */
  if (omp_get_thread_num() >= 100) count++;
  #pragma omp parallel for /* undecided */
  for (int i = 0; i < n; i++)
    if (p[i] == -7.25) other = i;
}

void barriers(void) {
  #pragma omp parallel /* safe */
  {
    #pragma omp for /* safe */
    for (int i = 0; i < 1000; i++) a[i] = i;
    #pragma omp for nowait /* safe */
    for (int i = 0; i < 1000; i++) b[i] = a[999 - i];
  }
  #pragma omp parallel /* undecided */
  {
    #pragma omp for nowait schedule(dynamic) /* unsafe-nowait fixed */
    for (int i = 0; i < 1000; i++) a[i] = i;
    #pragma omp for /* undecided */
    for (int i = 0; i < 1000; i++) b[i] = a[999 - i];
  }
  #pragma omp parallel /* safe */
  {
    #pragma omp for schedule(static) nowait /* safe */
    for (int i = 0; i < 1000; i++) a[i] = i;
    #pragma omp for schedule(static) /* safe */
    for (int i = 0; i < 1000; i++) b[i] = a[i];
  }
}

void rounds(int steps) {
  #pragma omp parallel /* race */
  for (int t = 0; t < steps; t++) {
    #pragma omp master /* undecided */
    count = t;
    #pragma omp barrier /* undecided */
    a[omp_get_thread_num()] = count;
  }
  #pragma omp parallel /* safe */
  for (int t = 0; t < steps; t++) {
    #pragma omp single /* safe */
    count = t;
    b[omp_get_thread_num()] = count;
    #pragma omp barrier /* safe */
  }
}

void sections(void) {
  #pragma omp parallel sections /* safe */
  {
    count = 1;
    #pragma omp section /* safe */
    other = 2;
  }
  #pragma omp parallel sections /* race */
  {
    count = 1;
    #pragma omp section /* undecided */
    other = count;
  }
}

void exclusion(int n, const int *restrict keys, int *restrict bins) {
  #pragma omp parallel for /* safe */
  for (int i = 0; i < n; i++)
    #pragma omp atomic /* safe */
    bins[keys[i]]++;
  #pragma omp parallel /* race */
  {
    #pragma omp critical(one) /* undecided */
    count++;
    #pragma omp critical(two) /* undecided */
    count++;
  }
  #pragma omp parallel /* race */
  {
    #pragma omp critical /* undecided */
    other++;
    #pragma omp atomic /* undecided */
    other++;
  }
  #pragma omp parallel for ordered /* safe */
  for (int i = 1; i < 1000; i++)
    #pragma omp ordered /* safe */
    a[i] += a[i - 1];
}

struct account { int balance; omp_lock_t lock; };

static void deposit(struct account *to, int late) {
  omp_set_lock(&to->lock);
  to->balance++;
  omp_unset_lock(&to->lock);
  if (late) to->balance++;
}

void locks(void) {
  struct account shared = {0};
  omp_init_lock(&shared.lock);
  #pragma omp parallel /* safe */
  deposit(&shared, 0);
  #pragma omp parallel /* race */
  deposit(&shared, 1);
  #pragma omp parallel /* race */
  {
    omp_lock_t own;
    omp_init_lock(&own);
    omp_set_lock(&own);
    count++;
    omp_unset_lock(&own);
  }
}

void lanes(void) {
  #pragma omp simd safelen(4) /* safe */
  for (int i = 4; i < 1000; i++) a[i] = a[i - 4] + 1;
  #pragma omp simd safelen(8) /* unsafe-simd */
  for (int i = 4; i < 1000; i++) b[i] = b[i - 4] + 1;
}

void tasks(void) {
  #pragma omp parallel /* undecided */
  #pragma omp task /* undecided */
  count++;
}

#define AT(p, i) ((__UINTPTR_TYPE__)(p) + (__UINTPTR_TYPE__)(i) * sizeof *(p))
#define APART(p, q, n) (AT(p, n) <= AT(q, 0) || AT(q, n) <= AT(p, 0))

void guards(int n, double *out, const double *in) {
  #pragma omp parallel for if (n > 0 && APART(out, in, n)) /* safe */
  for (int i = 0; i < n; i++) out[i] = in[i];
  #pragma omp parallel for if (n > 0 && APART(out, a, n)) /* safe */
  for (int i = 0; i < n; i++) out[i] = a[i];
  #pragma omp parallel for /* undecided */
  for (int i = 0; i < n; i++) out[i] = in[i];
}

void stale_guard(int n, double *out, const double *in) {
  #pragma omp parallel for if (n > 0 && APART(out, in, n)) /* weak-guard */
  for (int i = 0; i < n; i++) out[i] = in[i + 2];
}
