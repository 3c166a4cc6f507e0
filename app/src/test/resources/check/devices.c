/* Sections, directions and updates, in OpenMP and OpenACC. */
double g[100];

void right(int n, double *restrict out, const double *restrict in) {
  if (n > 0) {
    #pragma omp target teams distribute parallel for map(to: in[0:n]) map(from: out[0:n]) /* safe */
    for (int i = 0; i < n; i++) out[i] = in[i];
    #pragma acc parallel loop gang vector copyin(in[0:n]) copyout(out[0:n]) /* safe */
    for (int i = 0; i < n; i++) out[i] = in[i];
  }
}

void too_short(int n, double *restrict out, const double *restrict in) {
  #pragma omp target teams distribute parallel for map(to: in[0:n]) map(from: out[0:n]) /* short-section fixed */
  for (int i = 0; i < n; i++) out[i] = in[i] + in[i + 1];
}

void too_long(void) {
  #pragma acc parallel loop copy(g[0:101]) /* long-section fixed */
  for (int i = 0; i < 100; i++) g[i]++;
}

void not_sent(int n, double *restrict a) {
  #pragma acc parallel loop copyout(a[0:n]) /* wrong-direction fixed */
  for (int i = 0; i < n; i++) a[i] *= 2;
}

void not_fetched(int n, double *restrict a) {
  #pragma omp target teams distribute parallel for map(to: a[0:n]) /* wrong-direction fixed */
  for (int i = 0; i < n; i++) a[i] = i;
}

void not_mapped(int n, double *restrict out) {
  double *in = __builtin_calloc(n, sizeof *in);
  #pragma omp target teams distribute parallel for map(from: out[0:n]) /* missing-section */
  for (int i = 0; i < n; i++) out[i] = in[i];
}

double stale_host(void) {
  double first;
  #pragma acc data copy(g) /* stale-host */
  {
    #pragma acc parallel loop /* undecided */
    for (int i = 0; i < 100; i++) g[i] = i;
    first = g[0];
  }
  return first;
}

void stale_device(void) {
  #pragma omp target data map(tofrom: g) /* stale-device */
  {
    g[0] = 1;
    #pragma omp target teams distribute parallel for /* undecided */
    for (int i = 0; i < 100; i++) g[i]++;
  }
}

double updated(void) {
  double first;
  #pragma acc data copy(g) /* safe */
  {
    #pragma acc kernels /* safe */
    for (int i = 1; i < 100; i++) g[i] += g[i - 1];
    #pragma acc update self(g) /* safe */
    first = g[99];
  }
  return first;
}

#pragma acc routine seq
static double square(double x) { return x * x; }

double levels(void) {
  double m[20][30], sum = 0, lost = 0;
  #pragma acc parallel loop tile(4, 4) /* safe */
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 30; j++) m[i][j] = square(i + j);
  #pragma acc parallel loop gang reduction(+ : sum) /* safe */
  for (int i = 0; i < 20; i++) {
    #pragma acc loop worker vector reduction(+ : sum) /* safe */
    for (int j = 0; j < 30; j++) sum += m[i][j];
  }
  #pragma acc parallel loop gang /* safe */
  for (int i = 0; i < 20; i++) {
    #pragma acc loop vector /* race */
    for (int j = 1; j < 30; j++) m[i][j] = m[i][j - 1];
  }
  #pragma acc parallel loop copy(lost) /* missing-reduction fixed */
  for (int i = 0; i < 20; i++) lost += m[i][0];
  return sum + lost;
}

/* Gangs have no barrier between their loops, and a lock keeps no teams apart. */
void leagues(void) {
  double h[100];
  int count = 0;
  #pragma acc parallel /* race */
  {
    #pragma acc loop gang /* undecided */
    for (int i = 0; i < 100; i++) h[i] = i;
    #pragma acc loop gang /* undecided */
    for (int i = 0; i < 100; i++) g[i] = h[99 - i];
  }
  #pragma omp target teams map(tofrom: count) /* race */
  #pragma omp parallel /* safe */
  #pragma omp critical /* safe */
  count++;
}

double by_value_from_a_stale_host(void) {
  double s = 0, out[1];
  #pragma omp target data map(tofrom: s) /* undecided */
  {
    #pragma omp target map(tofrom: s) /* undecided */
    s = 5;
    #pragma omp target map(from: out) /* undecided */
    out[0] = s;
  }
  return out[0];
}

void update_past_the_section(int n, double *restrict x) {
  #pragma omp target data map(tofrom: x[0:n]) /* undecided */
  {
    #pragma omp target update from(x[0:2 * n]) /* undecided */
  }
}

void each_gang_runs_it_all(int n, double *restrict x) {
  #pragma acc parallel loop vector num_gangs(4) copy(x[0:n]) /* undecided */
  for (int i = 0; i < n; i++) x[i] += 1;
}
