// Members, references and templates.
struct Counter {
  static int all;
  int own = 0;

  void add(int n) {
    #pragma omp parallel for /* race */
    for (int i = 0; i < n; i++) own += i;
  }
};
int Counter::all;

static void bump(int &x) { x++; }

template <class T> T total(int n, const T *a) {
  T sum = 0;
  #pragma omp parallel for reduction(+ : sum) /* safe */
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

double use(Counter &counter, int n, const int *a, const double *b) {
  counter.add(n);
  #pragma omp parallel /* safe */
  {
    int mine = 0;
    bump(mine);
  }
  #pragma omp parallel /* race */
  bump(Counter::all);
  return total(n, a) + total(n, b);
}

double captured_copies() {
  double total = 0, t = 0, parts[8];
  auto fill = [&] {
    #pragma omp parallel for private(t) reduction(+ : total) /* undecided */
    for (int i = 0; i < 8; i++) { t = i; parts[i] = t; total += t; }
  };
  fill();
  return total;
}
