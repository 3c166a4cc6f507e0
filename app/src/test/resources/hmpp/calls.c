/* Each argument names a scene, and the program prints the arrays after it. */
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 32 };

#pragma hmpp axpy codelet, target=OPENMP, cond="n == 16"
#pragma hmpp axpy codelet, target=CUDA, cond="n > 4", args[y].io=inout
void axpy(int n, double k, const double *x, double *y) {
  for (int i = 0; i < n; i++) y[i] += k * x[i];
}

#pragma hmpp <pair> group, target=CUDA
#pragma hmpp <pair> mapbyname, v
#pragma hmpp <pair> scale codelet, args[v].transfer=manual, &
#pragma hmpp & args[w].const=true
void scale(int n, const double *w, double *v) {
  for (int i = 0; i < n; i++) v[i] *= w[i];
}

#pragma hmpp <pair> halve codelet, args[v].transfer=manual, args[out].as=float
void halve(int n, const double *v, double *out) {
  for (int i = 0; i < n; i++) out[i] = v[i] / 2;
}

static const double twos[N] = {2, 2, 2, 2, 2, 2, 2, 2};
static int holding;
static sem_t go;

/* device.c calls this in each of its runs. */
void during_run(void) {
  if (holding) sem_wait(&go);
}

static void plain(double *x, double *y) {
  #pragma hmpp axpy callsite
  axpy(N, 2, x, y);
}

static void variants(double *x, double *y) {
  for (int n = 4; n <= 16; n *= 2) {
    #pragma hmpp axpy callsite
    axpy(n, 2, x, y);
  }
}

static void overlap(double *x, double *y) {
  #pragma hmpp axpy callsite
  axpy(N - 1, x[1], y, y + 1);
}

static void resident(double *x, double *y) {
  for (int step = 0; step < 6; step++) {
    if (step % 3 == 0) {
      x[step] += 1;
      #pragma hmpp axpy advancedload, args[x]
    }
    #pragma hmpp axpy callsite, args[x].advancedload=true
    axpy(N, x[0], x, y);
  }
  #pragma hmpp axpy release
}

static void skipped(double *x, double *y) {
  if (y[0] < 0) {
    #pragma hmpp axpy advancedload, args[x]
  }
  #pragma hmpp axpy callsite, args[x].advancedload=true
  axpy(N, 2, x, y);
}

static void bump(double *array) { array[1] += 1; }

static void unannounced(double *x, double *y) {
  for (int step = 0; step < 3; step++) {
    bump(x);
    if (step == 0) {
      #pragma hmpp axpy advancedload, args[x]
    }
    #pragma hmpp axpy callsite, args[x].advancedload=true
    axpy(N, 2, x, y);
  }
  #pragma hmpp axpy release
}

static double table[N];

static void bump_table(void) { table[2] += 1; }

static void global(double *x, double *y) {
  for (int step = 0; step < 3; step++) {
    bump_table();
    if (step == 0) {
      #pragma hmpp axpy advancedload, args[x]
    }
    #pragma hmpp axpy callsite, args[x].advancedload=true
    axpy(N, x[1], table, y);
  }
  #pragma hmpp axpy release
}

static void later(double *x, double *y) {
  #pragma hmpp axpy callsite, asynchronous
  axpy(N, 2, x, y);
  x[3] = 100;
  #pragma hmpp axpy synchronize
}

static void impatient(double *x, double *y) {
  #pragma hmpp axpy callsite, asynchronous
  axpy(N, 2, x, y);
  x[0] = y[5];
  #pragma hmpp axpy synchronize
}

static void busy(double *x, double *y) {
  double z[N] = {1, 2, 3};
  holding = 1;
  #pragma hmpp axpy callsite, asynchronous
  axpy(N, 2, x, y);
  #pragma hmpp <pair> scale callsite
  scale(N, twos, z);
  sem_post(&go);
  #pragma hmpp axpy synchronize
  #pragma hmpp <pair> scale delegatedstore, args[v]
  holding = 0;
  y[0] += z[2];
}

