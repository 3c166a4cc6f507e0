#ifdef _OPENMP
extern int heddle_threads(void) __asm__("omp_get_max_threads");
#else
#define heddle_threads() 1
#endif
