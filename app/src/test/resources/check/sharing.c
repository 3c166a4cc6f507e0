/* Data-sharing clauses. The comment that ends a directive is its verdict, or its fault and whether that has a fix. */


void temporary(int n, double *restrict a) {
  double t;
  #pragma omp parallel for private(t) /* safe */
  for (int i = 0; i < n; i++) { t = a[i]; a[i] = t * t; }
  #pragma omp parallel for shared(a, t, n) /* missing-private fixed */
  for (int i = 0; i < n; i++) { t = a[i]; a[i] = t * t; }
}

void inner_counter(int n, double a[][50]) {
  int j;
  #pragma omp parallel for \
      schedule(static) /* missing-private fixed */
  for (int i = 0; i < n; i++)
    for (j = 0; j < 50; j++) a[i][j] = i;
}

void scratch_array(int n, double *restrict a) {
  double row[8];
  #pragma omp parallel for /* missing-private fixed */
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 8; j++) row[j] = a[i] + j;
    for (int j = 0; j < 8; j++) a[i] += row[7 - j];
  }
}

void first_value(int n, double *restrict a, double k) {
  #pragma omp parallel for firstprivate(k) /* safe */
  for (int i = 0; i < n; i++) a[i] *= k;
  #pragma omp parallel for private(k) /* missing-firstprivate fixed */
  for (int i = 0; i < n; i++) a[i] *= k;
}

double last_value(int n, const double *a) {
  double x = 0, y = 0;
  #pragma omp parallel for lastprivate(x) /* safe */
  for (int i = 0; i < n; i++) x = a[i];
  #pragma omp parallel for private(y) /* missing-lastprivate fixed */
  for (int i = 0; i < n; i++) y = a[i];
  return x + y;
}

double totals(int n, const double *a) {
  double sum = 0, lost = 0, product = 1, most = 0;
  #pragma omp parallel for reduction(+ : sum) reduction(max : most) /* safe */
  for (int i = 0; i < n; i++) { sum += a[i]; if (a[i] > most) most = a[i]; }
  #pragma omp parallel for /* missing-reduction fixed */
  for (int i = 0; i < n; i++) lost += a[i];
  #pragma omp parallel for reduction(+ : product) /* wrong-reduction fixed */
  for (int i = 0; i < n; i++) product *= a[i];
  return sum + lost + product + most;
}

double total_of_a_team(int n, const double *a) {
  double sum = 0;
  #pragma omp parallel /* undecided */
  #pragma omp for /* missing-reduction fixed */
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

double nested_totals(int n) {
  double sum = 0;
  #pragma omp parallel for reduction(+ : sum) /* safe */
  for (int i = 0; i < n; i++)
    #pragma omp simd reduction(+ : sum) /* safe */
    for (int j = 0; j < n; j++) sum += i * 0.5 + j;
  return sum;
}

void steps(int n, double *restrict a) {
  int j = 0, k = 0;
  #pragma omp parallel for linear(j : 2) /* safe */
  for (int i = 0; i < n; i++) { a[j] = i; j += 2; }
  #pragma omp parallel for /* missing-linear fixed */
  for (int i = 0; i < n; i++) { a[k] = i; k += 2; }
}

/* Each thread's best so far is its own, and the original is meant to stay. */
double own_state(int n, const double *restrict a, int *restrict marks, double best) {
  #pragma omp parallel for firstprivate(best) /* undecided */
  for (int i = 0; i < n; i++)
    if (a[i] > best) { best = a[i]; marks[i] = 1; }
  return best;
}

static int calls;
#pragma omp threadprivate(calls)
static int everyones;

static void count(void) { calls++; }
static void count_all(void) { everyones++; }
static int with_a_static(int i) { static int t; t = i; return t * 2; }

void callees(int n, int *restrict a) {
  #pragma omp parallel copyin(calls) /* safe */
  count();
  #pragma omp parallel /* race */
  count_all();
  #pragma omp parallel for /* race */
  for (int i = 0; i < n; i++) a[i] = with_a_static(i);
}

void broadcast(void) {
  #pragma omp parallel num_threads(4) /* race */
  {
    int at = 0;
    #pragma omp single copyprivate(at) /* undecided */
    at = 3;
    if (at == 3) everyones++;
  }
}

int bins[8];

void sections_of_totals(int n, int *restrict p) {
  #pragma omp parallel for reduction(+ : bins[0:4]) /* safe */
  for (int i = 0; i < 64; i++) bins[i % 4] += i;
  #pragma omp parallel for reduction(+ : p[0:n]) /* safe */
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < n; j++) p[j] += i;
}

void past_the_section_of_a_total(void) {
  #pragma omp parallel for reduction(+ : bins[0:4]) /* undecided */
  for (int i = 0; i < 64; i++) bins[i % 8] += i;
  #pragma omp parallel reduction(+ : bins[2:4]) /* undecided */
  bins[0] += 1;
  #pragma omp parallel for reduction(+ : bins[0:16]) /* undecided */
  for (int i = 0; i < 64; i++) bins[i % 4] += i;
}

double total_of_a_block(int n, const double *a) {
  double s = 1;
  #pragma omp parallel reduction(+ : s) /* safe */
  #pragma omp for /* safe */
  for (int i = 0; i < n; i++) s += a[i];
  #pragma omp parallel reduction(+ : s) /* undecided */
  #pragma omp for /* safe */
  for (int i = 0; i < n; i++) s *= a[i];
  return s;
}

int last_value_through_a_pointer(void) {
  int x = -1, *p = &x;
  #pragma omp parallel for private(x) /* missing-lastprivate */
  for (int i = 0; i < 8; i++) { x = i; bins[i] = x; }
  return *p;
}
