/* Runs traced calls on Heddle's output, each block allocated no wider than the original needs. */
#include "call.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Only there to end a call that hangs. */
enum { PATIENCE_SECONDS = 60 };

static int launches;

/* The linker's --wrap sends the start of a team, or of a kernel, through these. */
#ifdef COUNT_TEAMS
void __real_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
  if (threads != 1)
    __atomic_store_n(&launches, 1, __ATOMIC_RELAXED);
  __real_GOMP_parallel(body, data, threads, flags);
}
#endif
#ifdef COUNT_KERNELS
int __real___tgt_target_kernel(void *at, long device, int teams, int threads, void *id, void *args);
int __wrap___tgt_target_kernel(void *at, long device, int teams, int threads, void *id,
                               void *args) {
  launches = 1;
  return __real___tgt_target_kernel(at, device, teams, threads, id, args);
}
#endif

static void replay(struct call *call) {
  char *memory[POINTERS], *origin[POINTERS];
  for (int b = 0; b < POINTERS; b++) {
    struct extent extent = call->extent[b];
    int touched = extent.low <= extent.high;
    memory[b] = touched || !call->nullable ? malloc(touched ? extent.high - extent.low : 0) : NULL;
    origin[b] = touched ? memory[b] - extent.low : NULL;
    if (touched)
      fill(call, b, origin[b], extent);
  }
  for (int p = 0; p < POINTERS; p++) {
    int b = call->block[p];
    call->pointer[p] = origin[b] ? origin[b] + call->offset[p] : memory[b];
  }
  functions[call->function](call);
  for (int b = 0; b < POINTERS; b++) {
    mix(call, memory[b], call->extent[b].high - call->extent[b].low, width_of(call, b));
    free(memory[b]);
  }
}

int main(int argc, char **argv) {
  if (argc != 2 || !freopen(argv[1], "r", stdin))
    return 2;
  for (struct call call; read_call(&call);) {
    for (int b = 0; b < POINTERS; b++)
      if (scanf("%ld %ld", &call.extent[b].low, &call.extent[b].high) != 2)
        return 2;
    alarm(PATIENCE_SECONDS);
    launches = 0;
    replay(&call);
    printf("%lx %d\n", call.hash, launches);
    fflush(stdout);
  }
  return 0;
}
