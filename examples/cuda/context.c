/* Linked into each GPU program with --wrap=main. It creates the context and loads the kernels
   before the program's clock starts. */
#include <dlfcn.h>

int cudaFree(void *);
int __real_main(int argc, char **argv);

int __wrap_main(int argc, char **argv) {
  int ready = 0;
#if defined _OPENACC
#pragma acc parallel copy(ready) num_gangs(1)
  ready = 1;
#elif defined _OPENMP
#pragma omp target map(tofrom : ready)
  ready = 1;
#else
  ready = !cudaFree(0);
#endif
#ifdef SPIN
  /* Clang's library makes the host sleep while it waits for a kernel. CUDA's own makes it spin. */
  enum { CU_CTX_SCHED_SPIN = 1 };
  int (*set_flags)(unsigned) = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxSetFlags");
  ready = ready && set_flags && !set_flags(CU_CTX_SCHED_SPIN);
#endif
  return ready ? __real_main(argc, argv) : 1;
}