static void group(double *x, double *y) {
  #pragma hmpp <pair> scale advancedload, args[v]
  for (int step = 0; step < 3; step++) {
    #pragma hmpp <pair> scale callsite
    scale(N, twos, x);
  }
  #pragma hmpp <pair> halve callsite
  halve(N, x, y);
  #pragma hmpp <pair> halve delegatedstore, args[v]
  #pragma hmpp <pair> release
}

/* One codelet's results are another's input, also if that runs on the host. */
static void handed(double *x, double *y) {
  #pragma hmpp <pair> scale callsite
  scale(N, twos, x);
  #pragma hmpp axpy callsite
  axpy(4, 2, x, y);
  #pragma hmpp <pair> scale delegatedstore, args[v]
}

static void peeking(double *x, double *y) {
  for (int step = 0; step < 3; step++) {
    y[step] = x[1];
    #pragma hmpp <pair> scale callsite
    scale(N, twos, x);
  }
  #pragma hmpp <pair> scale delegatedstore, args[v]
}

static void reloaded(double *x, double *y) {
  (void)y;
  for (int step = 0; step < 3; step++) {
    #pragma hmpp <pair> scale advancedload, args[v]
    #pragma hmpp <pair> scale callsite
    scale(N, twos, x);
  }
  #pragma hmpp <pair> scale delegatedstore, args[v]
  #pragma hmpp <pair> release
}

static void freed(double *x, double *y) {
  for (int step = 0; step < 3; step++) {
    double *own = memcpy(malloc(sizeof twos), x, sizeof twos);
    #pragma hmpp <pair> scale callsite
    scale(N, twos, own);
    if (step == 2) {
      #pragma hmpp <pair> scale delegatedstore, args[v]
      y[0] = own[3];
    }
    free(own);
  }
}

static void *share(void *array) {
  for (int step = 0; step < 50; step++) {
    #pragma hmpp axpy callsite, asynchronous
    axpy(8, 1, twos, array);
    sched_yield();
    #pragma hmpp axpy synchronize
    #pragma hmpp <pair> scale callsite
    scale(step % 10 ? 0 : 8, twos, array);
    #pragma hmpp <pair> scale delegatedstore, args[v]
  }
  return NULL;
}

static void threads(double *x, double *y) {
  pthread_t all[4];
  for (int at = 0; at < 4; at++) pthread_create(&all[at], NULL, share, y + 8 * at);
  for (int at = 0; at < 4; at++) pthread_join(all[at], NULL);
  #pragma omp parallel default(none) shared(x, y)
  {
    #pragma omp for
    for (int at = 0; at < 4; at++) share(x + 8 * at);
    #pragma omp single
    #pragma hmpp axpy synchronize
    y[0] += 1;
  }
}

static void forked(double *x, double *y) {
  int status = 0;
  later(x, y);
  if (fork() == 0) {
    later(x, y);
    _exit((int)y[1]);
  }
  wait(&status);
  y[0] = status;
}

#define SCENE(name) {#name, name}
static const struct {
  const char *name;
  void (*play)(double *, double *);
} scenes[] = {SCENE(plain),   SCENE(variants), SCENE(overlap),     SCENE(resident),
              SCENE(skipped), SCENE(later),    SCENE(unannounced), SCENE(impatient),
              SCENE(busy),    SCENE(group),    SCENE(handed),      SCENE(peeking),
              SCENE(freed),   SCENE(reloaded), SCENE(threads),     SCENE(forked),
              SCENE(global)};

int main(int argc, char **argv) {
  sem_init(&go, 0, 0);
  for (int word = 1; word < argc; word++) {
    double x[N], y[N];
    size_t at = 0;
    for (int i = 0; i < N; i++) x[i] = i + word, y[i] = i % 3;
    while (strcmp(scenes[at].name, argv[word]) != 0) at++;
    scenes[at].play(x, y);
    printf("%s", argv[word]);
    for (int i = 0; i < N; i++) printf(" %.17g %.17g", x[i], y[i]);
    puts("");
  }
  return 0;
}
